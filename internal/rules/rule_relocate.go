package rules

import (
	"fmt"

	"ccx/internal/client"
	"ccx/internal/probe"
)

// Relocate keeps a session where it started.
const Relocate ID = "relocate"

func relocate(a Action) *Ruling {
	if !a.governed() {
		return nil
	}
	why := fmt.Sprintf("%s would move this session, and the user has chosen to keep sessions in %s where they start.", a.By, a.Clone.Name())
	return &Ruling{
		Why:      why,
		Next:     "Stay here and work in a worktree by its absolute path.",
		Worktree: true,
	}
}

func relocateProbes() probes {
	return probes{probe.Call(probe.Primary, client.EnterWorktree, client.Input{}).PassesIn(probe.Ungoverned)}
}
