package worktree

import (
	"slices"

	"ccx/internal/coord"
	"ccx/internal/sessions"
	"ccx/internal/text"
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
			if i := slices.IndexFunc(peers, func(p Peer) bool { return p.Session == s }); i >= 0 {
				peers[i].In = append(peers[i].In, c.Root)
			} else {
				peers = append(peers, Peer{Session: s, In: []string{c.Root}})
			}
		}
	}
	return peers
}

// everyone has the asking session too, which is no peer but belongs in a list of who is where.
func (r Repo) everyone() sessions.Roster {
	r.Registry.Self = ""
	return r.Registry.Read()
}

// gaps says why there may be sessions or changes that a report lacks.
func (r Repo) gaps(roster sessions.Roster, infos []Info) []string {
	gaps, unsure := []string{}, roster.Damaged()
	for _, peer := range r.Peers(roster) {
		if peer.State != sessions.Live && !slices.Contains(unsure, peer.Session) {
			unsure = append(unsure, peer.Session)
		}
	}
	for _, s := range unsure {
		gaps = append(gaps, "there is "+s.String())
	}
	for _, info := range infos {
		if info.Error != "" {
			gaps = append(gaps, info.Path+": "+info.Error)
		}
	}
	if severed := r.Severed(); len(severed) > 0 {
		gaps = append(gaps, "git has lost the way back from "+text.Some(severed, 3)+"; run: "+r.Reattach())
	}
	return gaps
}

// primaryInUse names another session that is in the primary, or may be. It is "" when there is none.
func (r Repo) primaryInUse() string {
	roster := r.Registry.Read()
	if present := slices.Concat(roster.In(r.Main()), roster.Unplaced()); len(present) > 0 {
		return "it is in use by " + present[0].String()
	}
	return ""
}

// Claims is where the clone keeps its claims.
func (r Repo) Claims() coord.Claims { return coord.Claims(r.stateDir()) }

func keysHeldBy(claims []coord.Claim, root string) []string {
	keys := []string{}
	for _, claim := range claims {
		if claim.HeldBy(root) {
			keys = append(keys, claim.Key)
		}
	}
	return keys
}

// Notes is where the clone keeps its notes.
func (r Repo) Notes() coord.Notes { return coord.Notes(r.stateDir()) }

// Send queues a note for whichever session is in a checkout, and returns that checkout's root with who is there now.
func (r Repo) Send(name, from, message string) (root string, there []sessions.Session, err error) {
	to, err := r.find(name, r.checkouts())
	if err != nil {
		return "", nil, err
	}
	roster := r.Registry.Read()
	note := coord.Note{Sent: r.Host.Now(), From: from, For: to.Root, Text: message}
	if r.Host.Env.IsAgent() {
		note.Session, note.Name = r.Registry.Self, roster.Self().Name
	}
	return to.Root, roster.In(to), r.Notes().Post(coord.ToCheckout(to.GitDir), note)
}
