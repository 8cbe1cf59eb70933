package gate

import (
	"fmt"
	"slices"
	"time"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/collision"
	"ccx/internal/effects"
	"ccx/internal/repo"
	"ccx/internal/rules"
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

// Rivals minds a worktree that nobody is in only for a file tool. A script may write thousands of files.
func (f facts) Rivals(name string) collision.Finding {
	const mostFiles = 200
	search := collision.Search{Clone: f.clone, Own: f.Checkout, Env: f.Env, Roster: f.roster()}
	search.Deserted = f.call.Tool.EditsFile() || len(search.Roster.Unplaced()) > 0
	if !search.Deserted && len(f.company.get(f.Checkout.GitDir, search.Company)) == 0 || !argv.Word(name).Exact() {
		return collision.Finding{}
	}
	if len(f.rivals) >= mostFiles {
		f.unsure(fmt.Errorf("the command changes more than %d files, too many to look for collisions", mostFiles))
		return collision.Finding{}
	}
	return f.rivals.get(f.Path, func() collision.Finding {
		found, err := search.For(name)
		f.unsure(err)
		return found
	})
}

func (f facts) Enabled(id rules.ID) bool { return slices.Contains(f.Guards.Rules, id) }

// sure raises a doubt if there may be a session that is not among those found.
func (f facts) sure(found []sessions.Session) []sessions.Session {
	if unplaced := f.roster().Unplaced(); len(found) == 0 && len(unplaced) > 0 {
		f.unsure(fmt.Errorf("the worktree may be in use by %s", unplaced[0]))
	}
	return found
}
