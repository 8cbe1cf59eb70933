package settings

import (
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
)

// DriftKind is a way in which live entries differ from the wanted ones.
type DriftKind int

// The kinds of drift.
const (
	Unwired  DriftKind = iota // no entry reaches some tools
	Weakened                  // an entry reaches them, but cannot block as it should
	Stray                     // an entry reaches tools or events that no rule handles
)

// Drift is one difference between wanted and live entries.
type Drift struct {
	Kind  DriftKind
	Event agent.EventName
	Tools []agent.Tool
	Why   string
}

// Compare holds the live entries that ccx owns against the wanted ones.
// Install rewrites a file exactly when verify would find drift in it.
func Compare(wanted, live []Entry) []Drift {
	var drifts []Drift
	for _, want := range wanted {
		for _, tool := range want.Matcher.tools() {
			reaches := func(e Entry) bool { return e.sameHandler(want) && e.Matcher.Reaches(tool) }
			if !slices.ContainsFunc(live, reaches) {
				drifts = addDrift(drifts, Unwired, want.Event, whyUnwired(want, wanted, live), tool)
			}
		}
	}
	drifts = append(drifts, Shadows(wanted, live)...)
	for _, entry := range live {
		i := slices.IndexFunc(wanted, entry.sameHandler)
		if i < 0 {
			// A lone altered entry is already the reason given for Unwired.
			if len(live) > len(wanted) {
				drifts = addDrift(drifts, Stray, entry.Event, fmt.Sprintf("a further %s entry starts %s", entry.Event, entry.Command))
			}
			continue
		}
		for _, tool := range entry.Matcher.tools() {
			if !wanted[i].Matcher.Reaches(tool) && tool != protocol.Task && protocol.CanRefuse(entry.Event) {
				drifts = addDrift(drifts, Stray, entry.Event, fmt.Sprintf("the matcher is %q", entry.Matcher), tool)
			}
		}
	}
	return drifts
}

// Shadows finds the tools for which the copy of a wanted handler that counts is
// too weak. The client runs copies once, with the options of the last.
func Shadows(wanted, live []Entry) []Drift {
	var drifts []Drift
	for _, want := range wanted {
		for _, tool := range want.Matcher.tools() {
			why := ""
			for _, entry := range live {
				if entry.sameHandler(want) && entry.Matcher.mayReach(tool) {
					why = weakness(want, entry)
				}
			}
			if why != "" {
				drifts = addDrift(drifts, Weakened, want.Event, why, tool)
			}
		}
	}
	return drifts
}

func weakness(want, entry Entry) string {
	switch {
	case entry.Async:
		return "is async, so its refusals are ignored"
	case entry.once:
		return `has "once", so it may stop after the first call`
	case entry.Timeout > 0 && entry.Timeout < want.Timeout:
		return fmt.Sprintf("has a timeout of %g s, not %g s", entry.Timeout, want.Timeout)
	case want.Event == protocol.UserPromptSubmit && entry.OnFailure == Block:
		return `has "onFailure": "block", which drops the user's prompts if ccx cannot run`
	case want.OnFailure == Block && entry.OnFailure != Block:
		return `lacks the "onFailure": "block" that --fail-closed set`
	}
	return ""
}

func whyUnwired(want Entry, wanted, live []Entry) string {
	live = slices.DeleteFunc(slices.Clone(live), func(e Entry) bool { // those that stand for another wanted entry
		return !e.sameHandler(want) && slices.ContainsFunc(wanted, func(other Entry) bool {
			return other.Event != want.Event && (e.Event == other.Event || slices.Equal(e.Args, other.Args))
		})
	})
	if len(live) == 0 {
		return "ccx has no entry here"
	}
	entry := live[max(0, slices.IndexFunc(live, want.sameHandler))]
	switch {
	case entry.Event != want.Event:
		return fmt.Sprintf("the entry is under %s, not %s", entry.Event, want.Event)
	case entry.Command != want.Command:
		return fmt.Sprintf("the entry's command is %q, not the vendored binary", entry.Command)
	case !slices.Equal(entry.Args, want.Args):
		return fmt.Sprintf("the entry's args are %q, not %q", entry.Args, want.Args)
	case entry.If != "":
		return fmt.Sprintf(`the entry is narrowed by "if": %q`, entry.If)
	}
	return fmt.Sprintf("the matcher is narrowed to %q", entry.Matcher)
}

// addDrift folds tools that share a reason into one Drift.
func addDrift(drifts []Drift, kind DriftKind, event agent.EventName, why string, tools ...agent.Tool) []Drift {
	for i, drift := range drifts {
		if drift.Kind == kind && drift.Event == event && drift.Why == why {
			drifts[i].Tools = append(drifts[i].Tools, tools...)
			return drifts
		}
	}
	return append(drifts, Drift{kind, event, tools, why})
}
