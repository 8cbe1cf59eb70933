package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/text"
)

// strays is the commits that were made on the wrong branch.
type strays struct {
	commits []string // oldest first
	head    string   // of the primary
	// line is the primary's branch from the oldest stray on, oldest first. It is empty if none is on it.
	line []string
}

func (r Repo) strays(head string, revisions []string) (s strays, err error) {
	s.head = head
	if len(revisions) == 0 {
		return s, nil
	}
	var ids []string
	for _, revision := range revisions {
		id := r.git().Commit(revision)
		if id == "" || !r.git().Resolves(id+"^") {
			return s, hint.With(fmt.Errorf("%.100q names no commit that has a parent", revision), "give each commit its own --commit, as the primary's git log shows it")
		}
		ids = append(ids, id)
	}
	history, err := r.git().Output(append([]string{"rev-list", "--topo-order", "--reverse"}, ids...)...)
	s.commits = slices.DeleteFunc(strings.Fields(history), func(id string) bool { return !slices.Contains(ids, id) })
	branch, branchErr := r.git().Output("rev-list", "--first-parent", "--reverse", head)
	line := strings.Fields(branch)
	if i := slices.IndexFunc(line, s.has); i >= 0 {
		s.line = line[i:]
	}
	for _, id := range s.commits {
		if !slices.Contains(s.line, id) && r.git().IsAncestor(id, head) {
			return s, hint.With(fmt.Errorf("%.12s came into the primary's branch by a merge", id), "name the merge itself, or use git cherry-pick in a new worktree")
		}
	}
	return s, cmp.Or(err, branchErr)
}

func (s strays) has(id string) bool { return slices.Contains(s.commits, id) }

// replay checks out, detached, what some commits make of a base. Those that fit as they are keep their ids.
func (r Repo) replay(g git.Runner, base string, commits []string) (tip string, err error) {
	// No hook has a say: these are commits that were already accepted.
	g = g.Using(git.NoHooks...).Using("-c", "rerere.enabled=false")
	if _, err := g.Output("var", "GIT_COMMITTER_IDENT"); err != nil {
		g = g.With(ownCommits...)
	}
	for tip = r.git().Commit(base); len(commits) > 0 && r.git().Commit(commits[0]+"^") == tip; commits = commits[1:] {
		tip = commits[0]
	}
	if err = g.Run("switch", "--quiet", "--detach", tip); err != nil || len(commits) == 0 {
		return tip, err
	}
	if err = g.Run(append([]string{"cherry-pick", "--keep-redundant-commits", "--allow-empty-message"}, commits...)...); err != nil {
		_ = g.Run("cherry-pick", "--abort")
		return "", errors.New("they do not apply without the commits around them")
	}
	return g.Commit("HEAD"), nil
}

// carry makes a new worktree's branch hold the strays, without what else came after the first of them.
func (r Repo) carry(s strays, made Made, w load) error {
	if len(s.commits) == 0 {
		return nil
	}
	g, base := r.in(made.Path), s.head
	if len(s.line) > 0 {
		base = s.line[0] + "^"
	}
	tip, err := r.replay(g, base, s.commits)
	if err != nil {
		return hint.With(fmt.Errorf("cannot carry the commits: %w", err), "name the commits that they build on too")
	}
	differing, err := g.Paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", s.head, tip)
	if i := slices.IndexFunc(w.changes, func(c git.Change) bool { return slices.Contains(differing, c.Path) }); i >= 0 {
		return hint.With(fmt.Errorf("the uncommitted work in %s builds on other commits than those named", w.changes[i].Path),
			"rescue the uncommitted work first, without --commit")
	}
	return cmp.Or(err, g.Using(git.NoHooks...).Run("switch", "--quiet", "--force-create", made.Branch, tip))
}

// hasAll reports whether a branch has each stray, or a commit with the same patch.
func (r Repo) hasAll(made Made, s strays) bool {
	branch := "refs/heads/" + made.Branch
	return !slices.ContainsFunc(s.commits, func(id string) bool {
		out, _ := r.git().Output("cherry", branch, id, id+"^")
		return !strings.HasPrefix(out, "-") && !r.git().IsAncestor(id, branch)
	})
}

// takeOff drops the strays that were never pushed from the primary's branch.
func (r Repo) takeOff(s strays, made Made) error {
	if len(s.commits) == 0 {
		return nil
	}
	out, err := r.git().Output("rev-list", s.head, "--not", "--remotes")
	if err != nil {
		return err
	}
	unpushed := strings.Fields(out)
	goes := func(id string) bool { return s.has(id) && slices.Contains(unpushed, id) }
	for _, id := range slices.DeleteFunc(slices.Clone(s.commits), goes) {
		if slices.Contains(s.line, id) {
			r.sayf("%.12s has been pushed, so it stays on the primary's branch too. To undo it there, revert it.", id)
		} else {
			r.sayf("%.12s is not on the primary's branch, so it stays where it is too.", id)
		}
	}
	first := slices.IndexFunc(s.line, goes)
	if first < 0 {
		return nil
	}
	rest := slices.DeleteFunc(slices.Clone(s.line[first:]), goes)
	tip, err := r.without(s.line[first]+"^", rest, made)
	if err == nil && len(rest) > 0 {
		var ref string
		if ref, err = r.keep("rescued", made.Branch, s.head); err == nil {
			r.sayf("The later commits get new ids. The branch as it was is %s.", ref)
		}
	}
	if err == nil {
		err = r.rewind(s.head, tip)
	}
	if err != nil {
		return hint.With(fmt.Errorf("the commits are safe on %s, but stay on the primary's branch too: %w", made.Branch, err), "take them off with git rebase -i")
	}
	r.sayf("Took %s off the primary's branch.", text.Count(len(s.line)-first-len(rest), "commit", "commits"))
	return nil
}

// without works out the primary's branch less the strays, in a worktree that lasts no longer than that.
func (r Repo) without(base string, rest []string, made Made) (string, error) {
	if len(rest) == 0 {
		return r.git().Commit(base), nil
	}
	dir := trash(made.Path)
	drop := func() { _ = r.git().Run("worktree", "remove", "--force", "--force", "--", dir) }
	drop() // from a run that was killed
	if err := r.git().Using(git.NoHooks...).Run("worktree", "add", "--quiet", "--detach", "--", dir, base); err != nil {
		return "", err
	}
	defer drop()
	tip, err := r.replay(r.in(dir), base, rest)
	if err != nil {
		return "", errors.New("later commits build on them, or are merges")
	}
	return tip, nil
}

// rewind moves the primary's branch and files back, unless that would overwrite anything.
func (r Repo) rewind(head, tip string) error {
	returning, err := r.git().Paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", head, tip)
	for _, name := range returning {
		if info, _ := (file{r.Primary, name}).info(); info != nil || r.inTheWay(name) { // git would, if it is ignored
			return fmt.Errorf("%s would be overwritten", name)
		}
	}
	if err == nil && r.git().Commit("HEAD") != head {
		err = errors.New("it has moved on meanwhile")
	}
	if err != nil {
		return err
	}
	return r.git().Run("reset", "--quiet", "--keep", tip)
}
