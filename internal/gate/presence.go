package gate

import (
	"fmt"
	"slices"
	"time"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

func (g Gate) registry(call client.Call) sessions.Registry {
	return sessions.Registry{Env: g.Env, Roots: g.Guards.ConfigRoots, Home: g.Logs, Self: call.Session}
}

// notePresence marks each governed checkout that an allowed call changes. The
// client's own record of a session follows neither cd nor a write by absolute path.
func (g Gate) notePresence(call client.Call, all []effects.Effect, now time.Time) {
	var noted []repo.Checkout
	for _, e := range all {
		if _, governed := g.Guards.Repositories.Governing(e.Checkout); governed && e.Works() && !slices.Contains(noted, e.Checkout) {
			noted = append(noted, e.Checkout)
			g.registry(call).Saw(e.Checkout, now)
		}
	}
}

func (f facts) Peers() []sessions.Session { return f.sure(f.roster().In(f.Checkout)) }

func (f facts) Occupied() (root string, by []sessions.Session) {
	for _, checkout := range f.taken() {
		if by := f.sure(f.roster().Under(checkout)); len(by) > 0 {
			return checkout.Root, by
		}
	}
	return "", nil
}

// sure raises a doubt if there may be a session that is not among those found.
func (f facts) sure(found []sessions.Session) []sessions.Session {
	if unplaced := f.roster().Unplaced(); len(found) == 0 && len(unplaced) > 0 {
		f.unsure(fmt.Errorf("the worktree may be in use by %s", unplaced[0]))
	}
	return found
}
