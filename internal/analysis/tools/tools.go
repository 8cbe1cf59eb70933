// Package tools predicts what well-known formatters, fixers, package managers and downloaders would write.
// A prediction is never complete, and where a command line can be read in two ways there is none.
package tools

import (
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
)

// usage is one way to call a tool. Its lists are separated by spaces, and options are spelt with their dashes.
type usage struct {
	// command is the program and its subcommands, each with its other spellings after a |. A * stands for any operand.
	command string
	writes  target
	file    string // the name of the file that it writes in a folder; a * in it stands for any text
	when    string // if set, it writes only with one of these arguments
	unless  string // arguments that keep it from writing, besides neverWrites. An option may be given as NAME=VALUE
	in      string // options that name the folder it works in, besides folderOptions
	to      string // options that name a file which it writes instead
	values  string // other options that take a value, besides valueOptions
	flags   string // options that take none, besides plainOptions
}

// target is where a tool writes.
type target int

const (
	project      target = iota // its file, in the folder that it works in
	here                       // the existing files below that folder
	paths                      // the files and folders in its operands; without any, it filters its input
	pathsOrHere                // the same; without any, the folder that it works in
	folder                     // its file, in the folder that the first operand names
	folderOrHere               // the same; without an operand, in the folder that it works in
	destination                // the last of two or more operands, unless that is on another machine
	clone                      // the folder in the second operand, or else one named after the first
	output                     // only what an option names
	nextTool                   // it runs the tool in its first operand
)

// Change is a write that a tool would make.
type Change struct {
	By   string    // the tool and its subcommands, as the table spells them
	Path argv.Word // resolved. Its last name may be partly or wholly unknown
	// Rewrites says that it only reformats or fixes the existing files that Path stands for, at any depth.
	Rewrites bool
}

// Unwrap returns the command line that launchers such as uvx and python -m would run, and its folder. Any other comes back as it is.
func Unwrap(disk *overlay.Disk, dir argv.Word, words []argv.Word) (argv.Word, []argv.Word) {
	const mostLaunchers = 4
	for range mostLaunchers {
		c, ok := newCall(disk, dir, words)
		if !ok || c.writes != nextTool || len(c.rest) < 2 { // a name alone may be one of the project's own scripts
			break
		}
		dir, words = c.dir, c.rest
	}
	return dir, words
}

// Predict returns what a command line would write if it ran in a folder.
func Predict(disk *overlay.Disk, dir argv.Word, words []argv.Word) []Change {
	dir, words = Unwrap(disk, dir, words)
	if c, ok := newCall(disk, dir, words); ok {
		return c.changes()
	}
	return nil
}

// Knows reports whether a program is in the table.
func Knows(program argv.Word) bool { return len(usagesOf(toolName(program))) > 0 }

// usagesOf returns a program's rows. Most hooks look up only one or two, so an index would cost more than it saves.
func usagesOf(name argv.Word) (found []*usage) {
	for i := range table {
		if command := table[i].command; strings.Contains(command, string(name)) {
			names, _, _ := strings.Cut(command, " ")
			if isSpelling(name, names) {
				found = append(found, &table[i])
			}
		}
	}
	return found
}
