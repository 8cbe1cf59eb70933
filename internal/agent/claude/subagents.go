package claude

import (
	"regexp"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

func dispatchOf(p protocol.Payload, env host.Env) agent.Dispatch {
	if p.Tool == protocol.Workflow {
		return agent.Dispatch{
			Shares:  !isolatesEveryAgent(workflowScript(p)),
			Isolate: `Pass the script itself, with { isolation: 'worktree' } written out in every agent() call.`,
		}
	}
	return agent.Dispatch{
		Shares:  !isolates(p.Input.Isolation) && mayShareCheckout(p.Input.SubagentType, p.Cwd, env),
		Isolate: `Call Agent again with isolation: "worktree", or with subagent_type Explore or Plan if it only reads.`,
	}
}

// workflowScript returns the JavaScript that a Workflow call runs, or "" for a workflow given by name.
func workflowScript(call protocol.Payload) string {
	if call.Input.ScriptPath == "" {
		return call.Input.Script
	}
	script, _ := disk.Read(disk.Join(call.Cwd, call.Input.ScriptPath), disk.MaxText)
	return string(script)
}

// jsToken matches a comment, a string, a name or any other single character.
// A name takes in an apostrophe, which can only be prose in a nested template.
const jsToken = `(?s)//[^\n]*|/\*.*?\*/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|` + "`(?:[^`\\\\]|\\\\.)*`" + `|[\w$]+'?|\S`

// isolatesEveryAgent reports whether a workflow's code asks for isolation as often as it
// calls agent(). The client fires no hook as those agents start, so this is the only chance to look.
func isolatesEveryAgent(script string) bool {
	tokens := slices.DeleteFunc(regexp.MustCompile(jsToken).FindAllString(script, -1),
		func(token string) bool { return len(token) > 1 && token[0] == '/' })
	agents, isolated := 0, 0
	for i := 0; i+2 < len(tokens); i++ {
		switch name, next, value := tokens[i], tokens[i+1], tokens[i+2]; {
		case name == "workflow" && next == "(":
			return false // another workflow, out of sight
		case name == "agent" && next == "(":
			agents++
		case unquote(name) == "isolation" && next == ":" && value != unquote(value) && isolates(unquote(value)):
			isolated++
		}
	}
	return agents > 0 && isolated >= agents
}

func unquote(token string) string {
	if len(token) >= 2 && (token[0] == '\'' || token[0] == '"' || token[0] == '`') {
		return token[1 : len(token)-1]
	}
	return token
}

func isolates(isolation string) bool { return isolation == "worktree" || isolation == "remote" }
