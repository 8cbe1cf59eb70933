package effects

import (
	"cmp"

	"ccx/internal/analysis/argv"
)

const pullOptions argv.Spec = "rebase|r? no-rebase ff ff-only no-ff squash autostash no-autostash cleanup= no-verify" + transport + strategy

// pullKind takes a pull of any branch but the checked-out one's own counterpart for a merge.
func pullKind(c gitCall) Kind { return when(c.pullsAnotherBranch(), Commit) }

// pullsOwnUpstream reports a pull of the primary's own counterpart, if it may do more than a fast-forward.
func pullsOwnUpstream(c gitCall) {
	if c.located && c.Clones.IsPrimary(c.checkout) && !c.pullsAnotherBranch() && c.pullMayMergeOrStash() {
		e := c.effect(Commit)
		e.OwnUpstream = true
		c.emit(e)
	}
}

// pullMayMergeOrStash is false also for a pull that git itself would turn down.
func (c gitCall) pullMayMergeOrStash() bool {
	rebases, chosen := c.pullRebases()
	fastForward := c.pullFastForward()
	section := argv.Word("merge")
	if rebases {
		section = "rebase"
	}
	if c.setting("pull.autostash") != "" {
		section = "pull"
	}
	switch {
	case c.wouldStash(section) || c.Has("squash"):
		return true
	case fastForward == "only" || fastForward == "" && !chosen: // with no choice made, git refuses branches that have diverged
		return false
	case !rebases && isFalse(cmp.Or(fastForward, c.setting("merge.ff"))):
		return true
	}
	// What the remote has is only known after the fetch, so any local commit may be merged or rebased.
	return c.hasLocalCommits() && (!rebases || c.isClean())
}

func (c gitCall) pullsAnotherBranch() bool {
	remote, refspecs := c.Operand(0), c.After(1)
	if remote != "" && len(refspecs) == 0 && c.config("remote."+remote+".url") == "" {
		return true // a path or URL alone gives whatever is checked out there
	}
	for _, refspec := range refspecs {
		source, _, _ := refspec.TrimPrefix("+").Cut(":")
		if source == "HEAD" {
			tracking := remotePrefix + remote + "/"
			source = c.pointsTo(tracking + "HEAD").TrimPrefix(tracking)
		}
		if !c.isCurrent(source) && c.config("branch."+c.branch()+".merge") != branchPrefix+source.TrimPrefix(branchPrefix) {
			return true
		}
	}
	return false
}

// pullRebases reports whether a pull rebases, and whether anything has chosen between that and a merge.
func (c gitCall) pullRebases() (rebases, chosen bool) {
	switch {
	case c.Has("no-rebase"):
		return false, true
	case c.Has("rebase"):
		return !isFalse(c.Value("rebase")), true
	}
	value := cmp.Or(c.setting("branch."+c.branch()+".rebase"), c.setting("pull.rebase"))
	return value != "" && !isFalse(value), value != ""
}

// pullFastForward is the value of pull.ff that a pull goes by, or "".
func (c gitCall) pullFastForward() argv.Word {
	switch {
	case c.Has("ff-only"):
		return "only"
	case c.Has("no-ff"):
		return "false"
	case c.Has("ff"):
		return "true"
	case c.Has("rebase", "no-rebase") && c.setting("pull.ff") == "only": // the command line wins
		return "true"
	}
	return c.setting("pull.ff")
}

// hasLocalCommits reports whether the branch has commits that the one it pulls did not have when it was last fetched.
func (c gitCall) hasLocalCommits() bool {
	pulled := c.upstream()
	if named := remotePrefix + c.Operand(0) + "/" + c.branch(); len(c.Operands) > 1 && c.resolves(named) {
		pulled = named
	}
	if pulled == "" && len(c.Operands) > 1 {
		c.unchecked("whether the pull is a fast-forward is only known once it has fetched")
	}
	return pulled != "" && !c.query("merge-base", "--is-ancestor", "HEAD", string(pulled)).yes
}
