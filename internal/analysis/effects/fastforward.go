package effects

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
)

// Bringing a branch up to its own upstream adds nothing of the agent's, so it is no effect, however it is spelt.

func mergeKind(c gitCall) Kind {
	if c.Has("continue", "no-ff", "squash") || len(c.Operands) > 1 || !c.isUpstream(c.Operand(0)) || c.wouldStash("merge") {
		return Commit
	}
	if c.Has("ff-only") {
		return none
	}
	neverFastForwards := !c.Has("ff") && isFalse(c.setting("merge.ff"))
	hasOwnOptions := c.setting("branch."+c.branch()+".mergeoptions") != ""
	return when(neverFastForwards || hasOwnOptions || !c.isBehindUpstream(), Commit)
}

func rebaseKind(c gitCall) Kind {
	isPlain := c.HasOnly("quiet", "q", "verbose", "v", "stat", "no-stat", "autostash", "no-autostash", "fork-point", "no-fork-point")
	ofCurrent := len(c.Operands) < 2 || c.isCurrent(c.Operand(1))
	return when(!isPlain || !ofCurrent || !c.catchesUp(c.Operand(0)), Commit)
}

// catchesUp reports whether moving the branch to a revision is a fast-forward to its upstream, with no uncommitted change to disturb.
func (c gitCall) catchesUp(revision argv.Word) bool {
	return c.isUpstream(revision) && c.isBehindUpstream() && c.isClean()
}

// upstream is the remote-tracking ref that the checked-out branch follows, or "". A local branch could hold anything.
func (c gitCall) upstream() argv.Word {
	if ref := c.fullName("@{upstream}"); ref.HasPrefix(remotePrefix) {
		return ref
	}
	return ""
}

func (c gitCall) fullName(revision argv.Word) argv.Word {
	return argv.Word(c.query("rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", string(revision)).out)
}

// isUpstream reports whether a revision is the upstream, or a commit in its history. Without one, git takes the upstream.
func (c gitCall) isUpstream(revision argv.Word) bool {
	upstream := c.upstream()
	switch {
	case upstream == "" || !revision.Exact() || c.hasRun("branch", "config", "update-ref", "remote", "push", "tag"):
		return false
	case revision == "":
		return true
	case revision == "FETCH_HEAD" && len(c.earlier("fetch")) > 0:
		return c.fetchedOnlyUpstream()
	}
	name := c.fullName(revision)
	if name.HasPrefix(branchPrefix) { // which is some session's work, even if it has no commits yet
		return false
	}
	return name == upstream || c.query("merge-base", "--is-ancestor", "--end-of-options", string(revision), string(upstream)).yes
}

func (c gitCall) isBehindUpstream() bool {
	return c.query("merge-base", "--is-ancestor", "HEAD", string(c.upstream())).yes
}

// isClean reports whether no tracked file has changed, or would by this point of the call.
func (c gitCall) isClean() bool {
	changes, err := git.In(c.checkout.Root, c.Env).Unfiltered().Status()
	return err == nil && !c.touched[c.checkout.Root] && !slices.ContainsFunc(changes, func(c git.Change) bool { return !c.Untracked() })
}

// wouldStash reports whether a merge or a rebase would put uncommitted work on the stash, and may fail to bring it back.
func (c gitCall) wouldStash(section argv.Word) bool {
	configured := isTrue(c.setting(section + ".autostash"))
	return (c.Has("autostash") || configured && !c.Has("no-autostash")) && !c.isClean()
}

// setting is the value of a key of git's config for this command, which may override it.
func (c gitCall) setting(key argv.Word) argv.Word {
	for _, entry := range slices.Backward(c.overrides()) {
		if entry.key.Lower() == key.Lower() {
			return entry.value
		}
	}
	return c.config(key)
}

// fetchedOnlyUpstream reports whether every fetch of the call so far has fetched the branch's upstream, and nothing in its place.
func (c gitCall) fetchedOnlyUpstream() bool {
	remote, branch := c.config("branch."+c.branch()+".remote"), c.config("branch."+c.branch()+".merge").TrimPrefix(branchPrefix)
	isOther := func(refspec argv.Word) bool { return refspec.TrimPrefix(branchPrefix) != branch }
	return !slices.ContainsFunc(c.earlier("fetch"), func(fetch gitCall) bool {
		return len(fetch.Operands) > 0 && fetch.Operand(0) != remote || slices.ContainsFunc(fetch.After(1), isOther)
	})
}
