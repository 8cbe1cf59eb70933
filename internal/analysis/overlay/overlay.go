// Package overlay is the disk as the earlier parts of a command would have
// left it. It reads the real disk, each name once, and never writes to it.
package overlay

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/disk"
)

// Type is what is at a path.
type Type int

// The types.
const (
	Absent Type = iota
	File
	Folder
	Link
	Unsure // anything may be there, as in a folder that a program fills
)

// Disk is one command's view. Its methods take paths that Resolve or Entry returned.
type Disk struct {
	budget  *flow.Budget
	volumes map[string]*node
	changed bool
	// What programs whose effects are not known may have done:
	mentioned strings.Builder
	unsure    bool
	started   int // how many have run that may make folders
}

// New returns the disk as it is now.
func New(budget *flow.Budget) *Disk { return &Disk{budget: budget, volumes: map[string]*node{}} }

// Type returns what is at a path.
func (d *Disk) Type(path argv.Word) Type { return d.at(path, nil).typ }

// IsDir reports whether a program could enter a path.
func (d *Disk) IsDir(path argv.Word) bool {
	typ := d.Type(path)
	return typ == Folder || typ == Unsure
}

// Origin is where the real disk has what would be at a path: the path itself,
// another if it was moved or copied, or "" if it is absent or new.
func (d *Disk) Origin(path argv.Word) string { return d.at(path, nil).origin }

// List returns the sorted names in a folder.
func (d *Disk) List(path argv.Word) []argv.Word {
	n := d.at(path, nil)
	if n.unread() {
		entries, _ := os.ReadDir(n.origin) // what cannot be listed cannot be matched
		for _, entry := range entries {
			if n.entries[entry.Name()] == nil {
				n.put(entry.Name(), &node{typ: typeOf(entry.Type()), origin: n.originOf(entry.Name())})
			}
		}
		n.listed = true
	}
	if !d.budget.Spend(1 + len(n.entries)/8) {
		return nil
	}
	var names []argv.Word
	for name, child := range n.entries {
		if child.typ != Absent && child.typ != Unsure {
			names = append(names, argv.Word(name))
		}
	}
	slices.Sort(names)
	return names
}

// Read returns what a file would hold at this point.
func (d *Disk) Read(path argv.Word) argv.Text {
	n := d.at(path, nil)
	switch {
	case d.isMentioned(path):
		return nil
	case n.typ != File || n.origin == "":
		return n.text
	}
	origin := n.origin
	return sync.OnceValue(func() argv.Word {
		data, err := disk.Read(origin, argv.MaxSize)
		if err != nil || !d.budget.Spend(len(data)/256) {
			return argv.Unknown
		}
		return argv.Word(data)
	})
}

// Written returns what the command itself has put in a file. A file that lies on the real disk is not read.
func (d *Disk) Written(path argv.Word) argv.Word {
	if n := d.at(path, nil); n.typ != File || n.origin != "" {
		return argv.Unknown
	}
	return d.Read(path).Read()
}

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
func (e entry) Type() fs.FileMode        { return modes[e.typ] }
func (entry) Info() (fs.FileInfo, error) { return nil, fs.ErrInvalid }

var modes = map[Type]fs.FileMode{Folder: fs.ModeDir, Link: fs.ModeSymlink}
