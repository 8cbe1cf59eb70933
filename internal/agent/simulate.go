package agent

import (
	"context"
	"time"

	"ccx/internal/sys/host"
)

// Simulator starts ccx as the client would, by the exact command in its settings.
type Simulator interface {
	// Run returns the part of the hook's reply that the client would obey. env is laid over the user's environment.
	// The error is an UnwiredError, a child.LateError, the context's cause, or else a fault of the hook.
	Run(ctx context.Context, event Sample, env host.Env, limit time.Duration) (Reply, error)
}

// UnwiredError says why the client would not start ccx for an event.
type UnwiredError string

func (e UnwiredError) Error() string { return "the client would not start ccx: " + string(e) }

// Driver runs the real client, with a harmless copy of the user's settings, against a scripted model.
type Driver interface {
	Run(context.Context, TestSession) (Transcript, error)
	// BlindSpots lists what a run does not prove.
	BlindSpots() []string
	// Troubleshoot says where to look if the client does not obey, though its wiring is right.
	Troubleshoot() string
}

// TestSession is one session of the real client.
type TestSession struct {
	ID    string // a UUID
	Dir   string
	Env   host.Env // has a throwaway home directory, and nothing of the user's
	Calls []TestCall
	// Reach is a folder above Dir, anywhere in which the client must let the calls write.
	Reach string
	// Finished is told of each call as it ends, while no hook runs. A driver need not tell it if its client gives hooks each call's id.
	Finished func(callID string)
}

// TestCall is a call that the scripted model makes: it runs a shell command, or else writes a file.
type TestCall struct {
	BySubagent    bool
	Command, File string
}

// Transcript is what the scripted model learnt.
type Transcript struct {
	Outcomes []Outcome // one for each call
	Tools    []Tool    // that the client offered
}

// Outcome is what the model was told of a call.
type Outcome struct {
	CallID  string // empty if the call was never made
	Failed  bool
	ByHook  bool // the client says that a hook made it fail
	Text    string
	Context string // all that hooks told the agent that made the call, over its whole session
}
