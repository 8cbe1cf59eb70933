package worktree

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ccx/internal/disk"
)

// file is a name, as git lists it, below a resolved root.
type file struct{ root, name string }

func (f file) path() string { return filepath.Join(f.root, f.name) }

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

// copyTo makes a copy, with the same bytes and mode, where no file is yet. It is on the disk when this returns.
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
	if target, err := os.Readlink(f.path()); err == nil {
		return os.Symlink(target, to.path())
	}
	in, err := os.Open(f.path())
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.OpenFile(to.path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Chmod(info.Mode().Perm()), out.Sync(), out.Close())
}

// remove takes the file away, with the folders that this leaves empty.
func (f file) remove() error {
	if info, err := f.info(); info == nil {
		return err
	}
	err := os.Remove(f.path())
	for dir := filepath.Dir(f.path()); err == nil && dir != f.root && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}

// standIn makes an empty file of the type that an index entry has.
func (f file) standIn(entry string) error {
	if err := os.MkdirAll(filepath.Dir(f.path()), 0o777); err != nil {
		return err
	}
	switch {
	case strings.HasPrefix(entry, "120000"):
		return os.Symlink("none", f.path())
	case strings.HasPrefix(entry, "100755"):
		return disk.Create(f.path(), nil, 0o700)
	}
	return disk.Create(f.path(), nil, 0o600)
}

// prints is the print of each of some files, by the quoted name, since JSON cannot hold every name as it is.
type prints map[string]string

func printsOf(root string, names []string) prints {
	all := prints{}
	for _, name := range names {
		if content, err := (file{root, name}).print(); err == nil {
			all[strconv.Quote(name)] = disk.Sum([]byte(content))
		}
	}
	return all
}

// has reports whether a file is now as it was printed.
func (p prints) has(f file) bool {
	content, err := f.print()
	return err == nil && p[strconv.Quote(f.name)] == disk.Sum([]byte(content))
}
