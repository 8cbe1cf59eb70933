package rules

import (
	"fmt"

	"ccx/internal/client"
)

func dispatch(a Action) *Refusal {
	if !a.InPrimary {
		return nil
	}
	next := `Call Agent again with isolation: "worktree", or with subagent_type Explore or Plan if it only reads.`
	if a.By == string(client.Workflow) {
		next = `Pass the script itself, with { isolation: 'worktree' } written out in every agent() call.`
	}
	return &Refusal{
		Why:  fmt.Sprintf("%s would start agents that work in %s, the primary checkout that other sessions share.", a.By, a.Clone.Name()),
		Next: next,
	}
}

func relocate(a Action) *Refusal {
	if !a.governed() {
		return nil
	}
	return &Refusal{
		Why:      fmt.Sprintf("%s would move this session, and the user has chosen to keep sessions in %s where they start.", a.By, a.Clone.Name()),
		Next:     "Stay here and work in a worktree by its absolute path.",
		Worktree: true,
	}
}
