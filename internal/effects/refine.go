package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/overlay"
	"ccx/internal/shell"
)

func checkoutKind(c gitCall) Kind {
	if c.Has("B") && c.isCurrent(c.Value("B")) { // the branch stays, and is reset
		return Discard
	}
	if c.Has("b", "B", "orphan", "detach", "track") {
		return Switch
	}
	revision, paths := c.split()
	if len(paths) > 0 || c.Has("patch", "pathspec-from-file") {
		return c.sweeps(paths)
	}
	// Given by its full name, even the current branch is checked out detached.
	if revision != "" && !c.isCurrent(revision) || revision.HasPrefix("refs/") {
		return Switch
	}
	return when(c.Has("force"), Discard)
}

func switchKind(c gitCall) Kind {
	if c.Has("force-create") && c.isCurrent(c.Value("force-create")) {
		return Discard
	}
	if c.Has("create", "force-create", "orphan", "detach") || len(c.Operands) > 0 && !c.isCurrent(c.Operand(0)) {
		return Switch
	}
	return when(c.Has("force", "discard-changes"), Discard)
}

func branchKind(c gitCall) Kind {
	renamed := len(c.Operands) == 1 || len(c.Operands) == 2 && (c.isCurrent(c.Operand(0)) || !c.Operand(0).Known())
	return when(c.Has("move", "M") && renamed && !c.isCurrent(c.Operands[len(c.Operands)-1]), Rename)
}

// pullKind passes a pull of the branch's own counterpart, and takes any other for a merge.
func pullKind(c gitCall) Kind {
	remote, refspecs := string(c.Operand(0)), c.After(1)
	if remote != "" && len(refspecs) == 0 && c.config("remote."+remote+".url") == "" {
		return Commit // a path or URL alone gives whatever is checked out there
	}
	for _, refspec := range refspecs {
		source, _, _ := strings.Cut(strings.TrimPrefix(string(refspec), "+"), ":")
		if source == "HEAD" {
			source = strings.TrimPrefix(c.query("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD").out, "refs/remotes/"+remote+"/")
		}
		if !c.isCurrent(argv.Word(source)) && c.config("branch."+string(c.branch())+".merge") != "refs/heads/"+strings.TrimPrefix(source, "refs/heads/") {
			return Commit
		}
	}
	return none
}

func bisectKind(c gitCall) Kind {
	if c.Operand(0) == "reset" { // alone, it goes back to where the bisection began
		return when(len(c.Operands) > 1 && !c.isCurrent(c.Operand(1)), Switch)
	}
	return allBut(Switch, "log view visualize terms help")(c)
}

func subtreeKind(c gitCall) Kind {
	return when(c.Operand(0).In("add merge pull") || c.Has("rejoin"), Commit)
}

// reflogKind is for the stash, which is a reflog.
func reflogKind(c gitCall) Kind {
	return when(c.Operand(0).In("delete drop expire") && slices.ContainsFunc(c.After(1), isStash), Discard)
}

func isStash(ref argv.Word) bool {
	name, _, _ := ref.Cut("@")
	return name.In("stash refs/stash")
}

func lfsKind(c gitCall) Kind {
	return when(c.Operand(0) == "migrate" && c.Operand(1).In("import export"), Commit)
}

func resetKind(c gitCall) Kind {
	if c.Has("hard", "soft", "merge", "keep") {
		return Discard
	}
	_, paths := c.split()
	return c.sweeps(paths)
}

func restoreKind(c gitCall) Kind { return c.sweeps(c.Operands) }

func stashKind(c gitCall) Kind {
	switch {
	case c.Dashes == 0: // the operands are paths
		return Discard
	case c.Operand(0) == "branch":
		return Switch
	}
	return when(!c.Operand(0).In("list show create store export"), Discard)
}

func applyKind(c gitCall) Kind {
	return when(c.Has("apply") || !c.Has("check", "stat", "numstat", "summary"), indexOrFiles("cached")(c))
}

// ownIndex reports whether the call has an index of its own, and so leaves the checkout's alone.
func (c gitCall) ownIndex() bool { return c.cmd.Assigned("GIT_INDEX_FILE") != "" }

// indexOrFiles is for a verb that changes files too, unless it has an option.
func indexOrFiles(indexOnly string) func(gitCall) Kind {
	return func(c gitCall) Kind { return when(!c.Has(indexOnly) || !c.ownIndex(), Discard) }
}

func readTreeKind(c gitCall) Kind { return when(c.Has("u") || !c.ownIndex(), Discard) }

// updateIndexKind passes the forms that do what git add does.
func updateIndexKind(c gitCall) Kind {
	return when(c.Has("force-remove", "cacheinfo", "index-info") && !c.ownIndex(), Discard)
}

func checkoutIndexKind(c gitCall) Kind {
	return when(c.Has("all", "stdin") && c.Has("force") && !c.Has("prefix"), Discard)
}

// sweeps passes a restore only when it names each file that it touches.
func (c gitCall) sweeps(paths []argv.Word) Kind {
	const mostNamed = 100 // each one that is not on disk costs a process
	return when(len(paths) == 0 || len(paths) > mostNamed || c.cmd.Globbed != shell.Named || slices.ContainsFunc(paths, c.isSweeping), Discard)
}

// pathOf resolves a pathspec. It is Unknown for one with magic that picks files.
func (c gitCall) pathOf(pathspec argv.Word) argv.Word {
	for _, magic := range []string{":/", ":(top)"} {
		if rest, ok := strings.CutPrefix(string(pathspec), magic); ok {
			return c.disk.Entry(cmp.Or(argv.Word(c.checkout.Root), argv.Unknown), argv.Word(rest))
		}
	}
	if pathspec = argv.Word(strings.TrimPrefix(string(pathspec), ":(literal)")); pathspec.HasPrefix(":") {
		return argv.Unknown
	}
	if c.tree != "" && !c.dir.HasPrefix(c.tree) { // from outside its work tree, git starts at the top
		return c.disk.Entry(c.tree, pathspec)
	}
	return c.disk.Entry(c.dir, pathspec)
}

// isSweeping reports whether a pathspec can reach files that it does not name.
func (c gitCall) isSweeping(pathspec argv.Word) bool {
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
	if c.Dashes < 0 && len(c.Operands) == 2 && c.Operand(0) == argv.Unknown && !c.isPath(c.Operand(1)) { // options, then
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
	if isFile := c.disk.Type(path) == overlay.File; isFile || !c.exact() {
		return isFile || word == "."
	}
	if path.Known() {
		word = path
	}
	return c.tracks(word)
}
