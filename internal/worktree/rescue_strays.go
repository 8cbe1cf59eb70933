package worktree

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/sys/hint"
)

// strays is the commits that were made on the wrong branch.
type strays struct {
	commits []string // oldest first
	// line is the primary's branch from the oldest stray on, oldest first. It is empty if none is on it.
	line []string
}

func (s strays) has(id string) bool { return slices.Contains(s.commits, id) }

func (r Repo) findStrays(head string, revisions []string) (s strays, err error) {
	if len(revisions) == 0 {
		return s, nil
	}
	var ids []string
	for _, revision := range revisions {
		id := r.git().Commit(revision)
		if id == "" || !r.git().Resolves(id+"^") {
			return s, hint.With(fmt.Errorf("%.100q names no commit that has a parent", revision),
				"give each commit its own --commit, as the primary's git log shows it")
		}
		ids = append(ids, id)
	}
	history, err := r.revList(append([]string{"--topo-order", "--reverse"}, ids...)...)
	if err != nil {
		return s, err
	}
	s.commits = slices.DeleteFunc(history, func(id string) bool { return !slices.Contains(ids, id) })
	line, err := r.revList("--first-parent", "--reverse", head)
	if err != nil {
		return s, err
	}
	if i := slices.IndexFunc(line, s.has); i >= 0 {
		s.line = line[i:]
	}
	for _, id := range s.commits {
		if !slices.Contains(s.line, id) && r.git().IsAncestor(id, head) {
			return s, hint.With(fmt.Errorf("%.12s came into the primary's branch by a merge", id),
				"name the merge itself, or use git cherry-pick in a new worktree")
		}
	}
	return s, nil
}

// replay checks out in dir, detached, what some commits make of a base. Those that fit as they are keep their ids.
func (r Repo) replay(dir, base string, commits []string) (tip string, err error) {
	// No hook has a say: these are commits that were already accepted.
	g := r.in(dir).WithoutHooks().Using("-c", "rerere.enabled=false")
	if g.Run("var", "GIT_COMMITTER_IDENT") != nil {
		g = g.With(ownCommits...)
	}
	tip = r.git().Commit(base)
	for len(commits) > 0 && r.git().Commit(commits[0]+"^") == tip {
		tip, commits = commits[0], commits[1:]
	}
	if err := g.Run("switch", "--quiet", "--detach", tip); err != nil || len(commits) == 0 {
		return tip, err
	}
	if g.Run(append([]string{"cherry-pick", "--keep-redundant-commits", "--allow-empty-message"}, commits...)...) != nil {
		_ = g.Run("cherry-pick", "--abort")
		return "", errors.New("they do not apply without the commits around them")
	}
	return g.Commit("HEAD"), nil
}

// carryStrays makes the worktree's branch hold the strays, without what else came after the first of them.
func (r rescue) carryStrays() error {
	if len(r.strays.commits) == 0 {
		return nil
	}
	base := r.head
	if len(r.strays.line) > 0 {
		base = r.strays.line[0] + "^"
	}
	tip, err := r.replay(r.to.Path, base, r.strays.commits)
	if err != nil {
		return hint.With(fmt.Errorf("cannot carry the commits: %w", err), "name the commits that they build on too")
	}
	g := r.in(r.to.Path)
	differing, err := g.Paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", r.head, tip)
	if err != nil {
		return err
	}
	for _, change := range r.changes {
		if slices.Contains(differing, change.Path) {
			return hint.With(fmt.Errorf("the uncommitted work in %s builds on other commits than those named", change.Path),
				"rescue the uncommitted work first, without --commit")
		}
	}
	return g.WithoutHooks().Run("switch", "--quiet", "--force-create", r.to.Branch, tip)
}

// hasStrays reports whether the worktree's branch has each stray, or a commit with the same patch.
func (r rescue) hasStrays() bool {
	branch := branchRef(r.to.Branch)
	for _, id := range r.strays.commits {
		sign, _ := r.git().Output("cherry", branch, id, id+"^") // a minus if the patch is there
		if !strings.HasPrefix(sign, "-") && !r.git().IsAncestor(id, branch) {
			return false
		}
	}
	return true
}

// rewind is where the primary's branch goes once the strays are off it.
type rewind struct {
	tip      string
	dropped  int  // commits
	replayed bool // later commits have new ids
}

// withoutStrays works out the primary's branch without the strays that were never pushed. It changes no ref.
func (r rescue) withoutStrays() (to rewind, err error) {
	s := r.strays
	if len(s.commits) == 0 {
		return to, nil
	}
	unpushed, err := r.revList(r.head, "--not", "--remotes")
	if err != nil {
		return to, err
	}
	goes := func(id string) bool { return s.has(id) && slices.Contains(unpushed, id) }
	for _, id := range s.commits {
		switch {
		case goes(id):
		case slices.Contains(s.line, id):
			r.sayf("%.12s has been pushed, so it stays on the primary's branch too. To undo it there, revert it.", id)
		default:
			r.sayf("%.12s is not on the primary's branch, so it stays where it is too.", id)
		}
	}
	first := slices.IndexFunc(s.line, goes)
	if first < 0 {
		return to, nil
	}
	later := slices.DeleteFunc(slices.Clone(s.line[first:]), goes)
	to = rewind{r.git().Commit(s.line[first] + "^"), len(s.line) - first - len(later), len(later) > 0}
	if to.replayed {
		to.tip, err = r.replayAside(to.tip, later)
	}
	return to, err
}

// replayAside is replay in a worktree that lasts no longer than that.
func (r rescue) replayAside(base string, commits []string) (string, error) {
	defer r.dropScratch()
	if err := r.git().WithoutHooks().Run("worktree", "add", "--quiet", "--detach", "--", r.scratch(), base); err != nil {
		return "", err
	}
	tip, err := r.replay(r.scratch(), base, commits)
	if err != nil {
		return "", errors.New("later commits build on them, or are merges")
	}
	return tip, nil
}

func (r Repo) scratch() string { return filepath.Join(r.stateDir(), "replay") }

// dropScratch also cleans up after a run that was killed.
func (r Repo) dropScratch() {
	if slices.Contains(r.Worktrees(), r.scratch()) {
		_ = r.git().Run("worktree", "remove", "--force", "--force", "--", r.scratch()) // making the next one says what is wrong
	}
}
