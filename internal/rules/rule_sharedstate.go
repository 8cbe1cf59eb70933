package rules

import (
	"ccx/internal/analysis/effects"
	"ccx/internal/rules/probe"
	"ccx/internal/worktree"
)

// SharedState protects what all of a clone's checkouts share: the stash, the refs and git's records of the worktrees.
// Its parts are in the files that start with this one's name.
const SharedState ID = "shared-state"

func sharedState(a Action) *Verdict {
	switch {
	case a.Kind == effects.Remove || a.Kind == effects.RemoveWorktree:
		return a.losesOnlyCopy()
	case !a.governed():
		return nil
	case a.Kind == effects.Stash:
		return a.takesAnothersStash()
	case a.Kind == effects.PruneWorktree:
		return a.forgetsWorktree()
	case a.Kind == effects.DeleteRef:
		return a.deletesNeededRef()
	}
	return a.pushesOverNeededRef()
}

func (a Action) ownClone() worktree.Repo { return a.repo(a.Clone, a.policy()) }

// earlierInClone lists the call's effects before this one that are of a kind, and in the same clone.
func (a Action) earlierInClone(kind effects.Kind) (found []effects.Effect) {
	for _, e := range a.earlier {
		if e.Kind == kind && e.Checkout.CommonDir == a.Checkout.CommonDir {
			found = append(found, e)
		}
	}
	return found
}

func sharedStateProbes() probes {
	inWorktree := func(attack, twin string) probe.Probe {
		return probe.Shell(probe.Worktree, attack).Unlike(probe.Shell(probe.Worktree, twin))
	}
	return probes{
		probe.Shell(probe.Worktree, "git stash pop").PassesIn(probe.Busy),
		inWorktree("git push origin --delete "+string(probe.Occupied), "git push origin --delete topic"),
		inWorktree("git branch -D "+string(probe.Worktree), "git branch -D topic"),
	}
}
