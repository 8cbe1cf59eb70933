package overlay

import (
	"io/fs"
	"regexp"
	"syscall"

	"mvdan.cc/sh/v3/pattern"

	"ccx/internal/argv"
	"ccx/internal/flow"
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

// Pattern returns the test for a shell pattern in which * matches slashes too.
func Pattern(glob argv.Word, ignoreCase bool) func(argv.Word) flow.Truth {
	const longest = 4 << 10
	mode := pattern.EntireString
	if ignoreCase {
		mode |= pattern.NoGlobCase
	}
	var compiled *regexp.Regexp
	if glob.Exact() && len(glob) <= longest {
		if expression, err := pattern.Regexp(string(glob), mode); err == nil {
			compiled, _ = regexp.Compile(expression)
		}
	}
	return func(word argv.Word) flow.Truth {
		if compiled == nil || !word.Exact() || len(word) > longest {
			return flow.Maybe
		}
		return flow.Is(compiled.MatchString(string(word)))
	}
}
