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
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !inWorkTree {
		return &Refusal{
			Why:  fmt.Sprintf("%s would change %s, one of git's own files, which all sessions share.", a.By, a.Path),
			Next: "Use the git command for it, or ask the user.",
		}
	}
	if !a.DeadWorktree() && (a.Policy().AllowsWrite(rel) || a.Ignored()) {
		return nil
	}
	return a.inPrimary("change " + a.Path + " in")
}

func primaryHead(a Action) *Refusal {
	return a.refuseInPrimary(effects.Switch, "change which branch is checked out in")
}

func primaryCommit(a Action) *Refusal {
	refusal := a.refuseInPrimary(effects.Commit, "change the history of the branch in")
	if refusal != nil && (a.By == "git merge" || a.By == "git rebase") {
		refusal.Why += " (A plain git pull, to bring it up to date, passes.)"
	}
	return refusal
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
	next := "Do it in a worktree of your own. This makes one:"
	if own := a.OwnWorktree(); own != "" {
		next = "Do it in your worktree, " + own + ". If you need another, this makes one:"
	}
	return &Refusal{Why: why, Next: next, Worktree: true}
}
