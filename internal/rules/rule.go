// Package rules is the one table of ccx's rules. Matchers, git hooks, `ccx rules`, verify and the doctor all come from it.
// Each rule_ file has one rule's id, verdict and probes. A verdict prints nothing: the gate and package githooks act on it.
package rules

import (
	"strings"

	"ccx/internal/client"
	"ccx/internal/probe"
)

// ID names a rule.
type ID string

// Default is a rule's state before anyone chooses.
type Default string

// The defaults.
const (
	Always Default = "always" // cannot be disabled
	On     Default = "on"
	OptIn  Default = "opt-in"
)

// Posture is what a rule does when it cannot decide.
type Posture string

// The postures.
const (
	FailOpen   Posture = "open"
	FailClosed Posture = "closed"
)

// Rule is one row of the table. The manifest keeps a copy of the rows that it installed.
type Rule struct {
	ID      ID             `json:"id"`
	Default Default        `json:"default"`
	Tools   []client.Tool  `json:"tools,omitempty"`
	Hooks   []GitHook      `json:"gitHooks,omitempty"`
	Watches []GitHook      `json:"watches,omitempty"` // the further git hooks that only gather what it goes by
	Events  []client.Event `json:"events,omitempty"`  // of the client's, other than tool calls
	Posture Posture        `json:"fails"`
	Refuses string         `json:"refuses"`

	// A rule has one of these three verdicts, by where it runs.
	judge func(Action) *Ruling
	check func(GitRun) (*Ruling, error)
	greet func(Start) *Ruling

	on     kinds // the effects that judge is asked about
	probes func() probes
	hatch  string
	// forPeers says that it protects other sessions' work, rather than the primary or the guards.
	forPeers bool
	// placedOnly says that an effect whose place is unknown is not worth a notice for this rule's sake.
	placedOnly bool
}

// Judge is the verdict on one effect of a tool call.
func (r Rule) Judge(action Action) *Ruling { return r.sign(r.judge(action)) }

// Check is the verdict on a run of a git hook. With an error, the rule could not decide.
func (r Rule) Check(run GitRun) (*Ruling, error) {
	ruling, err := r.check(run)
	return r.sign(ruling), err
}

// Greet is what the rule has to say at the start of a session.
func (r Rule) Greet(start Start) *Ruling { return r.sign(r.greet(start)) }

func (r Rule) sign(ruling *Ruling) *Ruling {
	if ruling != nil {
		ruling.Rule = r.ID
	}
	return ruling
}

// MindsUnplaced reports whether the model should hear that the rule could not tell where an effect lands.
func (r Rule) MindsUnplaced() bool { return !r.placedOnly }

// Care is what the model should see to itself when the rule could not decide.
func (r Rule) Care() string {
	if r.forPeers {
		return "Make sure that it spoils no other session's work."
	}
	return "Make sure that it changes neither a primary checkout nor the guards."
}

// Probes lists what the doctor fires at the rule. It is empty for a row from another release's table.
func (r Rule) Probes() []probe.Probe {
	if own, known := Find(r.ID); known && own.probes != nil {
		return own.probes()
	}
	return nil
}

// Does says what the rule does, to follow "it".
func (r Rule) Does() string {
	if deed, refusesNothing := strings.CutPrefix(r.Refuses, "nothing: "); refusesNothing {
		return deed
	}
	return "refuses " + r.Refuses
}

// Hatch is the variable by which a person gets past the rule, or "".
func (r Rule) Hatch() string { return r.hatch }
