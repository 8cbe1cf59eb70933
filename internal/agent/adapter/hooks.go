package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// Hooks implements agent.Protocol. Installed entries name them, so they never change.
func (c Client) Hooks() []agent.Hook {
	prefix := string(c.d.Name) + "-"
	return []agent.Hook{
		{Name: prefix + "session-start", Event: c.d.Start, Moment: agent.Start},
		{Name: prefix + "user-prompt-submit", Event: c.d.Prompt, Moment: agent.Prompt},
		{Name: prefix + "pre-tool-use", Event: c.d.Before, Moment: agent.BeforeCall, DropsContext: c.d.BeforeDropsContext},
		{Name: prefix + "post-tool-use", Event: c.d.After, Moment: agent.AfterCall},
	}
}

// payload is the part of a hook's input that ccx reads.
type payload struct {
	Event    agent.EventName `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Parent   string          `json:"parent_agent_id,omitempty"` // the session, if Session is a subagent's own
	Subagent string          `json:"agent_id,omitempty"`
	Cwd      string          `json:"cwd"`
	Source   string          `json:"source,omitempty"`
	Tool     agent.Tool      `json:"tool_name,omitempty"`
	CallID   string          `json:"tool_use_id,omitempty"`
	Input    json.RawMessage `json:"tool_input,omitempty"`
}

// Decode implements agent.Protocol. The event is named after ccx's hook, since several clients use the same names.
func (c Client) Decode(hook agent.Hook, stdin io.Reader, env host.Env) (agent.Event, error) {
	var p payload
	_, err := agent.ReadPayload(stdin, &p)
	event := agent.Event{
		Name: agent.EventName(hook.Name), Moment: hook.Moment, Session: cmp.Or(p.Parent, p.Session), Subagent: p.Subagent, Cwd: p.Cwd,
		Fresh: p.Source == "startup" || p.Source == "new",
	}
	event.Env = c.Variables(agent.Caller{IsAgent: true, Session: event.Session})
	if err != nil || hook.Moment != agent.BeforeCall && hook.Moment != agent.AfterCall {
		return event, err
	}
	if p.Tool == "" {
		return event, errors.New("the payload names no tool")
	}
	event.CwdFollowsCall = c.d.CwdFollowsCall
	event.Call, err = c.callOf(p, env)
	event.Call.Background = event.Call.Background && hook.Moment == agent.AfterCall
	return event, err
}

// Compose implements agent.Protocol.
func (c Client) Compose(s agent.Sample) []byte {
	p := payload{Event: s.Hook.Event, Session: s.Session, Cwd: s.Cwd, Tool: s.Tool, CallID: s.CallID}
	if s.Hook.Moment == agent.Start {
		p.Source = "startup"
	}
	if s.Tool != "" {
		p.Input = c.tool(s.Tool).compose(s)
	}
	return jsonfile.Marshal(p, "")
}

// answer has no key that some client does not know: Codex ignores a refusal that has one.
type answer struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Context  string   `json:"additionalContext,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
	ToUser   string   `json:"systemMessage,omitempty"`
}

type specific struct {
	Event    agent.EventName `json:"hookEventName"`
	Decision string          `json:"permissionDecision,omitempty"`
	Reason   string          `json:"permissionDecisionReason,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
}

// Encode implements agent.Protocol.
func (c Client) Encode(event agent.Event, reply agent.Reply) []byte {
	if reply == (agent.Reply{}) {
		return nil
	}
	name, hooks := c.d.Before, c.Hooks()
	if i := slices.IndexFunc(hooks, func(h agent.Hook) bool { return h.Name == string(event.Name) }); i >= 0 {
		name = hooks[i].Event
	}
	a := answer{ToUser: reply.ToUser}
	refusal := strings.TrimSpace(reply.Refusal + "\n" + reply.Context) // with a refusal, only its reason reaches the model
	switch {
	case reply.Refusal != "" && c.d.TopLevelRefusal:
		a.Decision, a.Reason = "block", refusal
	case reply.Refusal != "":
		a.Specific = specific{Event: name, Decision: "deny", Reason: refusal}
	case c.d.TopLevelContext:
		a.Context = reply.Context
	case reply.Context != "":
		a.Specific = specific{Event: name, Context: reply.Context}
	}
	return jsonfile.Marshal(a, "")
}

// readReply reads a hook's output as the client does.
func (c Client) readReply(hook agent.Hook, stdout string) (agent.Reply, error) {
	var a answer
	if strings.TrimSpace(stdout) != "" && json.Unmarshal([]byte(stdout), &a) != nil {
		return agent.Reply{}, errors.New("the client would ignore the hook's answer: it is not one JSON object")
	}
	reply := agent.Reply{Context: a.Specific.Context, ToUser: a.ToUser}
	if c.d.TopLevelContext {
		reply.Context = a.Context
	}
	if hook.DropsContext {
		reply.Context = ""
	}
	if c.d.TopLevelRefusal && a.Decision == "block" {
		reply.Refusal = a.Reason
	} else if !c.d.TopLevelRefusal && a.Specific.Decision == "deny" {
		reply.Refusal = a.Specific.Reason
	}
	return reply, nil
}
