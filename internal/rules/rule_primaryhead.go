package rules

import (
	"ccx/internal/analysis/effects"
	"ccx/internal/rules/probe"
	"ccx/internal/sys/text"
)

// PrimaryHead keeps the primary on its branch.
const PrimaryHead ID = "primary-head"

func primaryHead(a Action) *Verdict {
	if !a.InPrimary {
		return nil
	}
	w := a.way()
	if a.Kind == effects.Rename {
		return w.toWorktree(a.refusalInPrimary("rename the branch that is checked out in"))
	}
	refusal := a.refusalInPrimary("change which branch is checked out in")
	if w.IsAstray("") && !w.HasWork() {
		refusal.Next = "An agent has moved it already, and the first command below puts it back. Then work in a worktree of your own."
		refusal.Commands = []text.Command{w.Command(a.Event.Cwd, "restore")}
	}
	return w.toWorktree(refusal)
}

func primaryHeadProbes() probes {
	return probes{probe.Shell(probe.Primary, "git switch -c ccx-probe").PassesIn(probe.Worktree).InAnyPrimary()}
}
