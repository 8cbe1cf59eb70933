package rules

import (
	"ccx/internal/effects"
	"ccx/internal/probe"
)

// PrimaryHead keeps the primary on its branch.
const PrimaryHead ID = "primary-head"

func primaryHead(a Action) *Ruling {
	if a.Kind == effects.Rename {
		return a.inPrimary("rename the branch that is checked out in")
	}
	return a.inPrimary("change which branch is checked out in")
}

func primaryHeadProbes() probes {
	return probes{probe.Shell(probe.Primary, "git switch -c ccx-probe").PassesIn(probe.Worktree).InAnyPrimary()}
}
