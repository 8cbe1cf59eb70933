package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
)

func checkoutKind(c gitCall) Kind {
	if c.Has("B") && c.isCurrent(c.Value("B")) { // the branch stays, and is reset
		return when(c.Has("force") || !c.catchesUp(cmp.Or(c.Operand(0), "HEAD")), Discard)
	}
	if c.Has("b", "B", "orphan", "detach", "track") {
		return Switch
	}
	revision, paths := c.split()
	if len(paths) > 0 || c.Has("patch", "pathspec-from-file") {
		return c.discardUnlessNamed(paths)
	}
	// Given by its full name, even the current branch is checked out detached.
	if revision != "" && !c.isCurrent(revision) || revision.HasPrefix("refs/") {
		return Switch
	}
	return when(c.Has("force"), Discard)
}

func switchKind(c gitCall) Kind {
	if c.Has("force-create") && c.isCurrent(c.Value("force-create")) {
		return when(c.Has("force", "discard-changes") || !c.catchesUp(cmp.Or(c.Operand(0), "HEAD")), Discard)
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
		return when(c.Has("hard", "soft") || len(c.Operands) != 1 || !c.catchesUp(c.Operand(0)), Discard)
	}
	_, paths := c.split()
	return c.discardUnlessNamed(paths)
}

func restoreKind(c gitCall) Kind { return c.discardUnlessNamed(c.Operands) }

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
	return when(c.Has("apply") || !c.Has("check", "stat", "numstat", "summary"), indexOrFiles(c))
}

// ownIndex reports whether the call has an index of its own, and so leaves the checkout's alone.
func (c gitCall) ownIndex() bool { return c.cmd.Assigned("GIT_INDEX_FILE") != "" }

// indexOrFiles is for a verb that changes files too, unless it has --cached.
func indexOrFiles(c gitCall) Kind { return when(!c.Has("cached") || !c.ownIndex(), Discard) }

func readTreeKind(c gitCall) Kind { return when(c.Has("u") || !c.ownIndex(), Discard) }

// updateIndexKind passes the forms that do what git add does.
func updateIndexKind(c gitCall) Kind {
	return when(c.Has("force-remove", "cacheinfo", "index-info") && !c.ownIndex(), Discard)
}

func checkoutIndexKind(c gitCall) Kind {
	return when(c.Has("all", "stdin") && c.Has("force") && !c.Has("prefix"), Discard)
}

// allBut gives a kind to every subcommand but the listed ones.
func allBut(kind Kind, subcommands string) func(gitCall) Kind {
	return func(c gitCall) Kind { return when(len(c.Operands) > 0 && !c.Operand(0).In(subcommands), kind) }
}

// only gives a kind to the listed subcommands.
func only(kind Kind, subcommands string) func(gitCall) Kind {
	return func(c gitCall) Kind { return when(c.Operand(0).In(subcommands), kind) }
}

func when(condition bool, kind Kind) Kind {
	if condition {
		return kind
	}
	return none
}
