package sessions

import (
	"cmp"
	"slices"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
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

// Made notes that the asking session has made a worktree. That does not put it there, since it may be for another session.
func (r Registry) Made(checkout repo.Checkout, now time.Time) {
	if r.Self != "" {
		marks.Seen(r.Home, r.Self, madeKey+checkout.GitDir).Set(now)
	}
}

const madeKey = "made "

// LastUsed is when the asking session last changed something in a worktree or, failing that, made it. It is zero if it did neither.
func (r Registry) LastUsed(checkout repo.Checkout) time.Time {
	return cmp.Or(markTime(r.Home, r.Self, "", checkout), markTime(r.Home, r.Self, madeKey, checkout))
}

func seen(dir home.Dir, session string, checkout repo.Checkout) bool {
	return !markTime(dir, session, "", checkout).IsZero()
}

// markTime leaves out a mark from before the worktree was made, which is for an earlier one of the same name.
func markTime(dir home.Dir, session, key string, checkout repo.Checkout) time.Time {
	if at := marks.Seen(dir, session, key+checkout.GitDir).Time(); session != "" && !at.IsZero() && !at.Before(checkout.Made()) {
		return at
	}
	return time.Time{}
}
