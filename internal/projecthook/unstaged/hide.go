// Package unstaged has a checkout show its partly staged files as they are staged, while hooks check them.
//
// The user's own versions wait in the checkout's git dir, never in the stash, which all worktrees share. Three things can put them back:
// the run that hid them, a watchdog if that run is killed, and the next run if both are.
package unstaged

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
)

// The parts of the folder. Each has files under their names in the checkout.
const (
	staged  = "staged"  // what was put in the checkout
	working = "working" // what was there before
	deleted = "deleted" // an empty file, where nothing was
)

// Checkout is one whose files may be hidden.
type Checkout struct {
	repo.Checkout
	Host host.Host
}

// Dir is the folder in which the files wait.
func (c Checkout) Dir() string { return filepath.Join(c.GitDir, "ccx-unstaged") }

func (c Checkout) in(part, name string) string { return filepath.Join(c.Dir(), part, name) }

func (c Checkout) path(name string) string { return filepath.Join(c.Root, name) }

func (c Checkout) git() git.Runner { return git.InHook(c.Host).NoTimeout() }

func (c Checkout) lockFile() string { return c.Dir() + ".lock" }

func (c Checkout) lock() (unlock func(), err error) {
	unlock, err = disk.LockWithin(c.lockFile(), 10*time.Second, nil)
	if err != nil {
		return nil, hint.With(fmt.Errorf("cannot set unstaged changes aside: %w", err), "let any other commit in this checkout finish")
	}
	return unlock, nil
}

// Hidden is files that are hidden now. A nil one has none.
type Hidden struct {
	checkout Checkout
	unlock   func()
	watchdog *watchdog
}

// Hide puts the staged version of some files in the checkout. With an error, nothing has changed.
func (c Checkout) Hide(names []string) (*Hidden, error) {
	if len(names) == 0 {
		return nil, nil
	}
	unlock, err := c.lock()
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(c.Dir(), 0o700); err != nil { // what is there already must not be touched
		unlock()
		return nil, err
	}
	h := &Hidden{checkout: c, unlock: unlock}
	if h.watchdog, err = c.startWatchdog(); err == nil {
		err = c.git().WithPaths(names).Run("checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(c.in(staged, ""))+"/")
	}
	for _, name := range names {
		if err == nil {
			err = c.hide(name)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot set unstaged changes aside: %w", err), h.PutBack(false))
	}
	return h, nil
}

func (c Checkout) hide(name string) (err error) {
	path := c.path(name)
	if disk.Exists(path) {
		err = move(path, c.in(working, name))
	} else {
		err = c.noteDeleted(name)
	}
	next := filepath.Join(c.Dir(), "next") // so that the checkout never has half a file
	if err == nil {
		err = disk.Copy(c.in(staged, name), next)
	}
	if err != nil {
		return err
	}
	return move(next, path)
}

// noteDeleted makes the folders that a deleted file needs. Git would remove them with their last file, and so does putting back.
func (c Checkout) noteDeleted(name string) error {
	mark := c.in(deleted, name)
	return cmp.Or(os.MkdirAll(filepath.Dir(mark), 0o700), os.WriteFile(mark, nil, 0o600), os.MkdirAll(filepath.Dir(c.path(name)), 0o777))
}

// move keeps a file's inode, and so its owner and links, unless the git dir is on another disk. The file is never in neither place.
func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	err := disk.Rename(from, to)
	if !disk.IsOtherDisk(err) {
		return err
	}
	arriving := to + ".ccx-arriving"
	_ = os.Remove(arriving) // left by a run that was killed
	if err := disk.Copy(from, arriving); err != nil {
		_ = os.Remove(arriving)
		return err
	}
	if err := disk.Rename(arriving, to); err != nil {
		return err
	}
	return os.Remove(from)
}
