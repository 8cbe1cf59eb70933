package worktree

import (
	"maps"
	"slices"

	"ccx/internal/coord"
	"ccx/internal/git"
	"ccx/internal/parallel"
)

// Activity is what goes on in one checkout.
type Activity struct {
	Path      string        `json:"path"`
	Primary   bool          `json:"primary"`
	Branch    string        `json:"branch"`
	Operation git.Operation `json:"operation,omitempty"`
	Unseen    bool          `json:"unseen,omitempty"` // its folder is missing, or git fails there
	Files     []string      `json:"files"`            // that are uncommitted
	Notes     int           `json:"notes"`            // that wait for it
}

// Overlap is a file that several checkouts have uncommitted.
type Overlap struct {
	File   string   `json:"file"`
	In     []string `json:"in"`
	Shared bool     `json:"shared"` // by the policy's sharedFiles
}

// Standing is where the primary is, and where it belongs.
type Standing struct {
	At           Position `json:"at"`
	Home         Position `json:"home"`
	MovedByAgent bool     `json:"movedByAgent"`
}

// Status is who is doing what in a clone.
type Status struct {
	Repository string        `json:"repository"`
	Primary    *Standing     `json:"primary"` // nil for a bare clone
	Sessions   []Peer        `json:"sessions"`
	Checkouts  []Activity    `json:"checkouts"`
	Overlaps   []Overlap     `json:"overlaps"`
	Claims     []coord.Claim `json:"claims"`
	Corrupt    []string      `json:"corrupt"` // records of ccx's own
	// Gaps says why there may be more sessions or changes.
	Gaps []string `json:"gaps"`
}

// Status looks at every checkout, and changes nothing.
func (r Repo) Status() Status {
	roster := r.everyone()
	infos := parallel.Map(r.checkouts(), r.inspect)
	activities := []Activity{}
	for _, info := range infos {
		activities = append(activities, r.activity(info))
	}
	claims, faults := r.Claims().List()
	for _, kind := range r.Policy.SequenceKinds() {
		faults = append(faults, coord.LedgerOf(r.stateDir(), kind).Faults()...)
	}
	return Status{
		Repository: r.Name(),
		Primary:    r.standing(),
		Sessions:   r.Peers(roster),
		Checkouts:  activities,
		Overlaps:   r.overlaps(activities),
		Claims:     append([]coord.Claim{}, claims...),
		Corrupt:    messages(append(faults, r.Notes().Faults()...)),
		Gaps:       r.gaps(roster, infos),
	}
}

func (r Repo) standing() *Standing {
	if r.Primary == "" {
		return nil
	}
	last, home, astray := r.astray("")
	if !astray {
		home = last.At
	}
	return &Standing{At: last.At, Home: home, MovedByAgent: astray}
}

func (r Repo) activity(info Info) Activity {
	return Activity{
		Path:      info.Path,
		Primary:   info.Primary,
		Branch:    info.Branch,
		Operation: info.Operation,
		Unseen:    info.Missing || info.Error != "",
		Files:     names(info.changes),
		Notes:     len(r.Notes().For(coord.ToCheckout(info.checkout.GitDir))),
	}
}

func (r Repo) overlaps(activities []Activity) []Overlap {
	changedIn := map[string][]string{}
	for _, activity := range activities {
		for _, name := range activity.Files {
			changedIn[name] = append(changedIn[name], activity.Path)
		}
	}
	overlaps := []Overlap{}
	for _, name := range slices.Sorted(maps.Keys(changedIn)) {
		if len(changedIn[name]) > 1 {
			overlaps = append(overlaps, Overlap{File: name, In: changedIn[name], Shared: r.Policy.IsShared(name)})
		}
	}
	return overlaps
}
