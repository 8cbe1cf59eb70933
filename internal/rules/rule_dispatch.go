package rules

import (
	"fmt"

	"ccx/internal/agent"
	"ccx/internal/rules/probe"
)

// Dispatch keeps subagents from sharing the primary.
const Dispatch ID = "dispatch"

func dispatch(a Action) *Verdict {
	if !a.InPrimary {
		return nil
	}
	if _, hasWorktree := a.way().own(); hasWorktree { // it will send them there, and any write of theirs to the primary is refused
		return nil
	}
	refusal := &Verdict{
		Why:  fmt.Sprintf("%s would start agents that work in %s, the primary checkout that other sessions share.", a.By, a.Clone.Name()),
		Next: a.Event.Call.Dispatch.Isolate,
	}
	if refusal.Next == "" {
		refusal.Next = "Get a worktree first. Then start the agent again, and tell it to work there."
		a.way().toWorktree(refusal)
	}
	return refusal
}

func dispatchProbes() probes {
	return probes{probe.Call(probe.Primary, agent.Subagent).PassesIn(probe.Worktree)}
}
