package testenv

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/sys/disk"
)

// Verdict is what the client would make of the gate's answer.
type Verdict struct {
	Refusal  string
	Question string // for the user
	Notice   string
}

func (v Verdict) String() string {
	switch {
	case v.Refusal != "":
		return strings.TrimSpace("deny: " + v.Refusal + "\n" + v.Notice)
	case v.Question != "":
		return "ask: " + v.Question + "\n" + v.Notice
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

// Caller is the id of the session that Call and Start speak for.
const Caller = "5e551011-test"

// Start fires SessionStart, as the client would.
func (s Sandbox) Start(cwd, source string) (Verdict, error) {
	return s.fireEvent("SessionStart", source, map[string]string{"cwd": cwd, "source": source})
}

// Prompt fires UserPromptSubmit, as the client would.
func (s Sandbox) Prompt(cwd string) (Verdict, error) {
	return s.fireEvent("UserPromptSubmit", "", map[string]string{"cwd": cwd, "prompt": "a private prompt"})
}

func (s Sandbox) fireEvent(event, matched string, fields map[string]string) (Verdict, error) {
	fields["hook_event_name"] = event
	fields["session_id"] = s.caller()
	payload, err := json.Marshal(fields)
	if err != nil {
		return Verdict{}, err
	}
	return s.FireAt(event, matched, payload)
}

// As returns the sandbox with Call, Start and Prompt speaking for another session.
func (s Sandbox) As(session string) Sandbox { return s.With("CALLER=" + session) }

func (s Sandbox) caller() string { return cmp.Or(s.Env.Get("CALLER"), Caller) }

// Register writes the registry's record of a live session, whose process is the test's own.
// A second call moves it, and a cwd that does not exist ends it.
func (s Sandbox) Register(id, cwd string) error {
	path := filepath.Join(s.Env.UserHome(), ".claude", "sessions", fmt.Sprint(crc32.ChecksumIEEE([]byte(id)), ".json"))
	if !disk.Exists(cwd) {
		return os.Remove(path)
	}
	record := struct {
		PID       int    `json:"pid"`
		ID        string `json:"sessionId"`
		Cwd       string `json:"cwd"`
		Name      string `json:"name"`
		StartedAt int64  `json:"startedAt"`
		ProcStart string `json:"procStart,omitempty"`
	}{PID: os.Getpid(), ID: id, Cwd: cwd, Name: id, StartedAt: time.Now().UnixMilli()}
	stat, _ := os.ReadFile("/proc/self/stat") // only Linux has it
	if _, fields, ok := strings.Cut(string(stat), ") "); ok && !onWindows {
		record.ProcStart = strings.Fields(fields)[19]
	}
	data, err := json.Marshal(record)
	return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// Call puts a tool call to the gate, as the client would.
func (s Sandbox) Call(cwd, tool string, input map[string]string) (Verdict, error) {
	payload, err := json.Marshal(Payload{"PreToolUse", s.caller(), cwd, tool, input})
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
	data, err := os.ReadFile(filepath.Join(s.Env.UserHome(), ".claude", "settings.json"))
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
		return Verdict{Refusal: out.PermissionDecisionReason, Notice: out.AdditionalContext}, nil
	case out.PermissionDecision == "ask" && out.PermissionDecisionReason != "":
		return Verdict{Question: out.PermissionDecisionReason, Notice: out.AdditionalContext}, nil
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
