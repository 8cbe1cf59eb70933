package githooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

// A chained hook is always started as git would start it, by its own path. So its folder must look like the hooks folder to any
// program, even to find, which does not follow symlinks: it has real folders, and hard links to the files. Those need no
// privilege on Windows either. Data files at the top get symlinks, which stay right if the file is replaced while ccx is not looking.
// Where one kind of link cannot be made, the other stands in.

// ledger is a folder with one more hard link to each linked file, and an empty file for each mirrored folder. It tells
// a link whose original has been replaced or deleted from a file that the hook has written.
func (a ChainedHookDir) ledger() string { return a.Folder + ".links" }

func (a ChainedHookDir) ledgerEntry(name string) string {
	return filepath.Join(a.ledger(), disk.ShortSum(name))
}

// walk visits what the hook must find beside itself, each folder before its files. Names are relative to the hooks folder.
func (a ChainedHookDir) walk(visit func(name string, kind fs.FileMode)) {
	_ = filepath.WalkDir(a.Dir, func(path string, entry fs.DirEntry, _ error) error {
		name, _ := filepath.Rel(a.Dir, path)
		switch {
		case name == "." || name == string(a.Hook) || strings.HasSuffix(name, ".sample") || disk.IsTemporary(entry.Name()):
		case isSlot(name) && !entry.IsDir():
			visit(name, fs.ModeSymlink) // which may have to lead past a shim
		default:
			visit(name, entry.Type())
		}
		return nil
	})
}

func isSlot(name string) bool { return git.Hook(name).In(git.ClientHooks...) }

// Unlinked lists the files in the hooks folder that lack the right link in this folder.
func (a ChainedHookDir) Unlinked() (names []string) {
	a.walk(func(name string, _ fs.FileMode) {
		path := filepath.Join(a.Folder, name)
		if target, err := os.Readlink(path); disk.Absent(err) || err == nil && target != a.link(name) {
			names = append(names, name)
		}
	})
	return names
}

// Mirror moves what the hook has written beside itself to the hooks folder, and links to what is new there.
func (a ChainedHookDir) Mirror() error {
	unlock, err := disk.Lock(a.Folder+".lock", nil) // worktrees may commit at the same time
	if err != nil {
		return err
	}
	defer unlock()
	if err = a.sweep("", false); disk.Absent(err) {
		return err
	}
	a.walk(func(name string, kind fs.FileMode) { err = errors.Join(err, a.mirror(name, kind)) })
	return err
}

func (a ChainedHookDir) mirror(name string, kind fs.FileMode) error {
	path, original := filepath.Join(a.Folder, name), filepath.Join(a.Dir, name)
	target, err := os.Readlink(path)
	if err != nil && disk.Exists(path) {
		return nil
	}
	symlink := func() error {
		if target == a.link(name) {
			return nil
		}
		return disk.LinkIf(path, a.link(name), func() error { return nil })
	}
	isData := kind.IsRegular() && filepath.Dir(name) == "." && !Executable(original)
	if isData && symlink() == nil {
		return nil
	}
	if kind.IsDir() || kind.IsRegular() {
		entry := a.ledgerEntry(name)
		_, _ = disk.MakeShared(a.ledger()), os.Remove(entry) // the next step fails if these matter
		switch {
		case kind.IsDir():
			_ = os.Remove(path)
			return errors.Join(disk.WriteShared(entry, nil), disk.MakeShared(path))
		case os.Link(original, entry) == nil:
			_ = os.Remove(path)
			return os.Link(entry, path)
		}
	}
	return symlink()
}

// sweep drops the links in a folder that are out of date, or all of them, and moves any other file to the hooks folder.
func (a ChainedHookDir) sweep(folder string, all bool) error {
	entries, err := os.ReadDir(filepath.Join(a.Folder, folder))
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		path, original := filepath.Join(a.Folder, name), filepath.Join(a.Dir, name)
		switch ours, current := a.isLink(name, entry); {
		case name == string(a.Hook):
		case entry.IsDir() && (ours || disk.IsDir(original)):
			if err = errors.Join(err, a.sweep(name, all)); all || !disk.IsDir(original) {
				err = errors.Join(err, a.drop(name))
			}
		case ours && (all || !current):
			err = errors.Join(err, a.drop(name))
		case !ours && !isSlot(name):
			err = errors.Join(err, os.MkdirAll(filepath.Dir(original), 0o777), disk.Rename(path, original))
		}
	}
	return err
}

func (a ChainedHookDir) drop(name string) error {
	err := disk.Remove(filepath.Join(a.Folder, name))
	_ = os.Remove(a.ledgerEntry(name)) // a symlink has none
	return err
}

// isLink reports whether ccx has put something in the folder, and whether that still leads to the original.
func (a ChainedHookDir) isLink(name string, entry fs.DirEntry) (ours, current bool) {
	path, original := filepath.Join(a.Folder, name), filepath.Join(a.Dir, name)
	switch target, _ := os.Readlink(path); {
	case disk.IsTemporary(entry.Name()):
		return true, true
	case target != "":
		return strings.HasPrefix(filepath.ToSlash(target), "../") || disk.Exists(original), disk.Exists(original)
	case entry.IsDir():
		return disk.Exists(a.ledgerEntry(name)), true
	case isSameFile(path, original):
		return true, true
	}
	return isSameFile(path, a.ledgerEntry(name)) || hasSameContent(path, a.ledgerEntry(name)), false
}

func isSameFile(a, b string) bool {
	first, errA := os.Lstat(a)
	second, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// hasSameContent is for a clone that was copied without its hard links.
func hasSameContent(a, b string) bool {
	first, errA := disk.SumFile(a)
	second, errB := disk.SumFile(b)
	return errA == nil && errB == nil && first == second
}
