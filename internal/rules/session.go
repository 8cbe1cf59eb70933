package rules

import (
	"slices"
	"sync"

	"ccx/internal/agent"
	"ccx/internal/agent/sessions"
	"ccx/internal/analysis/effects"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/worktree"
)

// Setting is what every rule may go by, wherever it runs.
type Setting struct {
	Host   host.Host
	Home   home.Dir
	Logs   home.Dir // has the marks and receipts: Home, but for the doctor's probes
	Guards guards.Guards
	Pauses exceptions.Pauses
}

// NewSetting is the setting of a hook that runs for a session. The doctor's probes are never paused, so that they prove the rules.
func NewSetting(h host.Host, dir home.Dir, state guards.Guards, session string) Setting {
	scene := probe.In(h.Env)
	s := Setting{Host: h, Home: dir, Logs: scene.Logs(dir, session, h.Env), Guards: state}
	s.Guards.Repositories = scene.Over(state.Repositories)
	// A scene that names a real clone must not turn its rules off.
	if _, isReal := state.Repositories.Governing(scene.Clone().Main()); scene != "" && !isReal {
		name, commonDir := probe.HookIn(h.Env)
		s.withProbedHook(scene.Clone(), name, commonDir)
	}
	if !s.IsProbe() {
		s.Pauses = exceptions.Paused(dir, h.Now())
	}
	return s
}

// IsProbe reports whether the doctor has started the hook. No exception is made or recorded for a probe.
func (s Setting) IsProbe() bool { return s.Logs != s.Home }

// Session is one event of an agent's session, as the rules see it.
type Session struct {
	Setting
	Client agent.Client
	Event  agent.Event
	// Effects are those of a call that goes ahead.
	Effects []effects.Effect
	// Allowed are the rules that a person has let this call past.
	Allowed []ID
	// Drift lists what a quick verify finds wrong in a checkout.
	Drift func(repo.Checkout) []report.Check
	// IsHooked reports whether a checkout's clone has ccx's git hooks.
	IsHooked func(repo.Checkout) bool

	roster func() sessions.Roster
	here   func() repo.Checkout
	wiring func() agent.Wiring
}

// NewSession prepares an event for the rules. What costs a file or a process is looked up only when a rule asks.
func NewSession(setting Setting, client agent.Client, event agent.Event) Session {
	s := Session{Setting: setting, Client: client, Event: event}
	s.roster = sync.OnceValue(s.Registry().Read)
	s.here = sync.OnceValue(func() repo.Checkout {
		checkout, _ := repo.Find(disk.Resolve(event.Cwd))
		return checkout
	})
	s.wiring = sync.OnceValue(func() agent.Wiring {
		wiring := Enabled(setting.Guards).Wiring(setting.Home.Binary(), setting.Guards.FailClosed)
		wiring.Guards, wiring.Primaries = setting.Home.Guards(), setting.Guards.Repositories.Primaries()
		return wiring
	})
	return s
}

// Registry is where to look for the other sessions.
func (s Session) Registry() sessions.Registry {
	return sessions.Registry{Env: s.Host.Env, Roots: s.Guards.ConfigRoots, Home: s.Logs, Self: s.Event.Session}
}

func (s Session) repo(clone repo.Clone, pol policy.Policy) worktree.Repo {
	return worktree.Repo{Clone: clone, Policy: pol, Host: s.Host, Home: s.Home, Marks: s.Logs, Registry: s.Registry()}
}

// ownRepo is the repository that the session sits in, if that is governed.
func (s Session) ownRepo() (r worktree.Repo, governed bool) {
	clone, governed := s.Guards.Repositories.Governing(s.here())
	if !governed {
		return r, false
	}
	return s.loadRepo(clone), true
}

func (s Session) loadRepo(clone repo.Clone) worktree.Repo {
	pol, _ := policy.Load(clone, s.Host.Env) // a broken one leaves the defaults in force
	return s.repo(clone, pol)
}

// ownCheckout is the one that the session sits in. The analysis of its call has usually found that already.
func (s Session) ownCheckout() repo.Checkout {
	if i := slices.IndexFunc(s.Effects, func(e effects.Effect) bool { return e.Kind == effects.Launch && e.Path == s.Event.Cwd }); i >= 0 {
		return s.Effects[i].Checkout
	}
	return s.here()
}

// checkoutsInUse lists the checkout that the session sits in, and those in which its call changes or runs something.
func (s Session) checkoutsInUse() []repo.Checkout {
	checkouts := []repo.Checkout{s.ownCheckout()}
	for _, e := range s.Effects {
		if (e.Works() || e.Kind == effects.Launch) && !slices.Contains(checkouts, e.Checkout) {
			checkouts = append(checkouts, e.Checkout)
		}
	}
	return checkouts
}
