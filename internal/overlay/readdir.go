package overlay

import (
	"io/fs"
	"syscall"

	"ccx/internal/argv"
)

// ReadDir is os.ReadDir on this disk, for the shell's globs.
func (d *Disk) ReadDir(name string) ([]fs.DirEntry, error) {
	path := d.Resolve(argv.Unknown, argv.Word(name))
	n := d.at(path, nil)
	switch n.typ {
	case Absent:
		return nil, fs.ErrNotExist
	case File, Link:
		return nil, syscall.ENOTDIR
	}
	var entries []fs.DirEntry
	for _, name := range d.List(path) {
		entries = append(entries, entry{string(name), n.entries[string(name)].typ})
	}
	return entries, nil
}

type entry struct {
	name string
	typ  Type
}

func (e entry) Name() string             { return e.name }
func (e entry) IsDir() bool              { return e.typ == Folder }
func (entry) Info() (fs.FileInfo, error) { return nil, fs.ErrInvalid }

func (e entry) Type() fs.FileMode {
	switch e.typ {
	case Folder:
		return fs.ModeDir
	case Link:
		return fs.ModeSymlink
	}
	return 0
}
