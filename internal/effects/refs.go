package effects

import (
	"strings"

	"ccx/internal/argv"
)

// The branches of a clone are shared, so a command in any worktree can move the primary's.

// movesRef reports an effect in the checkout whose HEAD or branch a ref is, be it this one or the primary.
func (c gitCall) movesRef(kind Kind, ref argv.Word) {
	primary, linked := c.primary()
	name, ofPrimary := strings.CutPrefix(string(ref), "main-worktree/")
	switch ref = argv.Word(name); {
	case linked && (ofPrimary || !ref.In("HEAD @")) && primary.isCurrent(ref):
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
	if !governed || c.Shared == nil || branch == "" || !c.tracer.Budget.Spend(20) {
		return
	}
	for _, other := range clone.Linked() {
		if other.GitDir != c.checkout.GitDir && other.Branch() == strings.TrimPrefix(string(branch), "refs/heads/") && c.Shared(other) {
			c.emit(Effect{Kind: kind, By: c.by, Options: c.Given(), Path: other.Root, Checkout: other})
		}
	}
}

// movesPrimary is movesRef for a verb that reports its effect on its own checkout already.
func (c gitCall) movesPrimary(kind Kind, branch argv.Word) {
	if primary, linked := c.primary(); linked && branch != "" && !branch.In("HEAD @") && primary.isCurrent(branch) {
		primary.act(kind, refsOnly)
	} else {
		c.movesPeer(kind, branch)
	}
}

// resetsBranch is for checkout -B, which before git 2.44 resets a branch that another worktree has checked out.
func resetsBranch(option string) func(gitCall) {
	return func(c gitCall) { c.movesPrimary(Discard, c.Value(option)) }
}

func renamesPrimary(c gitCall) {
	if c.Has("move", "M") && len(c.Operands) == 2 {
		c.movesPrimary(Rename, c.Operand(0))
	}
}

func symbolicRef(c gitCall) {
	if name := c.Operand(0); name.HasSuffix("HEAD") && (c.Has("delete") || len(c.Operands) > 1 && (name != "HEAD" || !c.isCurrent(c.Operand(1)))) {
		c.movesRef(Switch, name)
	}
}

func (c gitCall) updates(ref argv.Word) {
	switch isHead := ref.In("HEAD @ main-worktree/HEAD"); {
	case isStash(ref):
		c.act(Discard, refsOnly)
	case isHead && c.Has("no-deref"):
		c.movesRef(Switch, ref)
	case isHead || ref.HasPrefix("refs/heads/") || !ref.Known():
		c.movesRef(Discard, ref)
	}
}

func updateRef(c gitCall) {
	if !c.Has("stdin") {
		c.updates(c.Operand(0))
		return
	}
	for _, line := range c.cmd.Stdin.Read().Split("\n\x00") {
		switch fields := append(line.Split(" "), "", ""); {
		case !fields[0].Known():
			c.doubtInPrimary("the refs that git update-ref changes are only known when the command runs")
		case fields[0].In("update create delete"):
			c.updates(fields[1])
		case fields[0].HasPrefix("symref-") && fields[0] != "symref-verify":
			c.movesRef(Switch, fields[1])
		}
	}
}

func refs(c gitCall) {
	if c.Operand(0).In("update delete rename") {
		c.updates(c.Operand(1))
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

// rebaseAlso is for the branch that a rebase switches to first, and for the commands that it runs.
func rebaseAlso(c gitCall) {
	if branch := c.Operand(1); branch != "" && !c.isCurrent(branch) {
		c.act(Switch, refsAndFiles)
	}
	for _, script := range c.Values("exec") {
		c.run(script)
	}
}

func bisectRun(c gitCall) {
	if c.Operand(0) == "run" {
		c.run(`"$@"`, c.Operands...)
	}
}

func forEachRepo(c gitCall) {
	if c.dir, c.cmd.Dir = argv.Unknown, argv.Unknown; len(c.Operands) > 0 && c.Operand(0) != "for-each-repo" {
		c.git(c.cmd, c.Operands, nil)
	}
}
