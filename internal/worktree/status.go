package worktree

import (
	"ccx/internal/git"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// Activity is what goes on in one checkout.
type Activity struct {
	Path       string        `json:"path"`
	Primary    bool          `json:"primary"`
	Branch     string        `json:"branch"`
	Operation  git.Operation `json:"operation,omitempty"`
	Unreadable bool          `json:"unseen,omitempty"` // its folder is missing, or git fails there
	Files      []string      `json:"files"`            // those with uncommitted changes
	Notes      int           `json:"notes"`            // how many wait for it
}

// PrimaryState is where the primary is, and where it belongs.
type PrimaryState struct {
	At           Position `json:"at"`
	Expected     Position `json:"home"`
	MovedByAgent bool     `json:"movedByAgent"`
}

// Status is who is doing what in a clone.
type Status struct {
	Repository string         `json:"repository"`
	Primary    *PrimaryState  `json:"primary"` // nil for a bare clone
	Sessions   []team.Peer    `json:"sessions"`
	Checkouts  []Activity     `json:"checkouts"`
	Overlaps   []team.Overlap `json:"overlaps"`
	Claims     []team.Claim   `json:"claims"`
	Corrupt    []string       `json:"corrupt"` // ccx's own records that cannot be read
	// Gaps says why there may be more sessions or changes.
	Gaps []text.Message `json:"gaps"`
}

// Status looks at every checkout, and changes nothing.
func (r Repo) Status() Status {
	roster := r.allSessions()
	infos := parallel.Map(r.Sorted(), r.inspect)
	activities, changedIn := []Activity{}, map[string][]string{}
	for _, info := range infos {
		activities = append(activities, r.activity(info))
		for _, name := range names(info.changes) {
			changedIn[name] = append(changedIn[name], info.Path)
		}
	}
	claims, faults := r.Claims().List()
	for _, kind := range r.Policy.SequenceKinds() {
		faults = append(faults, team.LedgerOf(r.stateDir(), kind).Faults()...)
	}
	return Status{
		Repository: r.Name(),
		Primary:    r.primaryState(),
		Sessions:   team.Peers(r.Clone, roster),
		Checkouts:  activities,
		Overlaps:   team.Overlaps(changedIn, r.Policy.IsShared),
		Claims:     append([]team.Claim{}, claims...),
		Corrupt:    messages(append(faults, r.Notes().Faults()...)),
		Gaps:       r.gaps(roster, infos),
	}
}

func (r Repo) primaryState() *PrimaryState {
	if r.Primary == "" {
		return nil
	}
	last, expected, astray := r.astray("")
	if !astray {
		expected = last.At
	}
	return &PrimaryState{At: last.At, Expected: expected, MovedByAgent: astray}
}

func (r Repo) activity(info Info) Activity {
	return Activity{
		Path:       info.Path,
		Primary:    info.Primary,
		Branch:     info.Branch,
		Operation:  info.Operation,
		Unreadable: info.Missing || info.Error != "",
		Files:      names(info.changes),
		Notes:      len(r.Notes().For(team.ToCheckout(info.checkout.GitDir))),
	}
}
