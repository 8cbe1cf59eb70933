package rules

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/marks"
	"ccx/internal/repo"
)

// A claim may be released once its work is committed, so pre-push checks only the commits that commit-msg has not passed.

// passes are the marks that say so for a commit: in the checkout that made it, and wherever its files are carried unchanged.
func (g GitRun) passes(subject string, files []changedFile, gitDir string) []marks.Mark {
	return []marks.Mark{marks.Passed(g.Logs, subject+gitDir), marks.Passed(g.Logs, fmt.Sprint(subject, g.Clone.CommonDir, files))}
}

func recheckClaims(g GitRun) (*Ruling, error) {
	updates, err := g.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	walker, selection := g.outgoing(updates, "*")
	log := []string{"log", "--no-merges", "--no-show-signature", "--format=%S %H %s", "--basic-regexp", "--grep=#[0-9]"}
	commits, err := walker.Output(slices.Concat(log, selection, []string{"--"})...)
	for line := range strings.Lines(commits) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		u := updates[max(0, slices.IndexFunc(updates, func(u Update) bool { return u.NewID == fields[0] }))]
		if refusal, err := g.recheck(u, fields[1], fields[2]); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, err
}

func (g GitRun) recheck(u Update, commit, subject string) (*Ruling, error) {
	if len(mentions(subject, nil)) == 0 || strings.HasPrefix(subject, `Revert "`) { // which only quotes another's
		return nil, nil
	}
	files, err := g.changedFiles("diff-tree", "-r", "--root", "--no-commit-id", commit)
	if err != nil {
		return nil, err
	}
	judge := func(author repo.Checkout) (*Ruling, error) {
		if slices.ContainsFunc(g.passes(subject, files, author.GitDir), func(m marks.Mark) bool { return !m.Time().IsZero() }) {
			return nil, nil
		}
		return g.checkSubject(subject, files, author)
	}
	// Anyone may push a worktree's commits, by its branch or merged into another, from any checkout.
	author, linked := g.Checkout, g.Clone.Linked()
	if i := slices.IndexFunc(linked, func(c repo.Checkout) bool { return "refs/heads/"+c.Branch() == u.Source }); i >= 0 {
		author = linked[i]
	}
	answersFor := func(c repo.Checkout) bool {
		if !g.Git.IsAncestor(commit, c.Head()) {
			return false
		}
		objection, err := judge(c)
		return objection == nil && err == nil
	}
	refusal, err := judge(author)
	if refusal == nil || slices.ContainsFunc(linked, answersFor) {
		return nil, err
	}
	refusal.Why = fmt.Sprintf("the commit %.12s skipped commit-msg, and %s", commit, refusal.Why)
	refusal.Next = strings.Replace(refusal.Next, "commit again", "push again", 1)
	if author.Root != g.Checkout.Root {
		for i := range refusal.Commands {
			refusal.Commands[i] = append(refusal.Commands[i], "--repo", author.Root)
		}
	}
	return refusal, nil
}
