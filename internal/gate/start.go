package gate

import (
	"sync"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/worktree"
	"ccx/manifests"
)

// start runs the rules for the start of a session, if that is in a governed repository.
func (r *response) start() {
	r.call.Cwd = disk.Resolve(r.call.Cwd)
	checkout, _ := repo.Find(r.call.Cwd)
	clone, governed := r.Guards.Repositories.Governing(checkout)
	if !governed {
		return
	}
	policy, _ := config.Load(clone, r.Env) // a broken one leaves the defaults in force
	registry := r.registry(r.call)
	start := rules.Start{
		Repo: worktree.Repo{Clone: clone, Policy: policy, Host: r.host, Home: r.Home, Marks: r.Logs, Registry: registry},
		Call: r.call, Checkout: checkout, InPrimary: r.Guards.Repositories.IsPrimary(checkout),
		Roster: sync.OnceValue(registry.Read),
		Drift:  func() []report.Check { return manifests.Glance(r.host, r.Home, checkout) },
	}
	for _, rule := range r.Guards.Enabled().On(client.SessionStart) {
		if said := rule.Greet(start); said != nil {
			r.tell(said, clone.Name())
		}
	}
}
