package effects

import "ccx/internal/analysis/argv"

// The branches of a clone are shared, so a command in any worktree can move the primary's.

// movesRef reports an effect in the checkout whose HEAD or branch a ref is. That may be this checkout, the primary or another worktree.
func (c gitCall) movesRef(kind Kind, ref argv.Word) {
	primary, linked := c.primary()
	ref, ofPrimary := ref.CutPrefix("main-worktree/")
	switch {
	case linked && (ofPrimary || !isHead(ref)) && primary.isCurrent(ref):
		primary.act(kind, refsOnly)
	case c.isCurrent(ref) || !ref.Known() && !ref.HasPrefix("refs/"):
		c.act(kind, refsOnly)
	default:
		c.movesPeer(kind, ref)
	}
}

// movesPeer reports an effect in another worktree that has a branch checked out, and a session in it.
func (c gitCall) movesPeer(kind Kind, branch argv.Word) {
	clone, governed := c.Clones.Governing(c.checkout)
	if !governed || c.Shared == nil || branch == "" || !c.sim.Budget.Spend(listingCost) {
		return
	}
	for _, other := range clone.Linked() {
		if other.GitDir != c.checkout.GitDir && other.Branch() == string(branch.TrimPrefix(branchPrefix)) && c.Shared(other) {
			c.emit(Effect{Kind: kind, By: c.by, Options: c.Given(), Path: other.Root, Checkout: other})
		}
	}
}

// movesPrimary is movesRef for a verb that reports its effect on its own checkout already.
func (c gitCall) movesPrimary(kind Kind, branch argv.Word) {
	if primary, linked := c.primary(); linked && branch != "" && !isHead(branch) && primary.isCurrent(branch) {
		primary.act(kind, refsOnly)
	} else {
		c.movesPeer(kind, branch)
	}
}

// resetsBranch is for checkout -B, which before git 2.44 resets a branch that another worktree has checked out.
func resetsBranch(option string) func(gitCall) {
	return func(c gitCall) { c.movesPrimary(Discard, c.Value(option)) }
}

func branchAlso(c gitCall) {
	deletesBranches(c)
	if c.Has("move", "M") && len(c.Operands) == 2 {
		c.movesPrimary(Rename, c.Operand(0))
	}
}

func symbolicRef(c gitCall) {
	name := c.Operand(0)
	if !name.HasSuffix("HEAD") {
		return
	}
	if c.Has("delete") || len(c.Operands) > 1 && (name != "HEAD" || !c.isCurrent(c.Operand(1))) {
		c.movesRef(Switch, name)
	}
}

func (c gitCall) updates(ref argv.Word, deletes bool) {
	head := isHead(ref) || ref == "main-worktree/HEAD"
	switch {
	case isStash(ref):
		c.act(Discard, refsOnly)
	case head && c.Has("no-deref"):
		c.movesRef(Switch, ref)
	case head || ref.HasPrefix(branchPrefix) || !ref.Known():
		c.movesRef(Discard, ref)
	}
	if deletes && !head && !ref.HasPrefix(remotePrefix) {
		c.deletesRef(ref)
	}
}

func updateRef(c gitCall) {
	if !c.Has("stdin") {
		c.updates(c.Operand(0), c.Has("delete"))
		return
	}
	for _, line := range c.cmd.Stdin.Read().Split("\n\x00") {
		fields := argv.Args{Operands: line.Split(" ")}
		action, ref := fields.Operand(0), fields.Operand(1)
		switch {
		case !action.Known():
			c.uncheckedInPrimary("the refs that git update-ref changes are only known when the command runs")
		case action.In("update create delete"):
			c.updates(ref, action == "delete")
		case action.HasPrefix("symref-") && action != "symref-verify":
			c.movesRef(Switch, ref)
		}
	}
}

func refs(c gitCall) {
	if c.Operand(0).In("update delete rename") {
		c.updates(c.Operand(1), c.Operand(0) == "delete")
	}
}

// fetchesIntoBranch is for the option that lifts git's own refusal to fetch into a checked-out branch.
func fetchesIntoBranch(c gitCall) {
	for _, refspec := range c.After(1) {
		if _, target, ok := refspec.Cut(":"); ok && c.Has("update-head-ok") {
			c.movesRef(Discard, target)
		}
	}
}

func replay(c gitCall) {
	if c.Value("ref-action") == "print" {
		return
	}
	branches := c.Values("advance")
	for _, revisions := range c.Operands {
		if _, tip, ok := revisions.Cut(".."); ok && !c.Has("advance") {
			branches = append(branches, tip)
		}
	}
	for _, branch := range branches {
		c.movesRef(Commit, branch)
	}
}
