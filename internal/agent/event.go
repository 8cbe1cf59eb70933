package agent

import (
	"slices"

	"ccx/internal/sys/host"
)

// Moment is a point in a session at which ccx can act.
type Moment string

// The moments.
const (
	Start      Moment = "start" // the session gets a fresh context
	Prompt     Moment = "prompt"
	BeforeCall Moment = "before-call" // the only one at which ccx can refuse
	AfterCall  Moment = "after-call"
)

// EventName is a client's own name for an event. ccx stores and shows it, but decides nothing by it.
type EventName string

// Hook is one way in which a client starts ccx.
type Hook struct {
	Name   string // as in `ccx hook NAME`
	Event  EventName
	Moment Moment
	// Inline is set if the hook gets only the shell commands that the client runs by itself. It says whose they are, for people.
	Inline string
	// Failed says that it follows only a shell command that has failed.
	Failed bool
	// DropsContext says that the client drops the Context of its reply, which must wait for the hook after the call.
	DropsContext bool
}

// Timeout is how many seconds a client should wait for the hook, where its own default may be ten minutes.
func (h Hook) Timeout() float64 {
	if h.Moment == Start {
		return 300 // a switch of a large primary must not be cut short
	}
	return 30
}

// HookAt returns a client's usual hook for a moment. Every client has one for each.
func HookAt(client Protocol, moment Moment) Hook {
	hooks := client.Hooks()
	return hooks[slices.IndexFunc(hooks, func(h Hook) bool { return h.Moment == moment })]
}

// Event is one run of a hook.
type Event struct {
	Name   EventName
	Moment Moment // empty for an event that ccx does not answer

	Session  string
	Subagent string // empty for the main agent
	Cwd      string // the session's folder

	// CwdFollowsCall says that Cwd is only where this call runs, and that the session's own folder is not known.
	CwdFollowsCall bool
	// Env has the variables that the client gives to the agent's commands, but perhaps not to its hooks.
	Env host.Env

	// Fresh says that a session which starts is new: not resumed, cleared or compacted.
	Fresh bool
	// CanAsk says that a Question in the reply would reach a person.
	CanAsk bool
	// Call is set at BeforeCall and AfterCall.
	Call Call
}

// Reply is all that a hook has to say. It cannot allow a call, because that would skip the user's permission prompt.
type Reply struct {
	Refusal  string // stops a call
	Question string // has the client ask the user whether to make the call
	Context  string // for the model
	ToUser   string
}

// Sample is an event that ccx makes up, to explain or to prove a rule.
type Sample struct {
	Hook         Hook
	Session, Cwd string

	Tool    Tool
	CallID  string
	Text    string  // the tool's main parameter: a command, a path, or what a subagent is to be
	Content *string // what a file tool writes
}
