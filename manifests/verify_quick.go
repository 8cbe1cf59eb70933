package manifests

import (
	"errors"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// QuickVerify is the part of verify that is fast enough for a session's start: one checkout's git hooks and policy, and the
// settings. It hashes no binary and starts no client. It returns only the rows that fail.
func QuickVerify(h host.Host, dir home.Dir, checkout repo.Checkout) []report.Check {
	running := agent.Program{Path: string(clients.Default.Name()), Err: errors.New("it was not started")}
	v := newVerifier(h, dir, Scope{Client: func() agent.Program { return running }})
	if v.journal() && v.manifest() {
		if record, governed := v.recordOf(checkout); governed {
			v.add(slices.Concat(v.gitHooks(record), v.routes(record, checkout.Root), v.policy(record.Clone))...)
			v.add(slices.Concat(v.projectHooks(record), v.strandedChanges(checkout.Root))...)
			if record.HasTurnedBare() {
				v.add(bareChanged(record))
			}
			overrides, _ := v.client().Project(checkout.Root)
			v.add(overrides...)
		}
		v.m.Files = slices.DeleteFunc(v.m.Files, func(f File) bool { return f.Path == dir.Binary() })
		v.files()
		v.configRoots()
		if client := clients.OfAgent(h.Env); client != nil && !clients.IsDefault(client) && v.m.Wires(client) {
			v.agents([]agent.Client{client})
		}
	}
	// A session that has started ccx has loaded the settings, whatever ccx makes of their values.
	isLoaded := func(c report.Check) bool { return c.ID == report.CheckSettings && c.Status == report.Undetermined }
	return slices.DeleteFunc(v.checks, func(c report.Check) bool { return !c.Fails() || isLoaded(c) })
}

// VerifyGitHooks returns the rows of verify that say why git would not run ccx's hooks in one checkout of a governed clone.
func VerifyGitHooks(h host.Host, dir home.Dir, checkout repo.Checkout) (failed []report.Check) {
	v := newVerifier(h, dir, Scope{})
	if !v.journal() || !v.manifest() {
		return nil
	}
	if record, governed := v.recordOf(checkout); governed {
		failed = slices.Concat(v.gitHooks(record), v.routes(record, checkout.Root))
	}
	return slices.DeleteFunc(failed, func(c report.Check) bool { return !c.Fails() })
}

func (v *verifier) recordOf(checkout repo.Checkout) (record Repository, governed bool) {
	i := slices.IndexFunc(v.m.Repositories, func(r Repository) bool { return disk.Same(r.CommonDir, checkout.CommonDir) })
	if i < 0 || checkout.Root == "" {
		return record, false
	}
	return v.m.Repositories[i], true
}

// Glance is the name that 0.1.0 used.
//
// Deprecated: Use [QuickVerify].
func Glance(h host.Host, dir home.Dir, checkout repo.Checkout) []report.Check {
	return QuickVerify(h, dir, checkout)
}
