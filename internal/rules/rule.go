// Package rules is the one table of ccx's rules. Matchers, git hooks, `ccx rules`, verify and the doctor all come from it.
//
// A rule's id, decision and probes are in the rule_ files with its name. A rule may read the disk and ask git,
// but it prints nothing and changes nothing: it returns a Verdict, on which package enforce acts.
package rules

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
)

// ID names a rule.
type ID = policy.RuleID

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

// Rule is one row of the table. The manifest keeps the exported fields of the rows that it installed.
type Rule struct {
	ID      ID                `json:"id"`
	Default Default           `json:"default"`
	Tools   []agent.Tool      `json:"tools,omitempty"` // the default client's names for origins
	Hooks   []git.Hook        `json:"gitHooks,omitempty"`
	Watches []git.Hook        `json:"watches,omitempty"` // further git hooks, at which it can refuse nothing
	Events  []agent.EventName `json:"events,omitempty"`  // the default client's names for moments, other than BeforeCall
	Posture Posture           `json:"fails"`
	Refuses string            `json:"refuses"` // for people; see does

	// does describes a rule that refuses nothing, to follow "it".
	does string

	// judge decides about one effect of a call. It is asked about the effects of these origins and kinds.
	judge   func(Action) *Verdict
	origins origins
	on      kinds

	// check decides about a run of one of Hooks, and notice speaks after one of Watches.
	check  func(GitRun) (*Verdict, error)
	notice func(GitRun) *Verdict

	// speak says or does something at these moments of a session.
	speak   func(Session) []Verdict
	moments moments
	after   origins // of the calls that it is told of at AfterCall

	probes func() probes
	hatch  string
	// forPeers says that it protects other sessions' work, rather than the primary or the guards.
	forPeers bool
	// placedOnly says that an effect whose place is unknown is not worth a notice for this rule's sake.
	placedOnly bool
	// slow says that its work grows with the number of sessions.
	slow bool
	// ofProject says that it is one of a project's own hooks, and no row of the table.
	ofProject bool
}

// described fills in the exported fields that follow from the others.
func (r Rule) described() Rule {
	for _, origin := range r.origins {
		r.Tools = append(r.Tools, clients.Default.Tools(origin)...)
	}
	for _, hook := range clients.Default.Hooks() {
		wanted := slices.Contains(r.moments, hook.Moment) && (!hook.Failed || slices.Contains(r.after, agent.Shell))
		if wanted && hook.Moment != agent.BeforeCall {
			r.Events = append(r.Events, hook.Event)
		}
	}
	r.Posture = FailOpen
	if len(r.Hooks) > 0 {
		r.Posture = FailClosed
	}
	if r.does != "" && !r.ofProject {
		r.Refuses = "nothing: " + r.does
	}
	return r
}

// Check is the verdict on a run of a git hook. With an error, the rule could not decide.
func (r Rule) Check(run GitRun) (*Verdict, error) {
	if slices.Contains(r.Hooks, run.Hook) {
		verdict, err := r.check(run)
		return r.sign(verdict), err
	}
	if r.notice != nil {
		return r.sign(r.notice(run)), nil
	}
	return nil, nil
}

// Speak is what the rule has to say or do at a moment of a session.
func (r Rule) Speak(s Session) (verdicts []Verdict) {
	if slices.Contains(r.moments, s.Event.Moment) {
		for _, verdict := range r.speak(s) {
			if signed := r.sign(&verdict); signed != nil {
				verdicts = append(verdicts, *signed)
			}
		}
	}
	return verdicts
}

func (r Rule) sign(verdict *Verdict) *Verdict {
	if verdict == nil {
		return nil
	}
	verdict.Rule = r.ID
	if verdict.Decision == "" {
		verdict.Decision = receipts.Denied
	}
	return verdict
}

// own is this release's row for the rule. A row that was read from a manifest has only its exported fields.
func (r Rule) own() Rule {
	if r.ofProject {
		return r
	}
	own, _ := Find(r.ID)
	return own
}

// Probes lists what the doctor fires at the rule. It is empty for a rule that only another release has.
func (r Rule) Probes() []probe.Probe {
	if probes := r.own().probes; probes != nil {
		return probes()
	}
	return nil
}

// Does says what the rule does, to follow "it".
func (r Rule) Does() string {
	if does := r.own().does; does != "" {
		return does
	}
	return "refuses " + r.Refuses
}

// Hatch is the variable by which a person gets past the rule, or "".
func (r Rule) Hatch() string { return r.hatch }
