package worktree

import (
	"fmt"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
)

// Uncommitted work is carried as bytes and index entries. A stash would put it through
// git's filters, lose the files' modes, and enter a list that all worktrees share.

// copyOut makes the worktree, and takes it away again unless it ends up with a proven copy.
func (r rescue) copyOut() (prints, error) {
	if _, err := r.freeFolder(r.to.Branch); err != nil {
		return nil, err
	}
	if r.hasBranch(r.to.Branch) {
		return nil, hint.With(fmt.Errorf("the branch %s exists", r.to.Branch), "pick another name")
	}
	e := r.op.Entry(repo.Checkout{Root: r.to.Path}, holding.Head{}, holding.Head{Branch: r.to.Branch, Commit: r.head})
	e.Made = true
	if err := e.Begin(); err != nil {
		return nil, retryable(err)
	}
	if _, err := r.add(r.to, r.head, "--no-track", "-b", r.to.Branch); err != nil {
		_ = e.Delete() // a record of nothing does no harm
		return nil, err
	}
	copied, err := r.fill(e)
	if err == nil {
		err = e.Finish()
	}
	if err != nil {
		_ = r.git().Run("worktree", "remove", "--force", "--", r.to.Path)
		r.dropBranch(r.to.Branch)
		_ = e.Delete()
		return nil, retryable(fmt.Errorf("nothing was rescued, and the primary is as it was: %w", err))
	}
	if err := r.include(r.to.Path); err != nil {
		r.sayf("warning: %v", err)
	}
	if r.Policy.SetupHook != "" {
		r.sayf("setupHook was not run, since it might overwrite the work.")
	}
	return copied, nil
}

// fill starts with an empty proof, by which the next run can tell that this one was interrupted.
func (r rescue) fill(e *holding.Entry) (prints, error) {
	checkout, _ := checkoutAt(r.to.Path) // add has seen it
	if err := writeProof(checkout, nil); err != nil {
		return nil, err
	}
	if err := r.carryStrays(); err != nil {
		return nil, err
	}
	if tip := r.git().Commit(branchRef(r.to.Branch)); tip != e.After.Commit {
		e.After.Commit = tip
		if err := e.Save(); err != nil {
			return nil, err
		}
	}
	if err := r.copyWork(); err != nil {
		return nil, err
	}
	copied := printsOf(r.to.Path, names(r.changes))
	if err := r.prove(); err != nil {
		return nil, err
	}
	return copied, writeProof(checkout, copied)
}

// copyWork gives the clean worktree the primary's changes: staged, unstaged and untracked, each staying so.
func (r rescue) copyWork() error {
	// All go before any comes, since a file may have become a folder.
	if err := removeFiles(r.to.Path, names(r.changes)); err != nil {
		return err
	}
	index, err := r.git().Staged(names(r.changes))
	if err == nil {
		err = r.in(r.to.Path).Stage(index)
	}
	if err != nil {
		return err
	}
	return copyFiles(r.Primary, r.to.Path, names(r.changes))
}
