package tools

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
	"ccx/internal/sys/disk"
)

// call is a command line in the folder that it works in.
type call struct {
	line
	disk *overlay.Disk
	dir  argv.Word
}

// newCall reports false if the table has no usage for a command line, or its arguments make it harmless.
func newCall(d *overlay.Disk, dir argv.Word, words []argv.Word) (call, bool) {
	l, ok := find(words)
	if !ok || l.isHarmless() {
		return call{}, false
	}
	for _, name := range l.valuesOf(l.in + " " + folderOptions) {
		dir = d.Resolve(dir, name)
	}
	return call{l, d, dir}, true
}

func (c call) changes() []Change {
	if names := c.valuesOf(c.to); len(names) > 0 {
		return c.writeFile(names[0])
	}
	root := cmp.Or(append(c.valuesOf(projectOptions), ".")...)
	named, ambiguous := c.namedPaths()
	switch {
	case ambiguous:
		return nil
	case c.writes == project, c.writes == folderOrHere && len(named) == 0, c.writes == output && len(c.valuesOf(c.in)) > 0:
		return c.writeIn(root)
	case c.writes == here, c.writes == pathsOrHere && len(named) == 0:
		if c.isFile(c.disk.Resolve(c.dir, root)) { // the project's manifest
			root = argv.Word(filepath.Dir(string(root)))
		}
		return c.rewrite(root)
	case len(named) == 0:
		return nil
	}
	switch c.writes {
	case paths, pathsOrHere:
		return c.rewrite(c.existing(named)...)
	case folder, folderOrHere:
		return c.writeIn(named[0])
	case destination:
		if last := named[len(named)-1]; len(named) > 1 && !isRemote(last) {
			return c.writeIn(last)
		}
	case clone:
		named = append(named, named[0].Base().TrimSuffix(".git"))
		return c.writeIn(named[1])
	}
	return nil
}

func isRemote(name argv.Word) bool {
	return name.Contains(":") && filepath.VolumeName(string(name)) == ""
}

// writeFile is a write to one file. "-" is the standard output.
func (c call) writeFile(name argv.Word) []Change {
	if name == "" || name == "-" {
		return nil
	}
	if name.HasPrefix("*") { // which would otherwise be a path of which nothing is known
		name = "./" + name
	}
	return []Change{{By: c.by, Path: c.disk.Resolve(c.dir, name.Replace("*", argv.Unknown))}}
}

// writeIn is a write to the tool's file in a folder. Many tools also accept the file in place of its folder.
func (c call) writeIn(name argv.Word) []Change {
	if c.isFile(c.disk.Resolve(c.dir, name)) {
		return c.writeFile(name)
	}
	return c.writeFile(name + "/" + argv.Word(cmp.Or(c.file, "*")))
}

func (c call) rewrite(names ...argv.Word) (changes []Change) {
	for _, name := range names {
		path := c.disk.Resolve(c.dir, fixedPart(name))
		change := Change{By: c.by, Path: path, Rewrites: true}
		if !c.isFile(path) && path.Known() {
			// An earlier program may fill a folder that is not there yet, so only the ignore rules can speak for it.
			change.Path, change.Rewrites = c.disk.Resolve(path, "./"+argv.Unknown), c.disk.Type(path) == overlay.Folder
		}
		changes = append(changes, change)
	}
	return changes
}

// isFile goes by the name for a path that is not there yet.
func (c call) isFile(path argv.Word) bool {
	typ := c.disk.Type(path)
	return typ == overlay.File || typ != overlay.Folder && strings.LastIndexByte(string(path.Base()), '.') > 0
}

// fixedPart is the folder above the first wildcard of a pattern that the tool expands itself, such as src/**/*.ts or ./... in Go.
func fixedPart(name argv.Word) argv.Word {
	pattern := string(name.Replace("...", "*"))
	if i := strings.IndexAny(pattern, "*?{"); i >= 0 {
		dir, _ := filepath.Split(pattern[:i])
		return argv.Word(dir + ".")
	}
	return name
}

// namedPaths returns the operands that are surely not the value of an option. If there are none, it returns the last one
// that looks like a path. The line is ambiguous if reading that one as a value would have the tool write somewhere else.
func (c call) namedPaths() (named []argv.Word, ambiguous bool) {
	var likely argv.Word
	for _, operand := range c.operands {
		switch {
		case operand.word.HasPrefix("!"): // a pattern of files to leave out
		case !operand.mayBeValue:
			named = append(named, operand.word)
		case operand.word.Contains("/") || c.exists(operand.word):
			likely = operand.word
		}
	}
	switch {
	case likely == "":
		return named, false
	case len(named) > 0:
		return named, c.writes == clone
	}
	leaves := !disk.Contains(string(c.disk.Resolve(c.dir, ".")), string(c.disk.Resolve(c.dir, likely)))
	return []argv.Word{likely}, leaves && (c.writes == pathsOrHere || c.writes == folderOrHere)
}

// existing drops the names that lead nowhere, unless all do. They may be subcommands or values that the table lacks.
func (c call) existing(names []argv.Word) []argv.Word {
	var found []argv.Word
	for _, name := range names {
		if c.exists(name) || name.Contains("/") {
			found = append(found, name)
		}
	}
	if len(found) == 0 {
		return names
	}
	return found
}

func (c call) exists(name argv.Word) bool {
	return c.disk.Type(c.disk.Resolve(c.dir, fixedPart(name))) != overlay.Absent
}
