package rules

import (
	"fmt"

	"ccx/internal/analysis/effects"
	"ccx/internal/rules/probe"
)

// WorktreeHijack keeps a session from pulling another's branch or work from under it.
const WorktreeHijack ID = "worktree-hijack"

func worktreeHijack(a Action) *Verdict {
	// These discard only what they name, or add to what is there.
	const edits = "rm mv apply submodule mergetool update-index sparse-checkout"
	if !a.governed() || !a.Checkout.Linked() || a.Verb.In(edits) {
		return nil
	}
	peers := a.allFound(a.roster().In(a.Checkout))
	if len(peers) == 0 {
		return nil
	}
	would := "change which branch is checked out in"
	if a.Kind == effects.Discard {
		would = "reset files, staged work or the branch in"
	}
	const next = "If it must be done there, wait until that session has ended, or ask the user. Otherwise do it in a worktree of your own."
	w := a.way()
	w.avoid = a.Checkout
	return w.toWorktree(&Verdict{
		Why:  fmt.Sprintf("%s would %s %s, which is in use by %s.", a.By, would, a.Checkout.Root, peers[0]),
		Next: next,
	})
}

func worktreeHijackProbes() probes {
	return probes{probe.Shell(probe.Occupied, "git switch topic").PassesIn(probe.Worktree)}
}
