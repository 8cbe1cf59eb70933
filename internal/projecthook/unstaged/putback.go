package unstaged

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// ending is how the hooks have ended. It decides what becomes of a file that has changed while it was hidden.
type ending int

const (
	// wellEnded merges the change into the user's version, or else puts that back as it was.
	wellEnded ending = iota
	// cutShort merges only what has been staged, since a fixer may have written half a file.
	cutShort
	// longAgo merges too, but otherwise leaves the file: the user has gone on working in it.
	longAgo
)

// PutBack gives the checkout its own files again. fixersEndedWell says that whatever has changed in them is worth keeping.
func (h *Hidden) PutBack(fixersEndedWell bool) error {
	if h == nil {
		return nil
	}
	defer h.unlock()
	defer h.watchdog.dismiss()
	if fixersEndedWell {
		return h.checkout.putBack(wellEnded)
	}
	return h.checkout.putBack(cutShort)
}

// IsStranded reports whether files are still hidden after the run that hid them has died.
func (c Checkout) IsStranded() bool { return disk.Exists(c.Dir()) && !disk.Held(c.lockFile()) }

// Recover puts back what an earlier run has left hidden. It waits a little for one that is still going on.
func (c Checkout) Recover() error { return c.recover(longAgo) }

func (c Checkout) recover(how ending) error {
	if !disk.Exists(c.Dir()) {
		return nil
	}
	unlock, err := c.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if !disk.Exists(c.Dir()) {
		return nil
	}
	if err = c.putBack(how); err == nil {
		c.Host.Tell("ccx: a run of the hooks was killed. Your unstaged changes are back in " + c.Root + ".")
	}
	return err
}

func (c Checkout) putBack(how ending) error {
	r := restorer{Checkout: c, how: how}
	var failures error
	top := c.in(staged, "")
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			name, _ := filepath.Rel(top, path)
			failures = errors.Join(failures, r.restore(name))
		}
		if disk.Absent(err) {
			return nil
		}
		return err
	})
	if err = errors.Join(err, failures); err != nil {
		return hint.With(fmt.Errorf("cannot put your unstaged changes back; they are in %s: %w", c.in(working, ""), err),
			"remove the cause; ccx run pre-commit then tries again")
	}
	return disk.RemoveAll(c.Dir())
}

// restorer puts one set of files back.
type restorer struct {
	Checkout
	how  ending
	kept string // the folder for versions that could not be merged, once there is one
}

func (r *restorer) restore(name string) error {
	path, own := r.path(name), r.in(working, name)
	wasDeleted := disk.Exists(r.in(deleted, name))
	if !wasDeleted && !disk.Exists(own) { // it is back already, or was never hidden
		return nil
	}
	switch {
	case !disk.Exists(path), sameContent(path, r.in(staged, name)), sameContent(path, own):
	case (r.how != cutShort || r.isStaged(name)) && r.merge(name):
	case r.how == longAgo && wasDeleted:
		return nil
	case r.how == longAgo:
		return r.keep(own, name, "has changed since its unstaged changes were set aside, and they no longer fit. That version")
	case r.isStaged(name):
		r.Host.Tell("ccx: the fix to " + name + " is staged, but it clashes with your unstaged changes, so your file does not have it.")
	default:
		if err := r.keep(path, name, "is back as you had it. Something changed it while the hooks ran, and that version"); err != nil {
			return err
		}
	}
	if wasDeleted {
		return r.removeAgain(name)
	}
	// A build that ran meanwhile must not take its results for up to date.
	if disk.IsRegular(own) {
		_ = os.Chtimes(own, r.Host.Now(), r.Host.Now())
	} else if err := os.Remove(path); err != nil && !disk.Absent(err) { // no rename puts a folder over a file
		return err
	}
	return move(own, path)
}

func (r *restorer) removeAgain(name string) error {
	if err := os.Remove(r.path(name)); err != nil && !disk.Absent(err) {
		return err
	}
	for dir := filepath.Dir(name); dir != "." && disk.Resolve(r.path(dir)) == r.path(dir) && os.Remove(r.path(dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return os.Remove(r.in(deleted, name))
}

func sameContent(a, b string) bool {
	if !disk.IsRegular(a) || !disk.IsRegular(b) {
		return false
	}
	first, errA := disk.SumFile(a)
	second, errB := disk.SumFile(b)
	return errA == nil && errB == nil && first == second
}

// merge adds to the user's version what has changed in the checkout's, and reports whether that was possible.
func (r *restorer) merge(name string) bool {
	own := r.in(working, name)
	info, err := os.Lstat(own)
	if err != nil || !disk.IsRegular(own) || !disk.IsRegular(r.path(name)) {
		return false
	}
	mine, errMine := disk.Read(own, largestMerge)
	base, errBase := disk.Read(r.in(staged, name), largestMerge)
	changed, errChanged := disk.Read(r.path(name), largestMerge)
	if errors.Join(errMine, errBase, errChanged) != nil {
		return false
	}
	// With core.autocrlf, git may have checked the file out with other line ends than the user's editor writes.
	crlf, lf := []byte("\r\n"), []byte("\n")
	switch {
	case bytes.Contains(base, crlf) && !bytes.Contains(mine, crlf):
		base, changed = bytes.ReplaceAll(base, crlf, lf), bytes.ReplaceAll(changed, crlf, lf)
	case bytes.Contains(mine, crlf) && !bytes.Contains(base, crlf) && !bytes.Contains(changed, crlf):
		base, changed = bytes.ReplaceAll(base, lf, crlf), bytes.ReplaceAll(changed, lf, crlf)
	}
	merged, clean := git.Merge(r.Host.Env, base, mine, changed)
	return clean && disk.Replace(own, merged, info.Mode().Perm()) == nil
}

const largestMerge = 64 << 20

// isStaged reports whether the index has what the checkout has, so that no byte goes with it.
func (r *restorer) isStaged(name string) bool {
	name = filepath.ToSlash(name)
	index, err := r.git().Staged([]string{name})
	return err == nil && index[name].Exists() &&
		len(r.git().Unlike(map[string]string{name: index[name].Versions[0].ID})) == 0
}

// keep moves a version of a file to where ccx undo --list shows it, and says so.
func (r *restorer) keep(path, name, what string) (err error) {
	if r.kept == "" {
		if r.kept, err = (holding.Area{Clone: repo.Clone{CommonDir: r.CommonDir}, Host: r.Host}).NewSavedFolder("unstaged"); err != nil {
			return err
		}
	}
	if err = move(path, filepath.Join(r.kept, name)); err == nil {
		r.Host.Show(text.Prose(fmt.Sprintf("ccx: %s %s is kept as %s.", name, what, filepath.Join(r.kept, name))))
	}
	return err
}
