package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/rules/probe"
	"ccx/internal/sys/disk"
)

// PrimaryWrite keeps the file tools out of the primary.
const PrimaryWrite ID = "primary-write"

// changesFile is both primary-write and shell-write, which differ in their tools alone.
func changesFile(a Action) *Verdict {
	if !a.InPrimary || a.Missing || a.Plan {
		return nil
	}
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !inWorkTree {
		return &Verdict{
			Why:  fmt.Sprintf("%s would %s %s, one of git's own files, which all sessions share.", a.By, fileVerbs[a.Kind], a.Shown()),
			Next: "Use git's own command if there is one. If not, ask the user: another session may be using the file.",
		}
	}
	if a.mayChange(rel) {
		return nil
	}
	return a.way().toWorktree(a.refusalInPrimary(fileVerbs[a.Kind] + " " + a.Shown() + " in"))
}

// mayChange reports whether a path of the primary is one that agents may change. A dead worktree folder may only be cleared away.
func (a Action) mayChange(rel string) bool {
	isGuarded := func(rel string) bool {
		return !a.policy().AllowsWrite(rel) && a.deadWorktree(filepath.Join(a.Checkout.Root, rel)) == ""
	}
	switch {
	case a.deadWorktree(a.Path) != "":
		return a.Takes()
	case a.policy().AllowsWrite(rel):
		return true
	case a.Tree:
		return !slices.ContainsFunc(a.unignoredFiles(), isGuarded)
	}
	return a.isIgnored()
}

func primaryWriteProbes() probes {
	return probes{probe.Edit(probe.Primary, probe.Tracked).PassesIn(probe.Worktree)}
}
