package holding

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
)

// The parts of an entry's folder.
const (
	worktreePart = "worktree" // a removed worktree's folder
	gitPart      = "git"      // its git dir
	filesPart    = "files"    // single files, as they were before
	replacedPart = "replaced" // single files that an undo has taken away
	lfsPart      = "lfs"
	trashPart    = "trash" // on its way to being deleted
)

// overflowName is the folder that holds entries' files on another disk. Git ignores it, and its dot hides it from most builds.
const overflowName = ".ccx-held"

// find returns where the entry holds something, or "".
func (e *Entry) find(part string, name Path) string {
	for _, dir := range []string{e.Dir(), string(e.Overflow)} {
		if path := filepath.Join(dir, part, string(name)); dir != "" && disk.Exists(path) {
			return path
		}
	}
	return ""
}

// moveIn renames a file or folder into the entry. If that is on another disk, it uses a folder beside the checkout or,
// where the checkout is the top of its disk, inside it.
func (e *Entry) moveIn(path, part string, name Path) error {
	err := rename(path, filepath.Join(e.Dir(), part, string(name)))
	if !disk.IsOtherDisk(err) {
		return err
	}
	if e.Overflow != "" {
		return rename(path, filepath.Join(string(e.Overflow), part, string(name)))
	}
	for _, parent := range []string{filepath.Dir(string(e.Root)), string(e.Root)} {
		if disk.Contains(path, parent) {
			break
		}
		if err = e.makeOverflow(parent); err == nil {
			err = rename(path, filepath.Join(string(e.Overflow), part, string(name)))
		}
		if err == nil {
			break
		}
		_ = e.dropOverflow() // nothing is in it
	}
	return err
}

func (e *Entry) makeOverflow(parent string) error {
	e.Overflow = Path(filepath.Join(parent, overflowName, e.ID))
	if err := e.Save(); err != nil {
		return err
	}
	if err := os.MkdirAll(string(e.Overflow), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(parent, overflowName, ".gitignore"), []byte("*\n"), 0o600)
}

func (e *Entry) dropOverflow() error {
	if e.Overflow == "" {
		return nil
	}
	parent := filepath.Dir(string(e.Overflow))
	if filepath.Base(parent) != overflowName || filepath.Base(string(e.Overflow)) != e.ID {
		return fmt.Errorf("the record in %s names %s, which is not a folder of ccx's", e.Dir(), e.Overflow)
	}
	if err := disk.RemoveAll(string(e.Overflow)); err != nil {
		return err
	}
	if rest, _ := os.ReadDir(parent); len(rest) == 1 && rest[0].Name() == ".gitignore" {
		_ = os.Remove(filepath.Join(parent, ".gitignore"))
	}
	_ = os.Remove(parent) // unless other entries use it
	e.Overflow = ""
	return nil
}

// rename makes the folders on the way, and overwrites nothing.
func rename(from, to string) error {
	if disk.Exists(to) {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: os.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return disk.Rename(from, to)
}

// copyFile copies in one step, so that a kill leaves no half file under the name.
func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(to), ".ccx-copy.tmp")
	_ = os.Remove(temp) // from a run that was killed
	err := disk.Copy(from, temp)
	if err == nil {
		err = rename(temp, to)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// moveOut puts something that was held at a path. A single file can go to another disk, and a folder cannot.
func moveOut(held, path string) error {
	err := rename(held, path)
	if !disk.IsOtherDisk(err) {
		return err
	}
	if isFolder(held) {
		return hint.With(errors.New(path+" is on another disk than "+held), "choose a place on the same disk with --to")
	}
	return copyFile(held, path)
}

// isFolder is false for a symlink to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// removeEmpty removes a folder that has nothing in it but empty folders. It leaves anything else.
func removeEmpty(dir string) {
	if !isFolder(dir) {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		removeEmpty(filepath.Join(dir, entry.Name()))
	}
	_ = os.Remove(dir)
}
