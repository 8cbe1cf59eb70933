package worktree

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ccx/internal/sys/disk"
)

// file is a name, as git lists it, below a resolved root.
type file struct{ root, name string }

func (f file) path() string { return filepath.Join(f.root, f.name) }

func (r Repo) inPrimary(name string) file { return file{r.Primary, name} }

// direct reports whether no symlink is on the way to the file. Git follows none.
func (f file) direct() bool { return disk.Resolve(filepath.Dir(f.path())) == filepath.Dir(f.path()) }

// info is nil unless a regular file or a symlink is there.
func (f file) info() (fs.FileInfo, error) {
	info, err := os.Lstat(f.path())
	if disk.Absent(err) || err == nil && (!f.direct() || info.Mode().Type()&^fs.ModeSymlink != 0) {
		return nil, nil
	}
	return info, err
}

func (f file) exists() bool {
	info, _ := f.info()
	return info != nil
}

// print is all that matters of the file: its type, whether it can be run, and its content. It is "" for none.
func (f file) print() (string, error) {
	info, err := f.info()
	if info == nil {
		return "", err
	}
	read := disk.SumFile
	if !info.Mode().IsRegular() {
		read = os.Readlink
	}
	content, err := read(f.path())
	return fmt.Sprint(info.Mode()&(fs.ModeSymlink|0o100), content), err
}

func (f file) same(other file) bool {
	a, errA := f.print()
	b, errB := other.print()
	return errA == nil && errB == nil && a == b
}

// copyTo makes a copy, with the same bytes and mode, where no file is yet.
func (f file) copyTo(to file) error {
	info, err := f.info()
	if info == nil {
		return err
	}
	if !to.direct() {
		return fmt.Errorf("%s lies behind a symlink", to.path())
	}
	if err := os.MkdirAll(filepath.Dir(to.path()), 0o777); err != nil {
		return err
	}
	return disk.Copy(f.path(), to.path())
}

// remove takes the file away, with the folders that this leaves empty.
func (f file) remove() error {
	if info, err := f.info(); info == nil {
		return err
	}
	if err := os.Remove(f.path()); err != nil {
		return err
	}
	dir := filepath.Dir(f.path())
	for dir != f.root && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
	return nil
}

func copyFiles(from, to string, names []string) error {
	for _, name := range names {
		if err := (file{from, name}).copyTo(file{to, name}); err != nil {
			return err
		}
	}
	return nil
}

func removeFiles(root string, names []string) error {
	for _, name := range names {
		if err := (file{root, name}).remove(); err != nil {
			return err
		}
	}
	return nil
}

// isEmpty is true also for what is missing, or is no folder.
func isEmpty(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) == 0
}

// isOccupied is false only for an empty folder, or where nothing is.
func isOccupied(dir string) bool {
	entries, err := os.ReadDir(dir)
	return len(entries) > 0 || err != nil && disk.Exists(dir)
}
