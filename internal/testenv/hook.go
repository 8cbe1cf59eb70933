package testenv

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Build compiles ccx as dir/name. version may be "" for the one in the source.
func Build(dir, name, version string) error {
	ldflags := "-s -w"
	if version != "" {
		ldflags += " -X main.version=" + version
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags", ldflags, "-o", filepath.Join(dir, name), "ccx/cmd/ccx")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// Verdict is what the client would make of the gate's answer.
type Verdict struct {
	Refusal string
	Notice  string
}

func (v Verdict) String() string {
	switch {
	case v.Refusal != "":
		return "deny: " + v.Refusal
	case v.Notice != "":
		return "notice: " + v.Notice
	}
	return "pass"
}

// Payload is a PreToolUse payload.
type Payload struct {
	Event   string            `json:"hook_event_name"`
	Session string            `json:"session_id"`
	Cwd     string            `json:"cwd"`
	Tool    string            `json:"tool_name"`
	Input   map[string]string `json:"tool_input"`
}

// Call puts a tool call to the gate, as the client would.
func (s Sandbox) Call(cwd, tool string, input map[string]string) (Verdict, error) {
	payload, err := json.Marshal(Payload{"PreToolUse", "5e551011-test", cwd, tool, input})
	if err != nil {
		return Verdict{}, err
	}
	return s.Fire(tool, payload)
}

// Fire is FireAt for PreToolUse.
func (s Sandbox) Fire(tool string, payload []byte) (Verdict, error) {
	return s.FireAt("PreToolUse", tool, payload)
}

// FireAt runs the exact command that ~/.claude/settings.json has for an event and
// a tool. It reads the file by itself, so that it shares no mistake with ccx.
func (s Sandbox) FireAt(event, tool string, payload []byte) (Verdict, error) {
	var settings struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []struct {
				Command string
				Args    []string
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(s.Env.Get("HOME"), ".claude", "settings.json"))
	if err != nil {
		return Verdict{}, err
	}
	if err := json.Unmarshal(data, &settings); err != nil {
		return Verdict{}, err
	}
	for _, group := range settings.Hooks[event] {
		if slices.Contains(strings.Split(group.Matcher, "|"), tool) {
			return readAnswer(event, s.With("CLAUDECODE=1").Exec(s.Root, payload, group.Hooks[0].Command, group.Hooks[0].Args...))
		}
	}
	return Verdict{}, nil
}

// readAnswer holds a hook to the contract: exit 0, nothing or one object, and never "allow".
func readAnswer(event string, r Result) (Verdict, error) {
	if r.Exit == 0 && r.Stdout == "" {
		return Verdict{}, nil
	}
	var answer struct {
		HookSpecificOutput struct{ HookEventName, PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	err := json.Unmarshal([]byte(r.Stdout), &answer)
	out := answer.HookSpecificOutput
	switch {
	case r.Exit != 0 || err != nil || out.HookEventName != event:
	case out.PermissionDecision == "deny" && out.PermissionDecisionReason != "":
		return Verdict{Refusal: out.PermissionDecisionReason}, nil
	case out.PermissionDecision == "" && out.AdditionalContext != "":
		return Verdict{Notice: out.AdditionalContext}, nil
	}
	return Verdict{}, fmt.Errorf("the hook broke the client's contract: %s", r)
}

// Advice returns the commands that a message prints, which are its lines indented by four spaces.
func Advice(message string) []string {
	var commands []string
	for line := range strings.Lines(message) {
		if command, ok := strings.CutPrefix(line, "    "); ok {
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	return commands
}
