package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/effects"
)

var fileVerbs = map[effects.Kind]string{effects.Write: "change", effects.Move: "move", effects.Remove: "delete"}

// changesFile is both primary-write and shell-write, which differ in their tools alone.
func changesFile(a Action) *Refusal {
	if !a.InPrimary || a.Missing {
		return nil
	}
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !inWorkTree {
		return &Refusal{
			Why:  fmt.Sprintf("%s would %s %s, one of git's own files, which all sessions share.", a.By, fileVerbs[a.Kind], a.Shown()),
			Next: "Use git's own command if there is one. If not, ask the user: another session may be using the file.",
		}
	}
	shared := func(rel string) bool {
		return !a.Policy().AllowsWrite(rel) && a.DeadWorktree(filepath.Join(a.Checkout.Root, rel)) == ""
	}
	switch dead := a.DeadWorktree(a.Path) != ""; {
	case dead && a.Takes(), !dead && a.Policy().AllowsWrite(rel):
		return nil
	case dead:
	case a.Tree && !slices.ContainsFunc(a.Unignored(), shared), !a.Tree && a.Ignored():
		return nil
	}
	return a.inPrimary(fileVerbs[a.Kind] + " " + a.Shown() + " in")
}

func primaryHead(a Action) *Refusal {
	if a.Kind == effects.Rename {
		return a.inPrimary("rename the branch that is checked out in")
	}
	return a.inPrimary("change which branch is checked out in")
}

func primaryCommit(a Action) *Refusal {
	refusal := a.inPrimary("change the history of the branch in")
	if refusal != nil && (a.By == "git merge" || a.By == "git rebase") {
		refusal.Why += " (A plain git pull, to bring it up to date, passes.)"
	}
	return refusal
}

func primaryDiscard(a Action) *Refusal {
	return a.inPrimary("change files, staged work or stashes in")
}

func (a Action) inPrimary(would string) *Refusal {
	if !a.InPrimary {
		return nil
	}
	why := fmt.Sprintf("%s would %s %s, the primary checkout that other sessions share.", a.By, would, a.Clone.Name())
	if dead := a.DeadWorktree(a.Path); dead != "" {
		why = fmt.Sprintf("%s is a dead worktree folder: it has no .git, so it is part of the primary. "+
			"Copy out what you need; deleting it passes. As it is, %s", dead, why)
	}
	return &Refusal{Why: why, Next: "Do it in a worktree of your own.", Worktree: true}
}
