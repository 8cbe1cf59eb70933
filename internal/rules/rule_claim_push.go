package rules

import (
	"cmp"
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
		marks.Passed(g.Logs, g.Clone.CommonDir, subject+gitDir),
		marks.Passed(g.Logs, g.Clone.CommonDir, fmt.Sprint(subject, g.Clone.CommonDir, files)),
		marks.Passed(g.Logs, g.Clone.CommonDir, fmt.Sprint(rebased)),
	}
}

// authored is the author's date of the commit that is being made, in seconds. Git gives it to commit-msg as "@SECONDS ZONE".
func (g GitRun) authored() string {
	seconds, _, _ := strings.Cut(strings.TrimPrefix(g.Host.Env.Get("GIT_AUTHOR_DATE"), "@"), " ")
	return seconds
}

// outgoingCommit is a commit of a push, whose subject names a number.
type outgoingCommit struct {
	id, authored, subject string
	source                string // the ref that is pushed with it, as typed
	files                 []changedFile
}

func recheckClaims(g GitRun) (*Verdict, error) {
	updates, err := g.pushed()
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	commits, err := g.commitsWithNumbers(updates)
	if err != nil {
		return nil, err
	}
	var all []missingClaim
	search := authorSearch{GitRun: g, linked: g.Clone.Linked(), byBranch: map[string]repo.Checkout{}}
	for _, c := range search.linked {
		search.byBranch["refs/heads/"+c.Branch()] = c
	}
	for _, commit := range commits {
		search.tips = append(search.tips, commit.id)
	}
	for _, commit := range slices.Backward(commits) { // the oldest first
		missing, err := search.missingFor(commit)
		if err != nil {
			return nil, err
		}
		all = append(all, missing...)
	}
	return g.refuseFor(all), nil
}

// commitsWithNumbers takes two git processes, however many commits there are.
func (g GitRun) commitsWithNumbers(updates []git.Update) (commits []outgoingCommit, err error) {
	walker, selection := g.Git.Outgoing(updates, "*")
	log := []string{"log", "--no-merges", "--no-show-signature", "--format=%S %H %at %s", "--basic-regexp", "--grep=#[0-9]"}
	lines, err := walker.Output(slices.Concat(log, selection, []string{"--"})...)
	sources := map[string]string{}
	for _, u := range slices.Backward(updates) {
		sources[u.NewID] = u.Source
	}
	var ids []string
	for line := range strings.Lines(lines) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 4)
		c := outgoingCommit{source: cmp.Or(sources[fields[0]], updates[0].Source), id: fields[1], authored: fields[2], subject: fields[3]}
		if len(mentions(c.subject, nil)) > 0 && !strings.HasPrefix(c.subject, `Revert "`) { // which only quotes another's
			commits, ids = append(commits, c), append(ids, c.id)
		}
	}
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	diffs, err := g.Git.NoTimeout().DiffEach(ids, everyChange...)
	for i, c := range commits {
		commits[i].files = changedFiles(diffs[c.id])
	}
	return commits, err
}

// authorSearch finds the checkout that answers for a commit. Anyone may push a worktree's commits,
// by its branch or merged into another, from any checkout.
type authorSearch struct {
	GitRun
	linked   []repo.Checkout
	byBranch map[string]repo.Checkout
	tips     []string // the commits in question
	lacked   memo[map[string]bool]
}

func (s *authorSearch) missingFor(c outgoingCommit) ([]missingClaim, error) {
	judge := func(author repo.Checkout) ([]missingClaim, error) {
		if slices.ContainsFunc(s.passes(c.subject, c.authored, c.files, author.GitDir), marks.Mark.IsSet) {
			return nil, nil
		}
		return s.checkSubject(c.subject, c.files, author)
	}
	answers := func(worktree repo.Checkout) bool {
		missing, err := judge(worktree)
		return len(missing) == 0 && err == nil && s.has(worktree, c.id)
	}
	missing, err := judge(cmp.Or(s.byBranch[c.source], s.Checkout))
	if len(missing) == 0 || slices.ContainsFunc(s.linked, answers) {
		return nil, err
	}
	for i := range missing {
		missing[i].commit = c.id
	}
	return missing, nil
}

// has reports whether a commit is in a worktree's history. It asks git once for each worktree.
func (s *authorSearch) has(worktree repo.Checkout, commit string) bool {
	return !s.lacked.get(worktree.GitDir, func() map[string]bool {
		out, err := s.Git.NoTimeout().WithLines(s.tips).Output("rev-list", "--stdin", "^"+worktree.Head(), "--")
		ids := strings.Fields(out)
		if err != nil {
			ids = s.tips
		}
		lacked := map[string]bool{}
		for _, id := range ids {
			lacked[id] = true
		}
		return lacked
	})[commit]
}
