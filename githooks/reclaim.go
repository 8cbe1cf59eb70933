package githooks

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/marks"
	"ccx/internal/repo"
	"ccx/internal/rules"
)

// A claim may be released once its work is committed, so pre-push checks only the commits that commit-msg has not passed.

// passes are the marks that say so for a commit: in the checkout that made it, and wherever its files are carried unchanged.
func (e *event) passes(subject string, files []changedFile, gitDir string) []marks.Mark {
	return []marks.Mark{marks.Passed(e.logs, subject+gitDir), marks.Passed(e.logs, fmt.Sprint(subject, e.clone.CommonDir, files))}
}

func recheckClaims(e *event) (*rules.Refusal, error) {
	updates, err := e.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	g, selection := e.outgoing(updates, "*")
	commits, err := g.Output(slices.Concat([]string{"log", "--no-merges", "--no-show-signature", "--format=%S %H %s", "--basic-regexp", "--grep=#[0-9]"}, selection, []string{"--"})...)
	for line := range strings.Lines(commits) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		u := updates[max(0, slices.IndexFunc(updates, func(u update) bool { return u.newID == fields[0] }))]
		if refusal, err := e.recheck(u, fields[1], fields[2]); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, err
}

func (e *event) recheck(u update, commit, subject string) (*rules.Refusal, error) {
	if len(mentions(subject, nil)) == 0 || strings.HasPrefix(subject, `Revert "`) { // which only quotes another's
		return nil, nil
	}
	files, err := e.changedFiles("diff-tree", "-r", "--root", "--no-commit-id", commit)
	if err != nil {
		return nil, err
	}
	judge := func(author repo.Checkout) (*rules.Refusal, error) {
		if slices.ContainsFunc(e.passes(subject, files, author.GitDir), func(m marks.Mark) bool { return !m.Time().IsZero() }) {
			return nil, nil
		}
		return e.checkSubject(subject, files, author)
	}
	// Anyone may push a worktree's commits, by its branch or merged into another, from any checkout.
	author, linked := e.checkout, e.clone.Linked()
	if i := slices.IndexFunc(linked, func(c repo.Checkout) bool { return "refs/heads/"+c.Branch() == u.source }); i >= 0 {
		author = linked[i]
	}
	refusal, err := judge(author)
	if refusal == nil || slices.ContainsFunc(linked, func(c repo.Checkout) bool {
		if !e.git.IsAncestor(commit, c.Head()) {
			return false
		}
		objection, err := judge(c)
		return objection == nil && err == nil
	}) {
		return nil, err
	}
	refusal.Why = fmt.Sprintf("the commit %.12s skipped commit-msg, and %s", commit, refusal.Why)
	if refusal.Next = strings.Replace(refusal.Next, "commit again", "push again", 1); author.Root != e.checkout.Root {
		for i := range refusal.Commands {
			refusal.Commands[i] = append(refusal.Commands[i], "--repo", author.Root)
		}
	}
	return refusal, nil
}
