package sessions

import (
	"slices"
	"time"

	"ccx/internal/home"
	"ccx/internal/marks"
	"ccx/internal/repo"
)

// The client's record follows neither cd nor a write by absolute path, so the gate marks where it sees a session work.

// Saw notes that the asking session has changed something in a checkout. A new mark is the time to drop stale ones.
func (r Registry) Saw(checkout repo.Checkout, now time.Time) {
	if r.Self == "" {
		return
	}
	if created := marks.Seen(r.Home, r.Self, checkout.GitDir).Set(now); created {
		r.dropStaleMarks(now)
	}
}

// dropStaleMarks clears the old marks of sessions that have ended.
func (r Registry) dropStaleMarks(now time.Time) {
	const stale = 7 * 24 * time.Hour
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

// HasSeen reports whether the gate has seen the asking session change something in a checkout.
func (r Registry) HasSeen(checkout repo.Checkout) bool { return seen(r.Home, r.Self, checkout) }

// seen leaves out a mark from before the worktree was made, which is for an earlier one of the same name.
func seen(dir home.Dir, session string, checkout repo.Checkout) bool {
	at := marks.Seen(dir, session, checkout.GitDir).Time()
	return session != "" && !at.IsZero() && !at.Before(checkout.Made())
}
