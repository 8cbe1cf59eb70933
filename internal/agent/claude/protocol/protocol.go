// Package protocol is what Claude Code sends a hook, and what it expects back.
package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/jsonfile"
)

// The events that ccx answers.
const (
	SessionStart       agent.EventName = "SessionStart"
	UserPromptSubmit   agent.EventName = "UserPromptSubmit"
	PreToolUse         agent.EventName = "PreToolUse"
	PostToolUse        agent.EventName = "PostToolUse"
	PostToolUseFailure agent.EventName = "PostToolUseFailure"
	// PreSkillShellCommand fires, in place of PreToolUse, for a command that a skill has inline.
	PreSkillShellCommand agent.EventName = "PreSkillShellCommand"
)

// CanRefuse reports whether the event is a tool call, which a hook may stop.
func CanRefuse(e agent.EventName) bool { return e == PreToolUse || e == PreSkillShellCommand }

// Startup is the source of a session that is new, and not resumed, cleared or compacted.
const Startup = "startup"

// Sources is the matcher for every way in which a session gets a fresh context.
const Sources = Startup + "|resume|clear|compact|fork"

// Payload is the part of a hook's input that ccx reads.
type Payload struct {
	Event          agent.EventName `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Subagent       string          `json:"agent_id,omitempty"`
	Cwd            string          `json:"cwd"`
	Source         string          `json:"source,omitempty"` // of a SessionStart
	Tool           agent.Tool      `json:"tool_name"`
	PermissionMode string          `json:"permission_mode,omitempty"`
	CallID         string          `json:"tool_use_id,omitempty"`
	Input          Input           `json:"tool_input"`
	Response       json.RawMessage `json:"tool_response,omitempty"` // its shape depends on the tool

	whole []byte // the JSON that it was read from
}

// InBackground reports whether a command is still running after its call. The client also sends one there that takes too long.
func (p Payload) InBackground() bool {
	var response struct {
		Task string `json:"backgroundTaskId"`
	}
	_ = json.Unmarshal(p.Response, &response) // any other shape names no task
	return p.Event == PostToolUse && (response.Task != "" || p.Tool == Monitor || bool(p.Input.Background))
}

// Parameters is the tool's input with its keys in order, less the keys that do not change what the call does.
func (p Payload) Parameters() string {
	var call struct {
		Input map[string]json.RawMessage `json:"tool_input"`
	}
	if json.Unmarshal(p.whole, &call) != nil {
		return string(jsonfile.Marshal(p.Input, ""))
	}
	delete(call.Input, "description")
	delete(call.Input, "timeout")
	return string(jsonfile.Marshal(call.Input, ""))
}

// Prompts reports whether the client would show a permission prompt, if a hook asked for one and a person were there.
// In a mode that ccx does not know, it might make the call unasked.
func (p Payload) Prompts() bool {
	return p.Event == PreToolUse && slices.Contains([]string{"", "default", "acceptEdits", "plan", "auto"}, p.PermissionMode)
}

// Input is the union of the judged tools' parameters.
type Input struct {
	FilePath     string `json:"file_path,omitempty"`
	NotebookPath string `json:"notebook_path,omitempty"`
	Command      string `json:"command,omitempty"`
	Background   Flag   `json:"run_in_background,omitempty"`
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

// ReadPayload decodes a hook's stdin.
func ReadPayload(stdin io.Reader) (Payload, error) {
	var p Payload
	data, err := agent.ReadPayload(stdin, &p)
	if err != nil {
		return p, err
	}
	p.whole = data
	if p.Tool == Task {
		p.Tool = Agent
	}
	if p.Tool == "" && p.Source == "" && cmp.Or(p.Event, PreToolUse) == PreToolUse {
		return p, errors.New("the payload names no tool")
	}
	return p, nil
}

type answer struct {
	Output output `json:"hookSpecificOutput"`
	ToUser string `json:"systemMessage,omitempty"`
}

type output struct {
	Event    agent.EventName `json:"hookEventName"`
	Decision string          `json:"permissionDecision,omitempty"`
	Reason   string          `json:"permissionDecisionReason,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
}

// ReadReply reads a hook's stdout as the client does. It fails for output that the client would ignore, or that is unsafe.
func ReadReply(e agent.EventName, stdout string) (agent.Reply, error) {
	const ignored = "the client would ignore the hook's answer: "
	var a answer
	switch {
	case strings.TrimSpace(stdout) == "":
	case json.Unmarshal([]byte(stdout), &a) != nil:
		return agent.Reply{}, errors.New(ignored + "it is not one JSON object")
	case a.Output.Event != e:
		return agent.Reply{}, fmt.Errorf(ignored+"it has no hookSpecificOutput for %s", e)
	case a.Output.Decision == "allow":
		return agent.Reply{}, errors.New(`the hook answers "allow", which skips the user's permission prompt`)
	}
	reply := agent.Reply{Context: a.Output.Context, ToUser: a.ToUser}
	switch reason := cmp.Or(a.Output.Reason, "no reason given"); a.Output.Decision {
	case "deny":
		reply.Refusal = reason
	case "ask":
		reply.Question = reason
	}
	return reply, nil
}

// Encode is what a hook prints at an event: one JSON object, or nothing.
func Encode(e agent.EventName, r agent.Reply) []byte {
	if r == (agent.Reply{}) {
		return nil
	}
	out := output{Event: e, Reason: cmp.Or(r.Refusal, r.Question), Context: r.Context}
	if r.Refusal != "" {
		out.Decision = "deny"
	} else if r.Question != "" {
		out.Decision = "ask"
	}
	return jsonfile.Marshal(answer{out, r.ToUser}, "")
}
