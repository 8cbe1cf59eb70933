package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
)

// restores reports the named files that a verb takes from a revision, or from the index if that is "".
func (c gitCall) restores(revision argv.Word, paths []argv.Word) {
	for _, pathspec := range paths {
		if path := c.pathOf(pathspec); path.Known() {
			c.emit(c.place(Effect{Kind: Restore, By: c.by, Foreign: revision != "" && !c.isCurrent(revision)}, path))
		}
	}
}

func checkoutAlso(c gitCall) {
	resetsBranch("B")(c)
	if !c.Has("b", "B", "orphan") {
		c.restores(c.split())
	}
}

func restoreAlso(c gitCall) {
	if !c.Has("staged") || c.Has("source", "worktree", "W") {
		c.restores(c.Value("source"), c.Operands)
	}
}

// resetAlso counts staging another version of a file, which the next restore would put in place.
func resetAlso(c gitCall) {
	if revision, paths := c.split(); revision != "" && !c.isCurrent(revision) {
		c.restores(revision, paths)
	}
}

func takesOperands(c gitCall) {
	if !c.Has("cached") {
		c.restores(argv.Unknown, c.Operands)
	}
}

func checkoutIndexAlso(c gitCall) {
	if c.Has("prefix") {
		c.files().writeAll(c.Value("prefix") + argv.Unknown)
	} else {
		c.restores("", c.Operands)
	}
}

// stagesAll reports an add or a commit that takes whatever has changed.
func stagesAll(c gitCall) {
	isEverything := func(pathspec argv.Word) bool {
		path := c.pathOf(pathspec)
		return pathspec.In("* ** ./* :/* :") || path.Known() && (path == c.dir || string(path) == c.checkout.Root)
	}
	named := without(c.Operands, isExclusion)
	unlimited := len(named) == 0 && !c.Has("pathspec-from-file") && (c.Has("all", "update") || len(c.Operands) > 0)
	if unlimited || slices.ContainsFunc(named, isEverything) || c.cmd.Globbed == bash.Everything {
		c.emit(c.effect(StageAll))
	}
}

// writesNew is for a verb that chooses the names of its files. Only their suffix is known.
func writesNew(suffix argv.Word) func(gitCall) {
	return func(c gitCall) {
		dir := cmp.Or(c.Value("output-directory"), ".")
		c.files().writeAll(cmp.Or(c.Value("output"), dir+"/"+argv.Unknown+suffix))
	}
}

func mailinfo(c gitCall)  { c.files().writeAll(c.Operands...) }
func mergeFile(c gitCall) { c.files().writeAll(c.Operand(0)) }

func writesOption(option string) func(gitCall) {
	return func(c gitCall) { c.files().writeAll(c.Value(option)) }
}

func bundle(c gitCall) {
	if c.Operand(0) == "create" {
		c.files().writeAll(c.Operand(1))
	}
}

func trailers(c gitCall) {
	if c.Has("in-place") {
		c.files().writeAll(c.Operands...)
	}
}
