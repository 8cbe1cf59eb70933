package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
	"ccx/internal/git"
)

// What the call's earlier git commands have done to a clone's branches and config, which the real git cannot know yet.

// remember adds a command to the call's, once it has reported the effects from a position on.
func (c gitCall) remember(reported int) {
	c.order = len(c.commands) + 1
	for _, e := range c.Effects[reported:] {
		c.kinds = append(c.kinds, e.Kind)
	}
	c.commands = append(c.commands, c)
}

// earlier lists the call's commands before this one, in the same clone, that have one of some verbs.
func (c gitCall) earlier(verbs string) (calls []gitCall) {
	if !c.sim.Budget.Spend(len(c.commands)) {
		return nil
	}
	for _, call := range c.commands {
		if call.order == c.order {
			break
		}
		if call.verb.In(verbs) && call.checkout.CommonDir == c.checkout.CommonDir {
			calls = append(calls, call)
		}
	}
	return calls
}

// newBranch returns the branch that a command creates or resets, and the revision that it starts from.
func (c gitCall) newBranch() (name, start argv.Word) {
	switch {
	case c.verb.In("checkout switch"):
		name = cmp.Or(c.Value("b"), c.Value("B"), c.Value("create"), c.Value("force-create"), c.Value("orphan"))
		if name == "" && c.Has("track", "t") {
			_, name, _ = c.Operand(0).Cut("/")
		}
		return name, c.Operand(0)
	case c.verb == "worktree" && c.Operand(0) == "add":
		return cmp.Or(c.Value("b"), c.Value("B")), c.Operand(2)
	case c.verb == "branch" && c.HasOnly("force", "track", "t", "no-track", "quiet", "q"):
		return c.Operand(0), c.Operand(1)
	}
	return "", ""
}

// switchers are the verbs that can change which branch a checkout is on.
const switchers = "checkout switch branch worktree rebase symbolic-ref stash bisect gh"

// head is the branch that would be checked out by this point of the call. It is "" for a detached HEAD.
func (c gitCall) head(refs git.Refs) argv.Word {
	head, created := c.branchBeforeCall(), map[argv.Word]bool{}
	for _, call := range c.earlier(switchers) {
		name, _ := call.newBranch()
		created[name] = true
		isBranch := func(name argv.Word) bool { return created[name] || namesBranch(refs, name) }
		switch {
		case call.verb == "worktree":
			if call.Operand(0) == "add" && string(call.resolve(call.Operand(1))) == c.checkout.Root {
				head = cmp.Or(name, call.branchOrDetached(cmp.Or(call.Operand(2), call.Operand(1).Base()), isBranch), head)
			}
		case call.checkout.GitDir == c.checkout.GitDir:
			head = call.headAfter(head, isBranch)
		}
	}
	return head
}

func (c gitCall) branchBeforeCall() argv.Word {
	if _, added := c.added[c.checkout.Root]; added {
		return argv.Unknown
	}
	return argv.Word(cmp.Or(c.checkout.Branch(), c.askHere("branch", "--show-current").out))
}

// namesBranch reports whether git checkout would take a name for a branch: a local one, or a remote's of which it makes a copy.
func namesBranch(refs git.Refs, name argv.Word) bool {
	for ref := range refs {
		_, onRemote, _ := argv.Word(ref).TrimPrefix(remotePrefix).Cut("/")
		if argv.Word(ref) == branchPrefix+name || argv.Word(ref).HasPrefix(remotePrefix) && onRemote == name {
			return true
		}
	}
	return false
}

// headAfter is the branch that is checked out once a command has run.
func (c gitCall) headAfter(before argv.Word, isBranch func(argv.Word) bool) argv.Word {
	created, _ := c.newBranch()
	target := c.Operand(0)
	switch {
	case c.verb == "branch" && c.Has("move", "M") && (len(c.Operands) == 1 || target == before):
		return c.Operands[len(c.Operands)-1]
	case !slices.Contains(c.kinds, Switch) && !c.verb.In("checkout switch"):
		return before
	case !c.verb.In("checkout switch") || target == "-" || target.HasPrefix("@{") || !target.Exact():
		return argv.Unknown
	case created != "":
		return created
	case c.Has("detach"):
		return ""
	case target == "" || isHead(target) || c.Dashes == 0 || len(c.Operands) > 1:
		return before
	case isBranch(target):
		return target
	case c.askHere("rev-parse", "--quiet", "--verify", "--end-of-options", string(target)).yes:
		return ""
	case c.verb == "checkout" && c.isPath(target):
		return before
	}
	return target // which a fetch may bring
}

// branchOrDetached is the branch of a new worktree that is made from a name, or "" if it may have none.
func (c gitCall) branchOrDetached(name argv.Word, isBranch func(argv.Word) bool) argv.Word {
	if !c.Has("detach") && (isBranch(name) || c.Operand(2) == "") {
		return name
	}
	return ""
}

// hasMoved reports whether the call would have moved a branch by this point. "" stands for this checkout's detached HEAD.
func (c gitCall) hasMoved(branch argv.Word, refs git.Refs) flow.Truth {
	names := func(word argv.Word) bool { return branch != "" && word.TrimPrefix(branchPrefix) == branch }
	isTarget := func(refspec argv.Word) bool {
		_, target, _ := refspec.Cut(":")
		return names(target)
	}
	for _, call := range c.earlier("commit merge rebase cherry-pick revert am reset checkout switch branch worktree update-ref fetch") {
		name, _ := call.newBranch()
		commits := slices.Contains(call.kinds, Commit) || call.verb == "reset" && call.Operand(0) != "" && !isHead(call.Operand(0))
		switch {
		case names(name), call.verb == "update-ref" && names(call.Operand(0)),
			call.verb == "fetch" && slices.ContainsFunc(call.Operands, isTarget):
			return flow.True
		case commits && call.head(refs) == branch, branch == "" && slices.Contains(call.kinds, Switch):
			return flow.True
		}
	}
	if c.ranUnseen() {
		return flow.Maybe
	}
	return flow.False
}

// ranUnseen reports whether the call has run something that may move refs in ways that are not followed.
func (c gitCall) ranUnseen() bool {
	return len(c.earlier("gh ccx")) > 0 || slices.ContainsFunc(c.Effects, func(e Effect) bool { return e.Kind == Launch })
}

// config is git's config as one command would see it. Later entries win.
type config []configEntry

func (entries config) all(key argv.Word) (values []argv.Word) {
	for _, entry := range entries {
		if entry.key == key.Lower() {
			values = append(values, entry.value)
		}
	}
	return values
}

func (entries config) get(key argv.Word) argv.Word {
	if values := entries.all(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func isTrue(value argv.Word) bool  { return value.Lower().In("true yes on 1") }
func isFalse(value argv.Word) bool { return value.Lower().In("false no off 0") }

// remoteConfig returns the config that concerns remotes, with what the call has set so far and what the command overrides.
func (c gitCall) remoteConfig(refs git.Refs) (entries config) {
	add := func(key, value argv.Word) { entries = append(entries, configEntry{key.Lower(), value}) }
	for _, entry := range c.askHere("config", "-z", "--get-regexp", `^(remote|branch|push)\.`).entries() {
		add(entry.key, entry.value)
	}
	for _, call := range c.earlier("config checkout switch branch worktree") {
		branch, upstream := call.newBranch()
		if call.Has("set-upstream-to") {
			branch, upstream = cmp.Or(call.Operand(0), call.head(refs)), call.Value("set-upstream-to")
		}
		remote, name, _ := upstream.TrimPrefix(remotePrefix).Cut("/")
		switch operands := without(call.Operands, func(word argv.Word) bool { return word == "set" }); {
		case call.verb == "config" && len(operands) == 2:
			add(operands[0], operands[1])
		case branch != "" && !call.Has("no-track") && entries.get("remote."+remote+".url") != "":
			add("branch."+branch+".remote", remote)
			add("branch."+branch+".merge", branchPrefix+name)
		}
	}
	return append(entries, c.overrides()...)
}
