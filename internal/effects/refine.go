package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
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
		return c.restoreKind(paths)
	}
	// Given by its full name, even the current branch is checked out detached.
	if revision != "" && !c.isCurrent(revision) || strings.HasPrefix(string(revision), "refs/") {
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
	return when(c.Has("move", "M") && (len(c.Operands) == 1 || c.isCurrent(c.Operand(0)) || !c.Operand(0).Known()), Switch)
}

func symbolicRefKind(c gitCall) Kind {
	return when(c.Operand(0) == "HEAD" && (len(c.Operands) > 1 || c.Has("delete")), Switch)
}

func updateRefKind(c gitCall) Kind { return when(c.isCurrent(c.Operand(0)), Discard) }

// pullKind passes a pull of the branch's own counterpart, and takes any other for a merge.
func pullKind(c gitCall) Kind {
	remote, refspecs := string(c.Operand(0)), c.Operands[min(1, len(c.Operands)):]
	if remote != "" && len(refspecs) == 0 && (!c.known || c.git.Config("remote."+remote+".url") == "") {
		return Commit // a path or URL alone gives whatever is checked out there
	}
	for _, refspec := range refspecs {
		source, _, _ := strings.Cut(strings.TrimPrefix(string(refspec), "+"), ":")
		if source == "HEAD" && c.known {
			head, _, _ := c.git.Query("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD")
			source = strings.TrimPrefix(head, "refs/remotes/"+remote+"/")
		}
		if !c.isCurrent(shell.Word(source)) && !c.isUpstream(source) {
			return Commit
		}
	}
	return none
}

func resetKind(c gitCall) Kind {
	if c.Has("hard", "soft", "merge", "keep") {
		return Discard
	}
	_, paths := c.split()
	return c.restoreKind(paths)
}

func stashKind(c gitCall) Kind {
	if c.Dashes == 0 { // the operands are paths
		return Discard
	}
	return cmp.Or(when(c.Operand(0) == "branch", Switch), bySubcommand(Discard, "list", "show", "create", "store", "export")(c))
}

func applyKind(c gitCall) Kind {
	return when(c.Has("apply") || !c.Has("check", "stat", "numstat", "summary"), Discard)
}

func checkoutIndexKind(c gitCall) Kind { return when(c.Has("all") && c.Has("force"), Discard) }

// restoreKind passes a restore only when it names each file that it touches.
func (c gitCall) restoreKind(paths []shell.Word) Kind {
	const mostNamed = 100 // each one that is not on disk costs a process
	return when(len(paths) == 0 || len(paths) > mostNamed || slices.ContainsFunc(paths, c.isSweeping), Discard)
}

// isSweeping reports whether a pathspec can reach files that it does not name.
func (c gitCall) isSweeping(pathspec shell.Word) bool {
	dir := c.dir
	for _, magic := range []string{":/", ":(top)"} {
		if rest, ok := strings.CutPrefix(string(pathspec), magic); ok {
			pathspec, dir = shell.Word(rest), shell.Word(c.checkout.Root)
		}
	}
	path := pathspec.From(dir)
	switch {
	case !pathspec.Known() || pathspec == "" || pathspec[0] == ':' || filepath.Base(string(pathspec)) == ".":
		return true
	case path.Known() && disk.Exists(string(path)):
		return disk.IsDir(string(path))
	}
	return strings.ContainsAny(string(pathspec), "*?") || strings.HasSuffix(string(pathspec), "/") || c.known && c.tracks(path+"/")
}

// split tells the revision from the paths in "[REVISION] [--] [PATH...]", as git does.
func (c gitCall) split() (revision shell.Word, paths []shell.Word) {
	if len(c.Operands) == 0 || c.Dashes == 0 || c.Dashes < 0 && c.isPath(c.Operand(0)) {
		return "", c.Operands
	}
	return c.Operand(0), c.Operands[1:]
}

// isPath reports whether git would read a word as a pathspec. A word that is
// neither path nor revision is a branch: a remote's, or one that the script makes.
func (c gitCall) isPath(word shell.Word) bool {
	if !c.known || !word.Known() || word == "" || word == "-" || c.git.Resolves(string(word)) {
		return false
	}
	if path := word.From(c.dir); word[0] != ':' && path.Known() {
		word = path
	}
	return c.tracks(word)
}

func (c gitCall) tracks(pathspec shell.Word) bool {
	_, tracked, _ := c.git.Query("ls-files", "--error-unmatch", "--with-tree=HEAD", "--", string(pathspec))
	return tracked
}

// isCurrent reports whether a word names what is already checked out.
func (c gitCall) isCurrent(word shell.Word) bool {
	if word == "HEAD" || word == "@" {
		return true
	}
	name := strings.TrimPrefix(string(word), "refs/heads/")
	return c.known && name != "" && name == c.git.Branch()
}

func (c gitCall) isUpstream(name string) bool {
	return c.known && c.git.Config("branch."+c.git.Branch()+".merge") == "refs/heads/"+strings.TrimPrefix(name, "refs/heads/")
}
