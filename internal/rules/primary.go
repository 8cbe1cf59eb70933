package rules

import (
	"fmt"

	"ccx/internal/disk"
	"ccx/internal/effects"
)

func primaryWrite(a Action) *Refusal {
	if a.Kind != effects.Write || !a.InPrimary {
		return nil
	}
	// git's own files are in no work tree, so no pattern excuses them.
	if rel, ok := disk.Within(a.Checkout.Root, a.Path); ok && !a.DeadWorktree() && (a.Policy().AllowsWrite(rel) || a.Ignored()) {
		return nil
	}
	return a.inPrimary("change " + a.Path + " in")
}

func primaryHead(a Action) *Refusal {
	return a.refuseInPrimary(effects.Switch, "change which branch is checked out in")
}

func primaryCommit(a Action) *Refusal {
	return a.refuseInPrimary(effects.Commit, "change the history of the branch in")
}

func primaryDiscard(a Action) *Refusal {
	return a.refuseInPrimary(effects.Discard, "change files, staged work or stashes in")
}

func (a Action) refuseInPrimary(kind effects.Kind, would string) *Refusal {
	if a.Kind != kind || !a.InPrimary {
		return nil
	}
	return a.inPrimary(would)
}

func (a Action) inPrimary(would string) *Refusal {
	why := fmt.Sprintf("%s would %s %s, the primary checkout that other sessions share.", a.By, would, a.Clone.Name())
	if a.DeadWorktree() {
		why += " The folder looks like a worktree, but it has no .git, so it is part of the primary."
	}
	return &Refusal{Why: why, Next: "Do it in a worktree of your own. This makes one:", Worktree: true}
}
