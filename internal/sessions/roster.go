package sessions

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/marks"
	"ccx/internal/repo"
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

// Read looks at every record in every config root.
func (r Registry) Read() Roster {
	roster := Roster{home: r.Home}
	roots, _ := client.Roots(host.Host{Env: r.Env}, r.Roots)
	var dirs []string
	for _, root := range roots {
		if dir := filepath.Join(root, "sessions"); len(roots) > 1 { // two may lead to one
			dirs = append(dirs, disk.Resolve(dir))
		} else {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		for _, s := range readAll(dir) {
			switch {
			case s.State == Dead:
			case r.Self != "" && (s.ID == r.Self || s.State == Live && strconv.Itoa(s.PID) == r.Env.Get("CLAUDE_PID")):
				roster.self = s
			case s.Cwd == "":
				roster.peers = append(roster.peers, peer{Session: s})
			default:
				checkout, _ := repo.Find(s.Cwd)
				roster.peers = append(roster.peers, peer{s, checkout.GitDir})
			}
		}
	}
	return roster
}

func readAll(dir string) (all []Session) {
	entries, err := os.ReadDir(dir)
	if err != nil && !disk.Absent(err) {
		all = append(all, Session{State: Unknown, Record: dir, Why: "the folder cannot be read", damaged: true})
	}
	for _, entry := range entries {
		if pid, ok := strings.CutSuffix(entry.Name(), ".json"); ok && pid != "" && strings.Trim(pid, "0123456789") == "" {
			all = append(all, read(filepath.Join(dir, entry.Name())))
		}
	}
	return all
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

// SelfSitsIn reports whether the asking session has.
func (r Roster) SelfSitsIn(checkout repo.Checkout) bool {
	own, _ := repo.Find(r.self.Cwd)
	return r.self.Cwd != "" && own.GitDir == checkout.GitDir
}

// Under is In with those that sit anywhere below the checkout's folder, which would go with it.
func (r Roster) Under(checkout repo.Checkout) []Session {
	return r.where(func(p peer) bool { return r.present(p, checkout) || disk.Contains(checkout.Root, p.Cwd) })
}

func (r Roster) present(p peer, checkout repo.Checkout) bool {
	if p.gitDir != "" && disk.Same(p.gitDir, checkout.GitDir) {
		return true
	}
	return seen(r.home, p.ID, checkout)
}

// seen leaves out a mark from before the worktree was made, which is for an earlier one of the same name.
func seen(dir home.Dir, session string, checkout repo.Checkout) bool {
	at := marks.Seen(dir, session, checkout.GitDir).Time()
	return session != "" && !at.IsZero() && !at.Before(checkout.Made())
}

// HasSeen reports whether the gate has seen the asking session change something in a checkout.
func (r Registry) HasSeen(checkout repo.Checkout) bool { return seen(r.Home, r.Self, checkout) }

// Empty reports whether there is no other session anywhere.
func (r Roster) Empty() bool { return len(r.peers) == 0 }

// Unplaced lists the sessions that could be anywhere.
func (r Roster) Unplaced() []Session { return r.where(func(p peer) bool { return p.Cwd == "" }) }

// Damaged lists the records that could not be read whole, for which the roster is incomplete.
func (r Roster) Damaged() []Session { return r.where(func(p peer) bool { return p.damaged }) }

// Self is the asking session's own record, if it has one.
func (r Roster) Self() Session { return r.self }

// Saw notes that the asking session has changed something in a checkout. A new mark is the time to drop stale ones.
func (r Registry) Saw(checkout repo.Checkout, now time.Time) {
	const stale = 7 * 24 * time.Hour
	if r.Self == "" || !marks.Seen(r.Home, r.Self, checkout.GitDir).Set(now) {
		return
	}
	old := slices.DeleteFunc(marks.AllSeen(r.Home, ""), func(m marks.Mark) bool { return now.Sub(m.Time()) < stale || m.Of(r.Self) })
	if len(old) == 0 {
		return
	}
	peers := r.Read().peers
	for _, mark := range old {
		if !slices.ContainsFunc(peers, func(p peer) bool { return mark.Of(p.ID) }) {
			mark.Clear()
		}
	}
}
