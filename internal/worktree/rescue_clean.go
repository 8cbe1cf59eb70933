package worktree

import (
	"cmp"
	"fmt"
	"slices"

	"ccx/internal/git"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// cleanUp takes the work and the stray commits out of the primary, in one change that can be undone.
// It leaves a file that has changed since it was copied. It reports whether the primary is now free of the uncommitted work.
func (r rescue) cleanUp(copied prints) (moved bool, err error) {
	if r.git().Commit("HEAD") != r.head {
		return false, r.notClean(fmt.Errorf("it has left the commit %.12s meanwhile", r.head))
	}
	var moving, left []string
	for _, name := range names(r.changes) {
		if copied.has(r.inPrimary(name)) {
			moving = append(moving, name)
		} else {
			left = append(left, name)
		}
	}
	var e *holding.Entry
	var to rewind
	var straysErr error
	if len(left) == 0 {
		if to, straysErr = r.withoutStrays(); straysErr == nil && to.dropped > 0 {
			e, straysErr = r.planCleanUp(moving, to.tip)
		}
	}
	if e == nil || straysErr != nil {
		to = rewind{tip: r.head}
		if e, err = r.planCleanUp(moving, r.head); err != nil {
			return false, r.notClean(err)
		}
	}
	if len(moving) > 0 || to.dropped > 0 {
		if err := r.takeOut(e, moving, to); err != nil {
			return false, r.notClean(err)
		}
	}
	switch {
	case len(left) > 0:
		return false, hint.With(r.notClean(fmt.Errorf("left %s, which changed since the copy", text.Some(left, 5))),
			"run rescue again under another name for what is left")
	case straysErr != nil:
		return true, hint.With(fmt.Errorf("the commits are safe on %s, but stay on the primary's branch too: %w", r.to.Branch, straysErr),
			"take them off with git rebase -i")
	}
	return true, nil
}

func (r rescue) notClean(err error) error {
	return retryable(fmt.Errorf("the work is safe in %s, but the primary is not clean: %w", r.to.Path, err))
}

// planCleanUp returns the entry that takes the primary to a commit, and gives the moving files that commit's version.
func (r rescue) planCleanUp(moving []string, tip string) (*holding.Entry, error) {
	empty, emptyErr := r.git().EmptyTree()
	committed, committedErr := r.git().StagedChanges(empty, tip)
	after, err := r.git().StagedChanges(r.head, tip)
	if err := cmp.Or(emptyErr, committedErr, err); err != nil {
		return nil, err
	}
	for _, name := range moving {
		after[name] = committed[name]
	}
	branch := r.Branch(r.Main())
	e := r.op.Entry(r.Main(), holding.Head{Branch: branch, Commit: r.head}, holding.Head{Branch: branch, Commit: tip})
	if err := e.Plan(after); err != nil {
		return nil, err
	}
	return e, inTheWay(e.InTheWay(moving...))
}

func (r rescue) takeOut(e *holding.Entry, moving []string, to rewind) error {
	var work, oldTip string
	var err error
	if r.prove() != nil { // as when an agent has gone on with its copy
		e.Keep = "the copy in " + r.to.Path + " has changed since it was made"
		if work, err = r.workAsStash(r.Main(), r.head, r.changes, nil); err != nil {
			return err
		}
	}
	ignored := r.replacedIgnored()
	err = r.carryOut(e, moving, func() (err error) {
		if work != "" {
			_, err = r.keep(e, "rescued", r.to.Branch+"-work", work)
		}
		if to.replayed && err == nil {
			oldTip, err = r.keep(e, "rescued", r.to.Branch, r.head)
		}
		if err != nil {
			return err
		}
		return r.checkOut(e, moving)
	})
	if err != nil {
		return err
	}
	r.sayMoved(moving, ignored)
	if e.Keep != "" {
		r.sayf("The copy has changed since it was made, so the primary's version is kept too, and does not expire.")
	}
	if to.dropped > 0 {
		r.sayf("Took %s off the primary's branch.", text.Count(to.dropped, "commit", "commits"))
	}
	if oldTip != "" {
		r.sayf("The later commits get new ids. The branch as it was is %s.", oldTip)
	}
	r.Say(text.Run("To put it back: ", r.UndoCommand(r.op.ID)))
	return nil
}

// replacedIgnored lists the files that git was told to stop tracking and now ignores. The committed version will replace each.
func (r rescue) replacedIgnored() (ignored []string) {
	for _, change := range r.changes {
		untracked := git.Change{Path: change.Path, Code: "??"}
		if change.Code == "D." && r.inPrimary(change.Path).exists() && !slices.Contains(r.changes, untracked) {
			ignored = append(ignored, change.Path)
		}
	}
	return ignored
}

// checkOut fills the places of the moving files, which are set aside by now, and moves the branch last.
// No step is forced, so none overwrites a file that is saved at this moment.
func (r rescue) checkOut(e *holding.Entry, moving []string) error {
	g, index, committed := r.at(r.Main()), map[string]git.Staged{}, []string{}
	for _, f := range e.Files {
		if _, moves := slices.BinarySearch(moving, string(f.Name)); moves {
			index[string(f.Name)] = f.IndexAfter
			if f.IndexAfter.Exists() {
				committed = append(committed, string(f.Name))
			}
		}
	}
	if err := g.Stage(index); err != nil {
		return err
	}
	if e.After != e.Before {
		_ = g.Run("update-index", "-q", "--refresh") // read-tree says what is still not up to date
		if err := g.Run("read-tree", "-m", "-u", "--no-recurse-submodules", r.head, e.After.Commit); err != nil {
			return err
		}
	}
	if len(committed) > 0 {
		if err := g.WithPaths(committed).Run("checkout-index", "--index", "-z", "--stdin"); err != nil {
			return err
		}
	}
	if e.After == e.Before {
		return nil
	}
	return g.Run("update-ref", "-m", "ccx worktree rescue "+r.to.Branch, "HEAD", e.After.Commit, r.head)
}
