// Package report is the list of checks that verify prints, and its exit code.
package report

import (
	"slices"

	"ccx/internal/client"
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

// The layers, from the file on disk to the call that reaches it.
const (
	Source    Layer = "source"
	Installed Layer = "installed"
	Wired     Layer = "wired"
)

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
	CheckClient     ID = "client"
	CheckRule       ID = "rule"
)

// Check is one row.
type Check struct {
	ID      ID     `json:"id"`
	Layer   Layer  `json:"layer"`
	Status  Status `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix"`
	// Line is one to add to a hook that is not ccx's: the end of Fix, or another way out.
	Line string `json:"line,omitempty"`
	// ByChoice marks an Off that someone asked for.
	ByChoice bool `json:"-"`
}

// Fails reports whether the row is an accident that leaves something unguarded.
func (c Check) Fails() bool { return c.Status == Red || c.Status == Off && !c.ByChoice }

// Scanned is what the checks looked at.
type Scanned struct {
	Home          string            `json:"home"`
	Repositories  []string          `json:"repositories"`
	Checkouts     []string          `json:"checkouts"`
	ConfigRoots   []string          `json:"configRoots"`
	RejectedRoots []client.Rejected `json:"rejectedRoots"`
	SettingsFiles []string          `json:"settingsFiles"`
}

// Report is the outcome of a verify.
type Report struct {
	Schema     int      `json:"schema"`
	Exit       int      `json:"exit"`
	Checks     []Check  `json:"checks"`
	Scanned    Scanned  `json:"scanned"`
	BlindSpots []string `json:"blindSpots"`
}

// New orders the checks by layer and works out the exit code. strict counts opt-outs as failures.
func New(checks []Check, scanned Scanned, blindSpots []string, strict bool) Report {
	layers := []Layer{Source, Installed, Wired}
	slices.SortStableFunc(checks, func(a, b Check) int { return slices.Index(layers, a.Layer) - slices.Index(layers, b.Layer) })
	for _, list := range []*[]string{&scanned.Repositories, &scanned.Checkouts, &scanned.ConfigRoots, &scanned.SettingsFiles} {
		*list = OrEmpty(*list)
	}
	scanned.RejectedRoots = OrEmpty(scanned.RejectedRoots)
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

// OrEmpty makes a list that has nothing in it come out as [] in JSON, not as null.
func OrEmpty[T any](list []T) []T { return append([]T{}, list...) }
