package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// The hooks. Installed settings name them, so they never change.
var (
	startHook  = agent.Hook{Name: "session-start", Event: protocol.SessionStart, Moment: agent.Start}
	promptHook = agent.Hook{Name: "user-prompt-submit", Event: protocol.UserPromptSubmit, Moment: agent.Prompt}
	callHook   = agent.Hook{Name: "pre-tool-use", Event: protocol.PreToolUse, Moment: agent.BeforeCall}
	skillHook  = agent.Hook{
		Name: "pre-skill-shell-command", Event: protocol.PreSkillShellCommand, Moment: agent.BeforeCall, Inline: "a skill's",
	}
	afterHook   = agent.Hook{Name: "post-tool-use", Event: protocol.PostToolUse, Moment: agent.AfterCall}
	failureHook = agent.Hook{Name: "post-tool-use-failure", Event: protocol.PostToolUseFailure, Moment: agent.AfterCall, Failed: true}

	hooks = []agent.Hook{startHook, promptHook, callHook, skillHook, afterHook, failureHook}
)

// Hooks implements agent.Protocol.
func (Client) Hooks() []agent.Hook { return hooks }

// Decode implements agent.Protocol. The payload's own event counts, since an entry may have been moved to another.
func (Client) Decode(hook agent.Hook, payload io.Reader, env host.Env) (agent.Event, error) {
	p, err := protocol.ReadPayload(payload)
	p.Event = cmp.Or(p.Event, hook.Event)
	return eventOf(p, env), err
}

func eventOf(p protocol.Payload, env host.Env) agent.Event {
	event := agent.Event{Name: p.Event, Session: p.Session, Subagent: p.Subagent, Cwd: p.Cwd, Fresh: p.Source == protocol.Startup}
	if i := slices.IndexFunc(hooks, func(h agent.Hook) bool { return h.Event == p.Event }); i >= 0 {
		event.Moment = hooks[i].Moment
	}
	if event.Moment == agent.BeforeCall || event.Moment == agent.AfterCall {
		event.Call = callOf(p, env)
		event.CanAsk = p.Prompts()
	}
	return event
}

// DecodeCall implements agent.Default.
func (Client) DecodeCall(tool agent.Tool, data []byte, env host.Env) (agent.Event, error) {
	var p protocol.Payload
	var err error
	if strings.Contains(string(data), `"tool_input"`) {
		p, err = protocol.ReadPayload(strings.NewReader(string(data)))
	} else if err = json.Unmarshal(data, &p.Input); err != nil {
		err = fmt.Errorf("it is JSON, but not a tool's parameters: %w", err)
	}
	usual := protocol.Bash
	if p.Input.Path() != "" {
		usual = protocol.Write
	}
	p.Event, p.Tool = protocol.PreToolUse, cmp.Or(tool, p.Tool, usual)
	return eventOf(p, env), err
}

// Encode implements agent.Protocol.
func (Client) Encode(event agent.Event, reply agent.Reply) []byte {
	return protocol.Encode(event.Name, reply)
}

// Compose implements agent.Protocol.
func (Client) Compose(s agent.Sample) []byte {
	p := protocol.Payload{Event: s.Hook.Event, Session: s.Session, Cwd: s.Cwd, Tool: s.Tool, CallID: s.CallID}
	if s.Hook.Moment == agent.Start {
		p.Source = protocol.Startup
	}
	switch s.Tool {
	case protocol.Write, protocol.Edit, protocol.MultiEdit:
		p.Input = protocol.Input{FilePath: s.Text, Content: s.Content}
	case protocol.NotebookEdit:
		p.Input = protocol.Input{NotebookPath: s.Text, Content: s.Content}
	case protocol.Agent:
		p.Input.SubagentType = s.Text
	case protocol.Workflow:
		p.Input.Script = s.Text
	default:
		p.Input.Command = s.Text
	}
	return jsonfile.Marshal(p, "")
}
