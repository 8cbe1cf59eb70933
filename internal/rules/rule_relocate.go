package rules

import (
	"fmt"

	"ccx/internal/agent"
	"ccx/internal/rules/probe"
)

// Relocate keeps a session where it started.
const Relocate ID = "relocate"

func relocate(a Action) *Verdict {
	if !a.governed() {
		return nil
	}
	why := fmt.Sprintf("%s would move this session, and the user has chosen to keep sessions in %s where they start.", a.By, a.Clone.Name())
	return a.way().toWorktree(&Verdict{Why: why, Next: "Stay here, and work in a worktree by its path."})
}

func relocateProbes() probes {
	return probes{probe.Call(probe.Primary, agent.Relocation).PassesIn(probe.Ungoverned)}
}
