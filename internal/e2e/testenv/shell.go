package testenv

import (
	"encoding/json"
	"errors"
)

// ShellCall is one call of the Bash tool, by its id.
type ShellCall struct {
	Sandbox
	ID, Cwd, Command string
}

// Agent returns the sandbox with the variables that the client gives a command.
func (s Sandbox) Agent() Sandbox { return s.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+s.caller()) }

// Fire sends one of the call's events. An empty task is none; any other says that the command went to the background.
func (c ShellCall) Fire(event, task string) (Verdict, error) {
	call := Payload{event, c.caller(), c.Cwd, "Bash", map[string]string{"command": c.Command}}
	payload, err := json.Marshal(struct {
		Payload
		ID       string            `json:"tool_use_id"`
		Response map[string]string `json:"tool_response"`
	}{call, c.ID, map[string]string{"backgroundTaskId": task}})
	if err != nil {
		return Verdict{}, err
	}
	return c.FireAt(event, "Bash", payload)
}

// Make does what the client does: it asks the gate, runs the command, and returns what the hook after it says.
func (c ShellCall) Make() (Verdict, error) {
	if before, err := c.Fire("PreToolUse", ""); err != nil || before.Refusal != "" {
		return before, errors.Join(err, errors.New("the call was not made: "+before.String()))
	}
	if c.Agent().Script(c.Cwd, "-c", c.Command).Exit != 0 {
		return c.Fire("PostToolUseFailure", "")
	}
	return c.Fire("PostToolUse", "")
}
