package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/probe"
)

// PrimaryWrite keeps the file tools out of the primary.
const PrimaryWrite ID = "primary-write"

// changesFile is both primary-write and shell-write, which differ in their tools alone.
func changesFile(a Action) *Ruling {
	if !a.InPrimary || a.Missing {
		return nil
	}
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !inWorkTree {
		return &Ruling{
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

func primaryWriteProbes() probes {
	return probes{probe.Edit(probe.Primary, probe.Tracked).PassesIn(probe.Worktree)}
}
