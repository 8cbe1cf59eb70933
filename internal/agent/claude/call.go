package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

var toolsByOrigin = map[agent.Origin][]agent.Tool{
	agent.FileTool:   {protocol.Write, protocol.Edit, protocol.MultiEdit, protocol.NotebookEdit},
	agent.Shell:      {protocol.Bash, protocol.Monitor, protocol.PowerShell},
	agent.Subagent:   {protocol.Agent, protocol.Workflow},
	agent.Relocation: {protocol.EnterWorktree},
}

// Tools implements agent.Protocol.
func (Client) Tools(origin agent.Origin) []agent.Tool { return toolsByOrigin[origin] }

// KnownTools implements agent.Protocol.
func (Client) KnownTools() []agent.Tool { return protocol.Tools }

func originOf(tool agent.Tool) agent.Origin {
	for origin, tools := range toolsByOrigin {
		if slices.Contains(tools, tool) {
			return origin
		}
	}
	return ""
}

func callOf(p protocol.Payload, env host.Env) agent.Call {
	call := agent.Call{ID: p.CallID, Tool: p.Tool, Origin: originOf(p.Tool), Indirect: p.Event == protocol.PreSkillShellCommand}
	call.Parameters = p.Parameters
	switch call.Origin {
	case agent.FileTool:
		call.Edits = []agent.Edit{editOf(p.Input)}
		call.Edits[0].Plan = isPlan(p, env)
	case agent.Shell:
		call.Script.Text, call.Background = p.Input.Command, p.InBackground()
		call.Script.Zsh = strings.Contains(filepath.Base(cmp.Or(env.Get("CLAUDE_CODE_SHELL"), env.Get("SHELL"))), "zsh")
		if p.Tool == protocol.PowerShell {
			call.Script.Dialect = text.PowerShell
		}
	case agent.Subagent:
		call.Dispatch = dispatchOf(p, env)
	}
	return call
}

func editOf(in protocol.Input) agent.Edit {
	edit, steps := agent.Edit{Path: in.Path(), Content: in.Content}, in.Edits
	if in.Replacement != (protocol.Replacement{}) {
		steps = append(steps, in.Replacement)
	}
	if len(steps) > 0 { // a notebook's edit has none, so its result is unknown
		edit.Apply = func(before string) (string, bool) { return replace(before, steps) }
	}
	return edit
}

// replace matches text as the client does: whatever its line ends, and with curly quotes for straight ones.
func replace(content string, steps []protocol.Replacement) (after string, known bool) {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	for _, step := range steps {
		old, count := strings.ReplaceAll(step.Old, "\r\n", "\n"), 1
		if !strings.Contains(content, old) {
			old = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(old)
		}
		if step.All && old != "" {
			count = strings.Count(content, old)
		}
		if !strings.Contains(content, old) || count*len(step.New) > disk.MaxText {
			return "", false
		}
		content = strings.Replace(content, old, step.New, count)
	}
	return content, true
}
