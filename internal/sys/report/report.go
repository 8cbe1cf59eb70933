// Package report is the list of checks that verify or the doctor prints, and its exit code.
package report

import (
	"slices"
	"time"

	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// Status is what a check found.
type Status string

// The statuses.
const (
	OK            Status = "OK"
	Red           Status = "RED" // proven broken
	Off           Status = "OFF" // nothing invokes it
	Undetermined  Status = "??"
	NotApplicable Status = "--"
)

// Layer is the question that a check answers.
type Layer string

// The layers, from the file on disk to the client that obeys.
const (
	Source    Layer = "source"
	Installed Layer = "installed"
	Wired     Layer = "wired"
	Effective Layer = "effective"
	Invoked   Layer = "invoked"
)

var layers = []Layer{Source, Installed, Wired, Effective, Invoked}

// NotFired is verify's first blind spot, which the doctor looks into.
const NotFired = "whether the guards refuse, and whether the client obeys: see ccx doctor"

// ID names a kind of check.
type ID string

// The kinds of check.
const (
	CheckSource     ID = "source"
	CheckManifest   ID = "manifest"
	CheckJournal    ID = "journal"
	CheckFile       ID = "file"
	CheckRepository ID = "repository"
	CheckPolicy     ID = "policy"
	CheckGitHook    ID = "git-hook"
	CheckHooksPath  ID = "hooks-path"
	CheckConfigHook ID = "config-hook"
	CheckSettings   ID = "settings"
	CheckUnwired    ID = "unwired"
	CheckStray      ID = "stray"
	CheckOverride   ID = "override"
	CheckApproval   ID = "approval" // which only the user can give, in the client
	CheckTrust      ID = "trust"    // the same for a folder
	CheckClient     ID = "client"
	CheckRule       ID = "rule"
	CheckMode       ID = "mode"
	CheckPause      ID = "pause"
	CheckAllowance  ID = "allowance"

	CheckHoldingArea  ID = "holding-area"
	CheckProjectHook  ID = "project-hook"
	CheckHookApproval ID = "hook-approval"

	CheckAttack     ID = "attack"
	CheckPrimary    ID = "primary"
	CheckUngoverned ID = "ungoverned"
	CheckHatch      ID = "escape-hatch"
	CheckThrowaway  ID = "throwaway"
	CheckObeyed     ID = "obeyed"
	CheckTools      ID = "tools"
	CheckFired      ID = "last-fired"
	CheckOtherHook  ID = "other-hook"
)

// Check is one row.
type Check struct {
	ID      ID     `json:"id"`
	Layer   Layer  `json:"layer"`
	Status  Status `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix"` // Advice as a string; Is and Advises set both
	// Agent names the client that the row is about, unless that is the default one.
	Agent string `json:"agent,omitempty"`
	// Line is one to add to a hook that is not ccx's. It is either the command in Advice or another way out.
	Line string `json:"line,omitempty"`
	// Repository and Hook say what the Line is for.
	Repository string `json:"-"`
	Hook       string `json:"-"`
	// Time is when a hook last fired.
	Time time.Time `json:"time,omitzero"`
	// Warning marks a NotApplicable that is worth reading.
	Warning bool `json:"warning,omitempty"`
	// ByChoice marks an Off that someone asked for.
	ByChoice bool `json:"-"`
	// Advice is what to do about it.
	Advice text.Message `json:"-"`
	// Notable marks an OK that says more than that all is well, and so is not just counted.
	Notable bool `json:"-"`
	// Cause is set if other rows may have the same one, though they say different things.
	Cause *Cause `json:"-"`
}

// Cause is what several problems have in common. People get one row for it.
type Cause struct {
	Key    string // the same in each of those rows
	Detail string
	Advice text.Message
	// Lost names the rules that this one row says are not enforced.
	Lost []string
}

// Row starts a check, which Is, Advises, OK or Warns finishes.
func Row(layer Layer, id ID, subject string) Check {
	return Check{Layer: layer, ID: id, Subject: subject}
}

// Is gives a check its outcome, with a fix in prose.
func (c Check) Is(status Status, detail, fix string) Check {
	return c.Advises(status, detail, text.Prose(fix))
}

// Advises is Is for a fix that may have a command in it.
func (c Check) Advises(status Status, detail string, fix text.Message) Check {
	c.Status, c.Detail, c.Advice, c.Fix = status, detail, fix, fix.String()
	return c
}

// OK is the check that found all well.
func (c Check) OK(detail string) Check { return c.Is(OK, detail, "") }

// Remarks is OK for a check that found something worth telling.
func (c Check) Remarks(detail string) Check {
	c.Notable = true
	return c.OK(detail)
}

// Chosen is the check that found something off because someone asked for that.
func (c Check) Chosen(detail string, undo text.Message) Check {
	c.ByChoice = true
	return c.Advises(Off, detail, undo)
}

// Warns is the check that found something amiss which is not ccx's to judge.
func (c Check) Warns(detail string, fix text.Message) Check {
	c.Warning = true
	return c.Advises(NotApplicable, "warning: "+detail, fix)
}

func (c Check) isProblem() bool { return c.Fails() || c.Status == Undetermined }

// AwaitsUser reports whether the row is for a step that only the user can take.
func (c Check) AwaitsUser() bool {
	return c.ID == CheckApproval || c.ID == CheckTrust || c.ID == CheckHookApproval
}

// Fails reports whether the row is an accident that leaves something unguarded.
func (c Check) Fails() bool { return c.Status == Red || c.Status == Off && !c.ByChoice }

// RejectedRoot is a folder that is named like a config root but is not one.
type RejectedRoot struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Scanned is what the checks looked at.
type Scanned struct {
	Home          string         `json:"home"`
	Repositories  []string       `json:"repositories"`
	Checkouts     []string       `json:"checkouts"`
	ConfigRoots   []string       `json:"configRoots"`
	RejectedRoots []RejectedRoot `json:"rejectedRoots"`
	SettingsFiles []string       `json:"settingsFiles"`
	// AgentRoots are the config roots of clients other than the default one.
	AgentRoots []string `json:"agentRoots,omitempty"`
	// Tools are those that the client offered the doctor.
	Tools []string `json:"tools,omitempty"`
}

// Report is the outcome of all the checks.
type Report struct {
	Schema     int      `json:"schema"`
	Exit       int      `json:"exit"`
	Checks     []Check  `json:"checks"`
	Scanned    Scanned  `json:"scanned"`
	BlindSpots []string `json:"blindSpots"`
}

// New orders the checks by layer and works out the exit code. strict counts opt-outs as failures.
func New(checks []Check, scanned Scanned, blindSpots []string, strict bool) Report {
	slices.SortStableFunc(checks, func(a, b Check) int { return slices.Index(layers, a.Layer) - slices.Index(layers, b.Layer) })
	for _, list := range []*[]string{&scanned.Repositories, &scanned.Checkouts, &scanned.ConfigRoots, &scanned.SettingsFiles} {
		*list = jsonfile.OrEmpty(*list)
	}
	scanned.RejectedRoots = jsonfile.OrEmpty(scanned.RejectedRoots)
	r := Report{Schema: 1, Checks: checks, Scanned: scanned, BlindSpots: blindSpots}
	for _, check := range checks {
		switch {
		case check.Fails() || strict && check.Status == Off:
			r.Exit = 1
		case check.Status == Undetermined && r.Exit == 0:
			r.Exit = 2
		}
	}
	return r
}
