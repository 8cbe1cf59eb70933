package rules

import (
	"fmt"
	"slices"

	"ccx/internal/sys/disk"
)

const inWorktree = "Do it in a worktree of your own."

// refusalInPrimary starts the refusal of an action that lands in the primary. A rule ends it with the advice that fits.
func (a Action) refusalInPrimary(would string) *Verdict {
	why := fmt.Sprintf("%s would %s %s, the primary checkout that other sessions share.", a.By, would, a.Clone.Name())
	if dead := a.deadWorktree(a.Path); dead != "" {
		why = fmt.Sprintf("%s is a dead worktree folder: it has no .git, so it is part of the primary. "+
			"Copy out what you need; deleting it passes. As it is, %s", dead, why)
	}
	return &Verdict{Why: why, Next: inWorktree}
}

// deadWorktree returns the dead worktree folder that holds a path of the primary, or "".
func (a Action) deadWorktree(path string) string {
	return a.Clone.DeadWorktree(path, a.remembered.get(a.Clone.CommonDir, func() []string {
		roots := slices.Clone(a.worktreesOf(a.Clone))
		claims, _ := a.ownClone().Claims().List() // one that cannot be read remembers nothing
		for _, claim := range claims {
			roots = append(roots, disk.Resolve(claim.Worktree))
		}
		return roots
	}))
}

// way is the session's way to a worktree in the effect's clone.
func (a Action) way() way { return a.Session.way(a.ownClone()) }
