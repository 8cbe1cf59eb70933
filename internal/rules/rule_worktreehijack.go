package rules

import (
	"fmt"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/effects"
	"ccx/internal/probe"
)

// WorktreeHijack keeps a session from pulling another's branch or work from under it.
const WorktreeHijack ID = "worktree-hijack"

func worktreeHijack(a Action) *Ruling {
	// These discard only what they name, or add to what is there.
	const edits = "rm mv apply submodule mergetool update-index sparse-checkout"
	if !a.governed() || !a.Checkout.Linked() || argv.Word(strings.TrimPrefix(a.By, "git ")).In(edits) {
		return nil
	}
	peers := a.Peers()
	if len(peers) == 0 {
		return nil
	}
	would := "change which branch is checked out in"
	if a.Kind == effects.Discard {
		would = "reset files, staged work or the branch in"
	}
	const next = "If it must be done there, wait until that session has ended, or ask the user. Otherwise do it in a worktree of your own."
	return &Ruling{
		Why:      fmt.Sprintf("%s would %s %s, which is in use by %s.", a.By, would, a.Checkout.Root, peers[0]),
		Next:     next,
		Worktree: true,
	}
}

func worktreeHijackProbes() probes {
	return probes{probe.Shell(probe.Occupied, "git switch topic").PassesIn(probe.Worktree)}
}
