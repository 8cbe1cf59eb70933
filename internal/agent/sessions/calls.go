package sessions

import (
	"cmp"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/store/marks"
)

// A command that a person types into the client gets the same variables as the agent's, but passes no hook.
// So the gate notes when each of the agent's shell calls runs.

// longestCall is how long a call counts as running if no hook tells of its end, as for one that is sent to the background.
const longestCall = 10 * time.Minute

// NoteCall records what an event says about the asking session's calls.
func (r Registry) NoteCall(event agent.Event, refused bool, now time.Time) {
	if r.Self == "" {
		return
	}
	if event.Moment == agent.BeforeCall {
		if isFirst := marks.Calling(r.Home, r.Self).Set(now); isFirst {
			marks.DropStaleCalls(r.Home, now)
		}
	}
	call := event.Call
	running := func(lingers bool) marks.Mark {
		return marks.Running(r.Home, r.Self, cmp.Or(call.ID, call.Script.Text), lingers)
	}
	switch {
	case event.Moment == agent.Prompt: // a call that the user has turned down or interrupted has no end of its own
		for _, mark := range marks.AllRunning(r.Home, r.Self) {
			if !mark.Lingers() {
				mark.Clear()
			}
		}
	case call.Origin != agent.Shell || refused:
	case event.Moment == agent.BeforeCall:
		running(event.Subagent != "").Set(now)
	default:
		running(event.Subagent != "").Clear()
		if call.Background {
			running(true).Set(now)
		}
	}
}

// IsBetweenCalls reports whether the gate sees the asking session's calls, and none of them is running.
func (r Registry) IsBetweenCalls(now time.Time) bool {
	isSeen := marks.Calling(r.Home, r.Self).IsSet() || marks.Session(r.Home, r.Self).IsSet()
	isRunning := func(mark marks.Mark) bool { return now.Sub(mark.Time()) < longestCall }
	return r.Self != "" && isSeen && !slices.ContainsFunc(marks.AllRunning(r.Home, r.Self), isRunning)
}
