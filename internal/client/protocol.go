// Package client knows Claude Code from the outside: what it sends a hook and
// expects back, where it keeps its settings, and which version is here.
package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"ccx/internal/jsonfile"
)

// Event is a moment at which the client runs hooks.
type Event string

// The events that ccx answers.
const (
	SessionStart     Event = "SessionStart"
	UserPromptSubmit Event = "UserPromptSubmit"
	PreToolUse       Event = "PreToolUse"
	// PreSkillShellCommand fires, in place of PreToolUse, for a command that a skill has inline.
	PreSkillShellCommand Event = "PreSkillShellCommand"
)

// Events lists them all.
var Events = []Event{SessionStart, UserPromptSubmit, PreToolUse, PreSkillShellCommand}

// CanRefuse reports whether the event is a tool call, which a hook may stop.
func (e Event) CanRefuse() bool { return e == PreToolUse || e == PreSkillShellCommand }

// Startup is the source of a session that is new, and not resumed, cleared or compacted.
const Startup = "startup"

// Sources is the matcher for every way in which a session gets a fresh context.
const Sources = Startup + "|resume|clear|compact"

const maxPayload = 64 << 20

// Call is the part of a payload that ccx reads.
type Call struct {
	Event    Event  `json:"hook_event_name"`
	Session  string `json:"session_id"`
	Subagent string `json:"agent_id,omitempty"`
	Cwd      string `json:"cwd"`
	Source   string `json:"source,omitempty"` // of a SessionStart
	Tool     Tool   `json:"tool_name"`
	Input    Input  `json:"tool_input"`
}

// Input is the union of the judged tools' parameters.
type Input struct {
	FilePath     string `json:"file_path,omitempty"`
	NotebookPath string `json:"notebook_path,omitempty"`
	Command      string `json:"command,omitempty"`
	SubagentType string `json:"subagent_type,omitempty"`
	Isolation    string `json:"isolation,omitempty"`
	Script       string `json:"script,omitempty"`
	ScriptPath   string `json:"scriptPath,omitempty"`

	Content *string `json:"content,omitempty"`
	Replacement
	Edits Replacements `json:"edits,omitempty"`
}

// Replacement is what Edit does, and one step of MultiEdit.
type Replacement struct {
	Old string `json:"old_string,omitempty"`
	New string `json:"new_string,omitempty"`
	All Flag   `json:"replace_all,omitempty"`
}

// Replacements are the steps of a MultiEdit.
type Replacements []Replacement

// UnmarshalJSON stops at a limit, since an empty step takes far more memory than JSON.
func (r *Replacements) UnmarshalJSON(data []byte) error {
	const most = 10_000
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, err := decoder.Token(); err != nil || start != json.Delim('[') {
		return err
	}
	for decoder.More() {
		var step Replacement
		if err := decoder.Decode(&step); err != nil {
			return err
		}
		if *r = append(*r, step); len(*r) > most {
			return fmt.Errorf("it has more than %d edits", most)
		}
	}
	return nil
}

// Flag is a boolean that may arrive as a string.
type Flag bool

// UnmarshalJSON takes true and "true" for true.
func (f *Flag) UnmarshalJSON(data []byte) error {
	*f = string(data) == "true" || string(data) == `"true"`
	return nil
}

// Path is the file that a file tool changes.
func (in Input) Path() string { return cmp.Or(in.FilePath, in.NotebookPath) }

// ReadCall decodes the payload on a hook's stdin.
func ReadCall(stdin io.Reader) (Call, error) {
	var call Call
	data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	if err != nil {
		return call, err
	}
	if len(data) > maxPayload {
		return call, fmt.Errorf("the payload is larger than %d MiB", maxPayload>>20)
	}
	if data, _, err = jsonfile.Decode(data); err == nil {
		call, err = decodeCall(data)
	}
	if err != nil {
		return call, fmt.Errorf("the payload is unreadable: %w", err)
	}
	if call.Tool == Task {
		call.Tool = Agent
	}
	if call.Tool == "" && call.Source == "" && cmp.Or(call.Event, PreToolUse) == PreToolUse {
		return call, errors.New("the payload names no tool")
	}
	return call, nil
}

type answer struct {
	Output output `json:"hookSpecificOutput"`
	ToUser string `json:"systemMessage,omitempty"`
}

type output struct {
	Event    Event  `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Answer is what the client makes of a hook's output.
type Answer struct {
	Denies, Allows bool
	Text           string // the reason, or the notice
}

// ReadAnswer reads a hook's stdout as the client does. It fails for output that the client would ignore.
func (e Event) ReadAnswer(stdout string) (Answer, error) {
	var a answer
	if strings.TrimSpace(stdout) == "" {
		return Answer{}, nil
	}
	if err := json.Unmarshal([]byte(stdout), &a); err != nil {
		return Answer{}, errors.New("it is not one JSON object")
	}
	if a.Output.Event != e {
		return Answer{}, fmt.Errorf("it has no hookSpecificOutput for %s", e)
	}
	out := a.Output
	return Answer{Denies: out.Decision == "deny", Allows: out.Decision == "allow", Text: cmp.Or(out.Reason, out.Context)}, nil
}

// Reply is all that a hook has to say. It cannot allow, because that would skip the user's permission prompt.
type Reply struct {
	Refusal string // stops a tool call
	Context string // for the model
	ToUser  string
}

// For is what the hook prints at an event: one JSON object, or nothing.
func (r Reply) For(e Event) []byte {
	if r == (Reply{}) {
		return nil
	}
	out := output{Event: e, Reason: r.Refusal, Context: r.Context}
	if r.Refusal != "" {
		out.Decision = "deny"
	}
	return jsonfile.Marshal(answer{out, r.ToUser}, "")
}
