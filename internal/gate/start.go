package gate

import (
	"errors"
	"fmt"
	"sync"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// starters holds what each rule that runs at the start of a session has to say, or nil.
var starters = map[rules.ID]func(start) *rules.Refusal{rules.Selfheal: selfheal, rules.Banner: banner, rules.Announce: announce}

// start is the start of a session in a governed repository.
type start struct {
	*response
	repo     worktree.Repo
	checkout repo.Checkout
	roster   func() sessions.Roster
}

func (r *response) start() {
	r.call.Cwd = disk.Resolve(r.call.Cwd)
	checkout, _ := repo.Find(r.call.Cwd)
	clone, governed := r.Guards.Repositories.Governing(checkout)
	if !governed {
		return
	}
	policy, _ := config.Load(clone, r.Env) // a broken one leaves the defaults in force
	registry := r.registry(r.call)
	s := start{r, worktree.Repo{Clone: clone, Policy: policy, Host: r.host, Home: r.Home, Marks: r.Logs, Registry: registry}, checkout, sync.OnceValue(registry.Read)}
	for _, rule := range r.Guards.Enabled().On(client.SessionStart) {
		said := starters[rule.ID](s)
		if said != nil {
			said.Rule = rule.ID
			r.tell(said, clone.Name())
		}
	}
}

func selfheal(s start) *rules.Refusal {
	if s.call.Source != client.Startup {
		return nil
	}
	restored, err := s.repo.Heal(s.call.Cwd)
	if errors.Is(err, worktree.ErrAtHome) {
		return nil
	}
	found := fmt.Sprintf("an agent or the client had left %s, the primary checkout that sessions share, on %s.", s.repo.Primary, restored.From)
	said := &rules.Refusal{
		Deed: rules.Repaired, ToUser: true, Gist: fmt.Sprintf("from %s to %s", restored.From, restored.To),
		Why: fmt.Sprintf("%s It is back on %s, and nothing is lost.", found, restored.To), Next: "Work in a worktree of your own.",
	}
	if restored.Kept != "" {
		said.Why += " The detached commits are kept as " + restored.Kept + "."
	}
	if err != nil {
		said.Deed, said.Gist = rules.Noticed, "left on "+restored.From.String()
		said.Why = fmt.Sprintf("%s It belongs on %s, but ccx touched nothing, because %v.", found, restored.To, err)
		said.Next = "Tell the user. Once that is over, this puts it back: " + s.repo.Command("", "restore").In(text.Sh)
		if next := hint.Of(err); next != "" {
			said.Details = []string{"To get there, " + next}
		}
	}
	if dead := s.repo.DeadFolder(s.call.Cwd); dead != "" {
		said.Details = append(said.Details, "This session's folder, "+dead+", has no .git, so it is part of the primary.")
	}
	return said
}
