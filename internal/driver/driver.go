// Package driver runs the real Claude Code client against a scripted API on
// loopback, so that it makes chosen tool calls with no account, network or cost.
package driver

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"slices"
	"time"

	"ccx/internal/client"
	"ccx/internal/host"
	"ccx/internal/text"
)

// Conversation names the main agent's conversation, or a subagent's.
type Conversation string

// Main is the conversation that the session starts with.
const Main Conversation = "main"

// Prompt is the text that must open the conversation, such as an Agent call's prompt.
func (c Conversation) Prompt() string { return "Follow script <" + string(c) + ">." }

// Call is a tool call for the scripted model to make.
type Call struct {
	Tool  client.Tool
	Input Input
}

// Input is a call's parameters.
type Input struct {
	client.Input
	Description string `json:"description,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	Name        string `json:"name,omitempty"`
	Skill       string `json:"skill,omitempty"`
	TimeoutMS   int    `json:"timeout_ms,omitempty"`
	Background  *bool  `json:"run_in_background,omitempty"`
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
	// Subcommand replaces the arguments of a session, for commands such as "plugin disable".
	Subcommand []string
}

// Run plays a script and returns the outcome of each call that was made.
func (s Session) Run(script Script) (map[Conversation][]Outcome, error) {
	model := &api{script: script, outcomes: map[string]Outcome{}}
	server := httptest.NewServer(model)
	defer server.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	args := s.Subcommand
	if args == nil {
		args = []string{
			"-p", Main.Prompt(), "--output-format", "stream-json", "--verbose",
			"--permission-mode", "default", "--allowedTools", text.List(client.Tools),
		}
	}
	cmd := exec.CommandContext(ctx, s.Program, args...)
	cmd.Dir, cmd.WaitDelay = s.Dir, time.Second
	cmd.Env = slices.Concat(s.Env, []string{
		"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=dummy",
		"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "NO_PROXY=127.0.0.1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
	})
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the client failed: %w\n%s", err, out[max(0, len(out)-2000):])
	}

	model.mu.Lock()
	defer model.mu.Unlock()
	outcomes := map[Conversation][]Outcome{}
	for conversation, calls := range script {
		for step := range calls {
			if outcome, made := model.outcomes[useID(conversation, step)]; made {
				outcomes[conversation] = append(outcomes[conversation], outcome)
			}
		}
	}
	return outcomes, nil
}
