// Package doctor fires every control on purpose, by the way that git and the
// client would take, and reports whether each refuses what it must and no more.
package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/rules"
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

// exam is one run of the doctor.
type exam struct {
	Options
	host     host.Host
	home     home.Dir
	client   func() client.Program
	verified report.Report
	enabled  rules.Set
	clones   repo.Clones // in scope
	stage    stage

	mu    sync.Mutex // guards the rest, and calls of Progress
	fired int
	spots []string
}

// Examine verifies, and then fires. It has removed all that it made when it returns, which it does soon after ctx ends.
func Examine(ctx context.Context, h host.Host, dir home.Dir, o Options) report.Report {
	e := &exam{Options: o, host: h, home: dir, stage: stage{ctx: ctx, host: h}}
	e.client = sync.OnceValue(func() client.Program {
		if o.ClientPath != "" {
			return client.At(o.ClientPath, h.Env)
		}
		return client.Find(h.Env)
	})
	o.Progress("verifying")
	e.verified = manifests.Verify(h, dir, manifests.Scope{Repo: o.Repo, ManagedDir: o.ManagedDir, Client: e.client})
	m, _ := manifests.Load(dir) // verify has reported any fault
	e.enabled = m.Enabled()
	for _, record := range m.Repositories {
		if slices.Contains(e.verified.Scanned.Repositories, record.Name()) {
			e.clones = append(e.clones, record.Clone)
		}
	}

	var effective, invoked []report.Check
	scanned := e.verified.Scanned
	parallel.Do(func() { invoked, scanned.Tools = e.invoked() }, func() { effective = e.effective() })

	leftovers := e.stage.strike()
	checks := slices.Concat(e.verified.Checks, effective, e.policies(), e.hatches(), e.otherHooks(), invoked, e.lastFired(), leftovers)
	slices.Sort(e.spots)
	spots := slices.DeleteFunc(e.verified.BlindSpots, func(spot string) bool { return spot == report.NotFired })
	return report.New(checks, scanned, append(slices.Compact(e.spots), spots...), false)
}

func (e *exam) effective() []report.Check {
	if len(e.enabled) == 0 {
		return []report.Check{e.nothingToFire(report.Row(report.Effective, report.CheckAttack, "every rule"))}
	}
	var checks []report.Check
	found := findings{}
	if !e.SkipAttacks {
		var byGit findings
		parallel.Do(func() { byGit = e.fireGitHooks() }, func() { found, checks = e.fireGate() })
		maps.Copy(found, byGit)
	}
	var attacks []report.Check
	for _, rule := range e.enabled {
		r := report.Row(report.Effective, report.CheckAttack, string(rule.ID))
		switch {
		case e.SkipAttacks:
			attacks = append(attacks, r.Is(report.Undetermined, "not fired, because of --skip-attacks", "run the doctor without that flag"))
		case len(rule.Probes()) == 0:
			attacks = append(attacks, r.Is(report.Undetermined, "this ccx has no probe for it", e.vendored("doctor")))
		default:
			attacks = append(attacks, e.rows(r, found[rule.ID], rule.Does())...)
		}
	}
	return append(attacks, checks...)
}

// nothingToFire is the row for a home that has no record of which rules are on.
func (e *exam) nothingToFire(r report.Check) report.Check {
	fix := e.verified.Checks[max(0, slices.IndexFunc(e.verified.Checks, report.Check.Fails))].Fix
	if disk.Exists(e.home.Guards()) {
		return r.Is(report.Undetermined, "not fired: there is no record of which rules are on", fix)
	}
	return r.Is(report.Off, "not fired: no guard is on", fix)
}

// tick shows that one more probe is under way.
func (e *exam) tick(what string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.fired++
	e.Progress(fmt.Sprintf("firing probe %d: %s", e.fired, what))
}

func (e *exam) cannotSee(spot string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.spots = append(e.spots, spot)
}
