package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
)

// discardUnlessNamed counts a restore as a Discard, unless it names each file that it touches.
func (c gitCall) discardUnlessNamed(paths []argv.Word) Kind {
	const mostNamed = 100 // each one that is not on disk costs a process
	named := len(paths) > 0 && len(paths) <= mostNamed && c.cmd.Globbed == bash.Named
	return when(!named || slices.ContainsFunc(paths, c.reachesUnnamedFiles), Discard)
}

func isExclusion(pathspec argv.Word) bool {
	return pathspec.HasPrefix(":!") || pathspec.HasPrefix(":^") || pathspec.HasPrefix(":(exclude")
}

// pathOf resolves a pathspec. It is Unknown for one with magic that picks files.
func (c gitCall) pathOf(pathspec argv.Word) argv.Word {
	for _, magic := range []argv.Word{":/", ":(top)"} {
		if rest, ok := pathspec.CutPrefix(magic); ok {
			return c.disk.Entry(cmp.Or(argv.Word(c.checkout.Root), argv.Unknown), rest)
		}
	}
	pathspec = pathspec.TrimPrefix(":(literal)")
	if pathspec.HasPrefix(":") {
		return argv.Unknown
	}
	if c.tree != "" && !c.dir.HasPrefix(c.tree) { // from outside its work tree, git starts at the top
		return c.disk.Entry(c.tree, pathspec)
	}
	return c.disk.Entry(c.dir, pathspec)
}

// reachesUnnamedFiles reports whether a pathspec can reach files that it does not name.
func (c gitCall) reachesUnnamedFiles(pathspec argv.Word) bool {
	path := c.pathOf(pathspec)
	switch typ := c.disk.Type(path); {
	case !pathspec.Known() || pathspec.HasPrefix(":") && !path.Known() || filepath.Base(string(pathspec)) == ".":
		return true
	case typ != overlay.Absent && typ != overlay.Unsure:
		return typ == overlay.Folder
	}
	return strings.ContainsAny(string(pathspec), "*?") || pathspec.HasSuffix("/") || c.tracks(path+"/") ||
		pathspec.Contains("[") && !c.tracks(":(literal)"+path)
}

// split tells the revision from the paths in "[REVISION] [--] [PATH...]", as git does.
func (c gitCall) split() (revision argv.Word, paths []argv.Word) {
	if c.Dashes < 0 && len(c.Operands) == 2 && c.Operand(0) == argv.Unknown && !c.isPath(c.Operand(1)) {
		// The unknown word is taken for options.
		return c.Operand(1), nil
	}
	if len(c.Operands) == 0 || c.Dashes == 0 || c.Dashes < 0 && c.isPath(c.Operand(0)) {
		return "", c.Operands
	}
	return c.Operand(0), c.Operands[1:]
}

// isPath reports whether git would read a word as a pathspec. A word that is
// neither path nor revision is a branch: a remote's, or one that the script makes.
func (c gitCall) isPath(word argv.Word) bool {
	if !word.Known() || word == "" || word == "-" || c.isCurrent(word) || c.resolves(word) {
		return false
	}
	path := c.pathOf(word)
	if isFile := c.disk.Type(path) == overlay.File; isFile || !c.worthAsking() {
		return isFile || word == "."
	}
	if path.Known() {
		word = path
	}
	return c.tracks(word)
}
