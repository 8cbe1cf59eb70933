// Package doctor fires every control on purpose, by the way that git and the
// client would take, and reports whether each refuses what it must and no more.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/manifests"
)

// Options is what a person asks of the doctor.
type Options struct {
	Repo        string // a resolved path; empty for all governed repositories
	SkipAttacks bool
	Client      bool
	ClientPath  string // empty to look in the usual places
	ManagedDir  string
	Progress    func(doing string) // called by one goroutine at a time
}

// doctor is one run of the doctor.
type doctor struct {
	Options
	host      host.Host
	home      home.Dir
	targets   []target // the default client first
	verified  report.Report
	setting   rules.Setting
	enabled   rules.Set
	clones    repo.Clones // in scope
	workspace workspace

	mu    sync.Mutex // guards the rest, and calls of Progress
	fired int
	spots []string
}

// Examine verifies, and then fires. It has removed all that it made when it returns, which it does soon after ctx ends.
func Examine(ctx context.Context, h host.Host, dir home.Dir, o Options) report.Report {
	d := &doctor{Options: o, host: h, home: dir, workspace: workspace{ctx: ctx, host: h}}
	program := sync.OnceValue(func() agent.Program { return clients.Default.Program(o.ClientPath, h.Env) })
	o.Progress("verifying")
	d.verified = manifests.Verify(h, dir, manifests.Scope{Repo: o.Repo, ManagedDir: o.ManagedDir, Client: program})
	m, _ := manifests.Load(dir) // verify has reported any fault
	d.enabled, d.setting = m.Enabled(), m.Setting(h, dir)
	d.findTargets(m, program)
	for _, record := range m.Repositories {
		if slices.Contains(d.verified.Scanned.Repositories, record.Name()) {
			d.clones = append(d.clones, record.Clone)
		}
	}

	var effective, invoked []report.Check
	var tools []agent.Tool
	scanned := d.verified.Scanned
	parallel.Do(func() { invoked, tools = d.invoked() }, func() { effective = d.effective() })

	d.linkConsequences(effective)
	d.linkConsequences(invoked)
	for _, tool := range tools {
		scanned.Tools = append(scanned.Tools, string(tool))
	}
	leftovers := d.workspace.cleanUp()
	otherHooks := d.verifier().OtherHooks(d.userSettings(), d.otherSettings())
	notes := slices.Concat(d.policies(), d.escapeVariables(), otherHooks)
	checks := slices.Concat(d.verified.Checks, effective, notes, invoked, d.lastFired(), leftovers)
	slices.Sort(d.spots)
	spots := slices.DeleteFunc(d.verified.BlindSpots, func(spot string) bool { return spot == report.NotFired })
	return report.New(checks, scanned, append(slices.Compact(d.spots), spots...), false)
}

func (d *doctor) effective() []report.Check {
	if r, cannot := d.cannotFire(report.Row(report.Effective, report.CheckAttack, "every rule")); cannot {
		return []report.Check{r}
	}
	var checks []report.Check
	found := results{}
	if !d.SkipAttacks {
		var byGit results
		parallel.Do(func() { byGit = d.fireGitHooks() }, func() { checks = d.fireGates(found) })
		for id, some := range byGit {
			found[id] = append(found[id], some...)
		}
	}
	var attacks []report.Check
	for _, rule := range d.enabled {
		r := report.Row(report.Effective, report.CheckAttack, string(rule.ID))
		switch {
		case d.SkipAttacks:
			attacks = append(attacks, skipped(r))
		case len(rule.Probes()) == 0:
			attacks = append(attacks, r.Advises(report.Undetermined, "this ccx has no probe for it", d.installedDoctor()))
		default:
			attacks = append(attacks, d.rows(r, found[rule.ID], rule.Does())...)
		}
	}
	for _, clone := range d.clones { // last, and one by one, since a heavy hook would make other probes late
		attacks = append(attacks, d.fireProject(clone)...)
	}
	return append(attacks, checks...)
}

func skipped(r report.Check) report.Check {
	return r.Is(report.Undetermined, "not fired, because of --skip-attacks", "run the doctor without that flag")
}

// cannotFire reports whether no probe can be fired, and fills in a row with the reason.
func (d *doctor) cannotFire(r report.Check) (report.Check, bool) {
	if len(d.enabled) == 0 {
		return d.nothingToFire(r), true
	}
	// Another build has other rules and writes other receipts, so this one's probes would take healthy guards for broken.
	differs := func(c report.Check) bool { return c.ID == report.CheckSource && c.Status != report.OK }
	if d.host.Executable != d.home.Binary() && slices.ContainsFunc(d.verified.Checks, differs) {
		const detail = "not fired: the hooks run another build of ccx, which only its own doctor can test"
		return r.Advises(report.Undetermined, detail, d.installedDoctor()), true
	}
	return r, false
}

// nothingToFire is the row for a home that has no record of which rules are on.
func (d *doctor) nothingToFire(r report.Check) report.Check {
	fix := d.verified.Checks[max(0, slices.IndexFunc(d.verified.Checks, report.Check.Fails))].Advice
	if disk.Exists(d.home.Guards()) {
		return r.Advises(report.Undetermined, "not fired: there is no record of which rules are on", fix)
	}
	return r.Advises(report.Off, "not fired: no guard is on", fix)
}

// userSettings lists the default client's settings file of each config root.
func (d *doctor) userSettings() []string { return d.targets[0].settings }

func (d *doctor) verifier() agent.FullVerifier {
	return clients.Default.FullVerifier(d.targets[0].installation)
}

// otherSettings lists the projects' and the administrator's settings files.
func (d *doctor) otherSettings() (paths []string) {
	users := d.userSettings()
	for _, path := range d.verified.Scanned.SettingsFiles {
		if !slices.Contains(users, path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// tick shows that one more probe is under way, and returns its number.
func (d *doctor) tick(what string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fired++
	d.Progress(fmt.Sprintf("firing probe %d: %s", d.fired, what))
	return d.fired
}

func (d *doctor) cannotSee(spots ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.spots = append(d.spots, spots...)
}
