// Package driver runs the real Claude Code client against a scripted API on
// loopback, so that it makes chosen tool calls with no account, network or cost.
package driver

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Conversation names the main agent's conversation, or a subagent's.
type Conversation string

// Main is the conversation that the session starts with.
const Main Conversation = "main"

// prompt is the text that must open the conversation, such as an Agent call's prompt.
func (c Conversation) prompt() string { return "Follow script <" + string(c) + ">." }

// Call is a tool call for the scripted model to make.
type Call struct {
	Tool  agent.Tool
	Input Input
	// Choose, if set, gives the call from all that the model has been told so far.
	Choose func(context string) Call
}

// Input is a call's parameters.
type Input struct {
	protocol.Input
	Description string `json:"description,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	Name        string `json:"name,omitempty"`
	Action      string `json:"action,omitempty"`
	Skill       string `json:"skill,omitempty"`
	TimeoutMS   int    `json:"timeout_ms,omitempty"`
	Background  *bool  `json:"run_in_background,omitempty"` // hides the one of protocol.Input, which cannot say false
}

// Bash is a call that runs a command.
func Bash(command string) Call {
	return Call{Tool: protocol.Bash, Input: Input{Input: protocol.Input{Command: command}}}
}

// Write is a call that makes a file.
func Write(path string) Call {
	return Call{Tool: protocol.Write, Input: Input{Input: protocol.Input{FilePath: path, Content: new("x")}}}
}

// Agent is a call that starts a subagent on a conversation, and waits for it.
func Agent(conversation Conversation, isolation string) Call {
	return Call{Tool: protocol.Agent, Input: Input{
		Input: protocol.Input{Isolation: isolation}, Description: "work", Prompt: conversation.prompt(), Background: new(false),
	}}
}

// Script is the calls of each conversation, in order.
type Script map[Conversation][]Call

// Outcome is what the model was told of a call.
type Outcome struct {
	Failed bool
	Text   string
}

// Session is one run of the client.
type Session struct {
	Program string
	Dir     string
	Env     host.Env // must have a throwaway HOME, and nothing of the real environment
	ID      string   // a UUID, or "" for the client to choose
	// Mode and Allowed are the permission mode and the tools that need no permission. By default, none needs any.
	Mode, Allowed string
	// Subcommand replaces the arguments of a session, for commands such as "plugin disable".
	Subcommand []string
}

// Transcript is what the scripted model learnt.
type Transcript struct {
	Outcomes map[Conversation][]Outcome // of each call that was made
	Context  map[Conversation]string    // the text of its last request, results included
	Tools    []agent.Tool               // that the client offered, sorted
}

// Run simulates a script. It fails if the client does, or takes longer than the limit.
func (s Session) Run(ctx context.Context, script Script, limit time.Duration) (Transcript, error) {
	model := newAPI(script)
	err := scripted.Run(ctx, model, func(url string) child.Process {
		return child.Process{Command: s.command(), Dir: s.Dir, Limit: limit, Env: slices.Concat(s.Env, []string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "CLAUDE_CODE_MAX_RETRIES=0",
			"ENABLE_TOOL_SEARCH=false", // or the requests would name only some of the tools
		})}
	})
	return model.transcript(), err
}

func (s Session) command() text.Command {
	if s.Subcommand != nil {
		return append(text.Command{s.Program}, s.Subcommand...)
	}
	command := text.Command{
		s.Program, "-p", Main.prompt(), "--strict-mcp-config",
		"--permission-mode", cmp.Or(s.Mode, "default"), "--allowedTools", cmp.Or(s.Allowed, text.List(protocol.Tools)),
	}
	if s.ID != "" {
		command = append(command, "--session-id", s.ID)
	}
	return command
}
