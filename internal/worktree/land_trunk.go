package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// trunkMove is a fast-forward of the trunk.
type trunkMove struct {
	branch   string
	from, to string
	changes  []git.Difference
}

var errTrunkMoved = errors.New("the trunk has moved")

func (r Repo) planMove(branch, from, to string) (trunkMove, error) {
	changes, err := r.git().Diff("diff-tree", "-r", "--no-renames", "--ignore-submodules=none", from, to)
	return trunkMove{branch, from, to, changes}, err
}

// moveTrunk fast-forwards the trunk, with the files of the checkout that is on it, if there is one.
// It returns errTrunkMoved if the trunk is no longer where the move starts.
func (l *landing) moveTrunk(m trunkMove) error {
	unlock, err := l.lock(lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	holder, err := l.clearWay(m)
	if err != nil {
		return err
	}
	e, err := l.planTrunkMove(holder, m)
	if err == nil {
		err = l.carryOut(e, nil, func() error { return l.fastForward(holder, m) })
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errTrunkMoved):
		_ = e.Delete() // it has only copies of committed files, if it is still there
		return errTrunkMoved
	}
	return advise(l.notLanded(err), "remove the cause, then run", l.again())
}

func (l *landing) fastForward(holder repo.Checkout, m trunkMove) (err error) {
	ref, action := branchRef(m.branch), "land "+l.NameOf(l.worktree)
	if holder.Root == "" {
		err = l.git().Uninterrupted().Run("update-ref", "-m", action, ref, m.to, m.from)
	} else {
		// Stopping git halfway would leave some of the checkout's files new and some old.
		g := l.predictable(holder).Uninterrupted().With("GIT_REFLOG_ACTION=" + action)
		err = g.Run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", m.to)
	}
	switch {
	case l.git().IsAncestor(m.to, ref):
		return nil
	case l.git().Commit(ref) != m.from:
		return errTrunkMoved
	}
	return cmp.Or(err, errors.New(holder.Root+" left the trunk"))
}

// clearWay returns the checkout that is on the trunk, or the zero Checkout. It refuses a move that would disturb any work.
func (l *landing) clearWay(m trunkMove) (holder repo.Checkout, err error) {
	if l.git().Commit(branchRef(m.branch)) != m.from {
		return holder, errTrunkMoved
	}
	if holder, err = l.checkoutOn(m.branch); err != nil {
		return holder, hint.With(l.notLanded(err), "a person must deal with that first; then land again")
	}
	if holder.Root == "" {
		return holder, nil
	}
	dirs := []string{holder.GitDir}
	for _, change := range m.changes {
		if dir := filepath.Dir(filepath.Join(holder.Root, change.Path)); disk.IsDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	if err := checkWritable(slices.Compact(dirs)...); err != nil {
		return holder, err
	}
	inTheWay, err := l.workInTheWay(holder, m.changes)
	if err != nil || len(inTheWay) == 0 {
		return holder, err
	}
	err = l.notLanded(fmt.Errorf("uncommitted work in %s is in the way, in %s", holder.Root, text.Some(inTheWay, mostNames)))
	if l.caller().IsAgent {
		return holder, advise(err, "leave those files alone, and ask the user to commit them or move them away; then run", l.again())
	}
	return holder, advise(err, "commit those files or move them away, then run", l.again())
}

// checkoutOn returns the checkout that is on a branch, or the zero Checkout. It fails if the branch is not free to move.
func (r Repo) checkoutOn(branch string) (found repo.Checkout, err error) {
	for _, c := range r.All() {
		if r.Bare && !c.Linked() || r.Branch(c) != branch && !returnsTo(c, branch) {
			continue
		}
		if c.Root == "" || isMissing(c) {
			return found, fmt.Errorf("%s is checked out in %s, which cannot be found", branch, cmp.Or(c.Root, "the primary"))
		}
		if operation := r.in(c.Root).Operation(c.GitDir); operation != "" {
			return found, fmt.Errorf("a %s is in progress on %s in %s", operation, branch, c.Root)
		}
		if found.Root != "" {
			return found, fmt.Errorf("%s is checked out in both %s and %s", branch, found.Root, c.Root)
		}
		found = c
	}
	return found, nil
}

// returnsTo reports whether a checkout has left a branch only for the length of a rebase or a bisect.
func returnsTo(c repo.Checkout, branch string) bool {
	return slices.ContainsFunc([]string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"}, func(name string) bool {
		content, _ := disk.Read(filepath.Join(c.GitDir, name), disk.MaxText)
		return strings.TrimPrefix(strings.TrimSpace(string(content)), "refs/heads/") == branch
	})
}

// workInTheWay lists a checkout's modified, staged, untracked and ignored files that some changes would overwrite or delete.
func (r Repo) workInTheWay(c repo.Checkout, changes []git.Difference) ([]string, error) {
	inTheWay, err := r.untrackedAt(c, newNames(changes))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	for batch := range slices.Chunk(paths, mostPaths) {
		uncommitted, err := r.in(c.Root).Literal().Status(batch...)
		if err != nil {
			return nil, err
		}
		for _, change := range uncommitted {
			if staged := change.Code[0] != '.'; staged || !change.Submodule { // a fast-forward does not enter a submodule
				inTheWay = append(inTheWay, change.Path)
			}
		}
	}
	slices.Sort(inTheWay)
	return slices.Compact(inTheWay), nil
}

// newNames lists the paths at which some changes put a file that is new, or of another type.
func newNames(changes []git.Difference) (names []string) {
	for _, change := range changes {
		if change.Status == 'A' || change.Status == 'T' {
			names = append(names, change.Path)
		}
	}
	return names
}

// untrackedAt lists what git has no copy of, and writing some files would destroy: an untracked or ignored file of the same name,
// one in a folder of that name, one where a folder is needed, or a repository of its own.
func (r Repo) untrackedAt(c repo.Checkout, written []string) (found []string, err error) {
	var occupied []string
	for _, name := range written {
		for at := name; at != "."; at = path.Dir(at) {
			switch info, err := os.Lstat(filepath.Join(c.Root, at)); {
			case err != nil:
			case info.IsDir() && hasDotGit(filepath.Join(c.Root, at)):
				found = append(found, at+"/")
			case at == name || !info.IsDir():
				occupied = append(occupied, at)
			}
		}
	}
	for batch := range slices.Chunk(occupied, mostPaths) {
		untracked, err := r.in(c.Root).Literal().Paths(append([]string{"ls-files", "-z", "--others", "--"}, batch...)...)
		if err != nil {
			return nil, err
		}
		found = append(found, untracked...)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// shareSubmodules gives the primary's submodules the commits that the trunk now records, which may exist only in the worktree.
// Like git pull, it leaves their files as they are.
func (l *landing) shareSubmodules(m trunkMove) {
	for _, change := range m.changes {
		from := filepath.Join(l.worktree.Root, change.Path)
		if l.Primary == "" || change.Status == 'D' || !hasDotGit(from) {
			continue
		}
		if err := l.fetchInto(filepath.Join(l.Primary, change.Path), from, change.ID+":refs/ccx/landed/"+change.ID); err != nil {
			l.sayf("warning: make sure that the commit %.12s of the submodule %s is pushed. The primary did not get it: %v",
				change.ID, change.Path, err)
		} else if l.Branch(l.Main()) == m.branch {
			l.sayRun("The submodule "+change.Path+" has changed. To update it in the primary, a person can run",
				gitCommand(l.Main(), "submodule", "update", "--recursive", "--", change.Path))
		}
	}
}
