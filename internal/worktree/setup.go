package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
)

// Ready is a worktree that has been set up.
type Ready struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Slot   int    `json:"slot"`
}

// SetUp gives a worktree what git does not: submodules, the ignored files that it needs, a slot, and a run of setupHook.
// It overwrites no file, so it can be repeated.
func (r Repo) SetUp(c repo.Checkout) (Ready, error) {
	if err := r.checkWorktree(c); err != nil {
		return Ready{}, err
	}
	if err := checkWritable(c.Root, c.GitDir, r.stateDir()); err != nil {
		return Ready{}, err
	}
	if readSetup(c).Base == "" { // otherwise New has said it
		r.sayLocalCommits(c)
	}
	record, err := r.setUp(c, "")
	return Ready{c.Root, r.Branch(c), record.Slot}, err
}

// setUp is SetUp without the checks. base is what the worktree started from, if it is new.
func (r Repo) setUp(c repo.Checkout, base string) (record setupRecord, err error) {
	waiting := r.sayOnce("Waiting for another setup of this worktree to finish.")
	unlock, err := disk.LockWithin(filepath.Join(c.GitDir, "ccx-setup.lock"), queueTimeout, waiting)
	if err != nil {
		return record, err
	}
	defer unlock()
	if record, err = r.takeSlot(c); err == nil {
		record.Base, record.Done = cmp.Or(base, record.Base), false
		err = writeSetup(c, record)
	}
	if err == nil {
		r.ExcludeNest(c.Root)
		err = errors.Join(r.shareFilterKeys(c), r.fillSubmodules(c), r.include(c.Root))
	}
	if err == nil {
		err = r.runHook("setupHook", r.Policy.SetupHook, c, record)
	}
	if err != nil {
		return record, advise(fmt.Errorf("the worktree is kept, but not set up: %w", err),
			"remove the cause, then run", r.Command(r.Host.Dir, "setup", c.Root))
	}
	record.Done = true
	return record, writeSetup(c, record)
}

// NeedsSetup reports whether SetUp has not yet finished in a worktree, and has something to do there.
// It starts no process, so that hooks can call it.
func (r Repo) NeedsSetup(c repo.Checkout) bool {
	if !c.Linked() || c.Root == "" || readSetup(c).Done {
		return false
	}
	empty, _ := r.emptySubmodules(c)
	return len(empty) > 0 || r.Policy.SetupHook != "" && !r.madeByFirstRelease(c) || r.lacksIncludedFile(c.Root)
}

// tearDown runs teardownHook in a worktree that is about to be removed. A failure stops the removal, since the hook
// could not be run again later. With force, it is only a warning.
func (r Repo) tearDown(c repo.Checkout, force bool) error {
	if r.checkWorktree(c) != nil {
		r.sayf("warning: teardownHook was not run, because %s or its .git is missing", c.Root)
		return nil //nolint:nilerr // there is no folder to run it in
	}
	record, err := r.takeSlot(c)
	if err == nil {
		err = r.runHook("teardownHook", r.Policy.TeardownHook, c, record)
	}
	if err != nil && force {
		r.sayf("warning: %v", err)
	} else if err != nil {
		return hint.With(fmt.Errorf("%s is not removed: %w", c.Root, err),
			"remove the cause, then try again; or a person can use worktree remove --force, which goes ahead")
	}
	return nil
}

// checkWorktree returns an error unless a checkout is a linked worktree whose folder is in place.
func (r Repo) checkWorktree(c repo.Checkout) error {
	list := r.Command(r.Host.Dir, "list")
	if !c.Linked() {
		return advise(fmt.Errorf("%s is not a linked worktree", r.Name()), "run this in a worktree, or name one. To see them, run", list)
	}
	if c.Root == "" || isMissing(c) {
		err := fmt.Errorf("the worktree at %s has lost its folder or its .git", cmp.Or(c.Root, c.GitDir))
		return advise(err, "to see the others, run", list)
	}
	return nil
}

// checkWritable lets a command fail before it has changed anything, as it must in a client's sandbox.
// The error wraps syscall.EROFS or fs.ErrPermission.
func checkWritable(dirs ...string) error {
	for _, dir := range dirs {
		if err := disk.WritableDir(dir); err != nil {
			return hint.With(fmt.Errorf("nothing was changed, because ccx cannot write in %w", err), "make it writable, then try again")
		}
	}
	return nil
}
