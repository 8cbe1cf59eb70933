package rules

import (
	"fmt"

	"ccx/internal/client"
	"ccx/internal/probe"
)

// Dispatch keeps subagents from sharing the primary.
const Dispatch ID = "dispatch"

func dispatch(a Action) *Ruling {
	if !a.InPrimary {
		return nil
	}
	next := `Call Agent again with isolation: "worktree", or with subagent_type Explore or Plan if it only reads.`
	if a.By == string(client.Workflow) {
		next = `Pass the script itself, with { isolation: 'worktree' } written out in every agent() call.`
	}
	return &Ruling{
		Why:  fmt.Sprintf("%s would start agents that work in %s, the primary checkout that other sessions share.", a.By, a.Clone.Name()),
		Next: next,
	}
}

func dispatchProbes() probes {
	return probes{
		probe.Call(probe.Primary, client.Agent, client.Input{SubagentType: "general-purpose"}).PassesIn(probe.Worktree),
		probe.Call(probe.Primary, client.Workflow, client.Input{Script: "await agent('Work.')"}).PassesIn(probe.Worktree),
	}
}
