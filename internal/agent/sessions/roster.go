package sessions

import (
	"slices"

	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Registry is where to look for sessions, and who is asking.
type Registry struct {
	Env   host.Env
	Roots []string // the config roots that install wired; those of the environment are added
	Home  home.Dir // that has the marks of where the gate saw sessions write
	Self  string   // the asking session's id, or ""
}

// Roster is the sessions that are not dead. An empty one is a complete answer.
type Roster struct {
	home  home.Dir
	peers []peer
	self  Session
}

type peer struct {
	Session
	gitDir string // of the deepest checkout that holds its folder
}

// Read looks at the default client's records, and at ccx's own.
func (r Registry) Read() Roster {
	all := r.registered()
	roster, ownPID := Roster{home: r.Home}, clients.Caller(r.Env).PID
	for _, s := range append(r.unregistered(all), all...) {
		if r.Self != "" && (s.ID == r.Self || s.State == Live && s.PID == ownPID) {
			roster.self = s
		} else {
			roster.peers = append(roster.peers, peer{s, s.checkout().GitDir})
		}
	}
	return roster
}

func (r Roster) where(keep func(peer) bool) (found []Session) {
	for _, p := range r.peers {
		if keep(p) {
			found = append(found, p.Session)
		}
	}
	return found
}

// In lists the other sessions that sit in a checkout, or that the gate has seen write there.
func (r Roster) In(checkout repo.Checkout) []Session {
	return r.where(func(p peer) bool { return r.present(p, checkout) })
}

// Sits reports whether another live session has its own folder in a checkout.
func (r Roster) Sits(checkout repo.Checkout) bool {
	return slices.ContainsFunc(r.peers, func(p peer) bool { return p.State == Live && p.gitDir == checkout.GitDir })
}

// SelfSitsIn reports whether the asking session has its own folder in a checkout.
func (r Roster) SelfSitsIn(checkout repo.Checkout) bool {
	return r.self.Cwd != "" && r.self.checkout().GitDir == checkout.GitDir
}

// Under is In with those that sit anywhere below the checkout's folder, which would go with it.
func (r Roster) Under(checkout repo.Checkout) []Session {
	return r.where(func(p peer) bool { return r.present(p, checkout) || disk.Contains(checkout.Root, p.Cwd) })
}

func (r Roster) present(p peer, checkout repo.Checkout) bool {
	return p.gitDir != "" && disk.Same(p.gitDir, checkout.GitDir) || seen(r.home, p.ID, checkout)
}

// Empty reports whether there is no other session anywhere.
func (r Roster) Empty() bool { return len(r.peers) == 0 }

// Unplaced lists the sessions that could be anywhere.
func (r Roster) Unplaced() []Session { return r.where(func(p peer) bool { return p.Cwd == "" }) }

// Damaged lists the records that could not be read whole, for which the roster is incomplete.
func (r Roster) Damaged() []Session { return r.where(func(p peer) bool { return p.damaged }) }

// Self is the asking session's own record, if it has one.
func (r Roster) Self() Session { return r.self }
