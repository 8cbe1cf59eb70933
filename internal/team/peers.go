package team

import (
	"maps"
	"slices"

	"ccx/internal/agent/sessions"
	"ccx/internal/git/repo"
)

// Peer is a session with the roots of the checkouts that it is in.
type Peer struct {
	sessions.Session
	In []string `json:"in"`
}

// Peers lists the roster's sessions that are anywhere in a clone.
func Peers(clone repo.Clone, roster sessions.Roster) []Peer {
	peers := []Peer{}
	for _, c := range clone.Sorted() {
		for _, s := range roster.In(c) {
			if i := slices.IndexFunc(peers, func(p Peer) bool { return p.Session == s }); i >= 0 {
				peers[i].In = append(peers[i].In, c.Root)
			} else {
				peers = append(peers, Peer{Session: s, In: []string{c.Root}})
			}
		}
	}
	return peers
}

// Uncertain lists the sessions that may or may not be at work in a clone.
func Uncertain(clone repo.Clone, roster sessions.Roster) []sessions.Session {
	uncertain := roster.Damaged()
	for _, peer := range Peers(clone, roster) {
		if peer.State != sessions.Live && !slices.Contains(uncertain, peer.Session) {
			uncertain = append(uncertain, peer.Session)
		}
	}
	return uncertain
}

// Overlap is a file that has uncommitted changes in several checkouts.
type Overlap struct {
	File   string   `json:"file"`
	In     []string `json:"in"`
	Shared bool     `json:"shared"` // by the policy's sharedFiles
}

// Overlaps takes the checkouts in which each file is changed, and returns the files that have several, sorted by name.
func Overlaps(changedIn map[string][]string, isShared func(name string) bool) []Overlap {
	overlaps := []Overlap{}
	for _, name := range slices.Sorted(maps.Keys(changedIn)) {
		if len(changedIn[name]) > 1 {
			overlaps = append(overlaps, Overlap{File: name, In: changedIn[name], Shared: isShared(name)})
		}
	}
	return overlaps
}

// KeysHeldBy lists the keys of the claims that belong to the checkout at root.
func KeysHeldBy(claims []Claim, root string) []string {
	keys := []string{}
	for _, claim := range claims {
		if claim.HeldBy(root) {
			keys = append(keys, claim.Key)
		}
	}
	return keys
}
