package rules

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/marks"
)

// A claim may be released once its work is committed, so pre-push checks only the commits that commit-msg has not passed.

// passes are the marks that say so for a commit: in the checkout that made it, wherever its files are carried unchanged,
// and after a rebase, which may change what the files hold but keeps their names and the author's date.
func (g GitRun) passes(subject, authored string, files []changedFile, gitDir string) []marks.Mark {
	rebased := []string{subject, g.Clone.CommonDir, authored}
	for _, file := range files {
		rebased = append(rebased, file.name)
	}
	return []marks.Mark{
		marks.Passed(g.Logs, subject+gitDir),
		marks.Passed(g.Logs, fmt.Sprint(subject, g.Clone.CommonDir, files)),
		marks.Passed(g.Logs, fmt.Sprint(rebased)),
	}
}

// authored is the author's date of the commit that is being made, in seconds. Git gives it to commit-msg as "@SECONDS ZONE".
func (g GitRun) authored() string {
	seconds, _, _ := strings.Cut(strings.TrimPrefix(g.Host.Env.Get("GIT_AUTHOR_DATE"), "@"), " ")
	return seconds
}

func recheckClaims(g GitRun) (*Verdict, error) {
	updates, err := g.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	walker, selection := g.outgoing(updates, "*")
	log := []string{"log", "--no-merges", "--no-show-signature", "--format=%S %H %at %s", "--basic-regexp", "--grep=#[0-9]"}
	commits, err := walker.Output(slices.Concat(log, selection, []string{"--"})...)
	var all []missingClaim
	for line := range strings.Lines(commits) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 4)
		u := updates[max(0, slices.IndexFunc(updates, func(u git.Update) bool { return u.NewID == fields[0] }))]
		missing, err := g.recheck(u, fields[1], fields[2], fields[3])
		if err != nil {
			return nil, err
		}
		all = append(missing, all...) // the oldest first
	}
	return g.refuseFor(all), err
}

func (g GitRun) recheck(u git.Update, commit, authored, subject string) ([]missingClaim, error) {
	if len(mentions(subject, nil)) == 0 || strings.HasPrefix(subject, `Revert "`) { // which only quotes another's
		return nil, nil
	}
	files, err := g.changedFiles("diff-tree", "-r", "--root", "--no-commit-id", commit)
	if err != nil {
		return nil, err
	}
	judge := func(author repo.Checkout) ([]missingClaim, error) {
		if slices.ContainsFunc(g.passes(subject, authored, files, author.GitDir), func(m marks.Mark) bool { return !m.Time().IsZero() }) {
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
		missing, err := judge(c)
		return len(missing) == 0 && err == nil
	}
	missing, err := judge(author)
	if len(missing) == 0 || slices.ContainsFunc(linked, answersFor) {
		return nil, err
	}
	for i := range missing {
		missing[i].commit = commit
	}
	return missing, nil
}
