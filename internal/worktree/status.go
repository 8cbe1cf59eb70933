package worktree

import (
	"maps"
	"slices"

	"ccx/internal/coord"
	"ccx/internal/git"
	"ccx/internal/parallel"
	"ccx/internal/sessions"
)

// Peer is a session with the roots of the checkouts that it is in.
type Peer struct {
	sessions.Session
	In []string `json:"in"`
}

// Peers lists the roster's sessions that are anywhere in the clone.
func (r Repo) Peers(roster sessions.Roster) []Peer {
	peers := []Peer{}
	for _, c := range r.checkouts() {
		for _, s := range roster.In(c) {
			i := slices.IndexFunc(peers, func(p Peer) bool { return p.Session == s })
			if i < 0 {
				i, peers = len(peers), append(peers, Peer{Session: s})
			}
			peers[i].In = append(peers[i].In, c.Root)
		}
	}
	return peers
}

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
	s := Status{Repository: r.Name(), Sessions: r.Peers(roster), Checkouts: []Activity{}, Overlaps: []Overlap{}, Claims: []coord.Claim{}, Corrupt: []string{}}
	if r.Primary != "" {
		last, home, astray := r.astray("")
		if s.Primary = (&Standing{At: last.At, Home: last.At, MovedByAgent: astray}); astray {
			s.Primary.Home = home
		}
	}
	infos, changedIn := parallel.Map(r.checkouts(), r.inspect), map[string][]string{}
	for _, info := range infos {
		changed, waiting := names(info.changes), r.Notes().For(coord.ToCheckout(info.checkout.GitDir))
		s.Checkouts = append(s.Checkouts, Activity{info.Path, info.Primary, info.Branch, info.Operation, info.Missing || info.Error != "", append([]string{}, changed...), len(waiting)})
		for _, name := range changed {
			changedIn[name] = append(changedIn[name], info.Path)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changedIn)) {
		if len(changedIn[name]) > 1 {
			s.Overlaps = append(s.Overlaps, Overlap{name, changedIn[name], r.Policy.IsShared(name)})
		}
	}
	claims, faults := r.Claims().List()
	s.Claims, s.Gaps = append(s.Claims, claims...), r.gaps(roster, infos)
	for _, kind := range r.Policy.SequenceKinds() {
		faults = append(faults, coord.LedgerOf(r.Policy.StateDir(r.Clone), kind).Faults()...)
	}
	for _, fault := range append(faults, r.Notes().Faults()...) {
		s.Corrupt = append(s.Corrupt, fault.Error())
	}
	return s
}

// Notes is where the clone keeps its notes.
func (r Repo) Notes() coord.Notes { return coord.Notes(r.Policy.StateDir(r.Clone)) }

// Send queues a note for whichever session is in a checkout, and returns that checkout's root with who is there now.
func (r Repo) Send(name, from, message string) (root string, there []sessions.Session, err error) {
	to, err := r.find(name, r.checkouts())
	if err != nil {
		return "", nil, err
	}
	roster, note := r.Registry.Read(), coord.Note{Sent: r.Host.Now(), From: from, For: to.Root, Text: message}
	if r.Host.Env.IsAgent() {
		note.Session, note.Name = r.Registry.Self, roster.Self().Name
	}
	return to.Root, roster.In(to), r.Notes().Post(coord.ToCheckout(to.GitDir), note)
}
