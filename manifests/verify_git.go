package manifests

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/githooks"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/sequence"
	"ccx/internal/text"
)

// findings is what one repository or checkout adds to the report.
type findings struct {
	checks        []report.Check
	checkouts     []string
	settingsFiles []string
}

// only is the findings of a repository that cannot be looked at any further.
func only(check report.Check) findings { return findings{checks: []report.Check{check}} }

func (f *findings) absorb(parts ...findings) {
	for _, part := range parts {
		f.checks = append(f.checks, part.checks...)
		f.checkouts = append(f.checkouts, part.checkouts...)
		f.settingsFiles = append(f.settingsFiles, part.settingsFiles...)
	}
}

func (v *verifier) repositories() {
	governed, here := v.m.Repositories, v.here
	r := report.Row(report.Installed, report.CheckRepository, here)
	_, inRepository := repo.Find(here)
	switch i := v.m.Governing(here); {
	case v.scope.Repo != "" && i >= 0:
		governed = governed[i : i+1]
	case v.scope.Repo != "" && (!inRepository || !disk.Exists(here)):
		governed = nil
		v.add(r.Is(report.Off, "this is not a git repository", "name a checkout with --repo PATH"))
	case v.scope.Repo != "":
		governed = nil
		v.add(r.Is(report.Off, "this repository is not governed, so no rule acts on it", v.adopt(here)))
	case inRepository && i < 0:
		v.add(r.Is(report.NotApplicable, "you stand here, but it is not governed", v.adopt(here)))
	case len(governed) == 0:
		r.Subject = "repositories"
		v.add(r.Is(report.NotApplicable, "none is governed", v.adopt("")))
	}
	var all findings
	all.absorb(parallel.Map(governed, v.repository)...)
	v.add(all.checks...)
	v.scanned.Checkouts, v.scanned.SettingsFiles = all.checkouts, all.settingsFiles
	for _, record := range governed {
		v.scanned.Repositories = append(v.scanned.Repositories, record.Name())
	}
}

// adopt is the command that governs the repository at path or, given "", one for the reader to name.
func (v *verifier) adopt(path string) string {
	if path == "" {
		return v.host.Command() + " install --repo PATH"
	}
	return v.host.Command() + " install --repo " + text.Shell(path)
}

func (v *verifier) repository(record Repository) findings {
	r := report.Row(report.Installed, report.CheckRepository, record.Name())
	if moved := disk.Resolve(record.Name()); moved != record.Name() && disk.IsDir(moved) {
		return only(r.Is(report.Red, "the repository has been moved to "+moved+", where it is unguarded", v.repair))
	}
	if !record.Present() {
		return only(v.vanished(r))
	}
	var f findings
	switch live, err := repo.Open(record.Name(), v.host.Env); {
	case err != nil:
		return only(r.Is(report.Undetermined, err.Error(), hint.Of(err)))
	case live.Bare != record.Bare:
		f.checks = append(f.checks, r.Is(report.Red, fmt.Sprintf("core.bare has become %t since install", live.Bare),
			fmt.Sprintf("git config --file %s core.bare %t", text.Shell(filepath.Join(record.CommonDir, "config")), record.Bare)))
	case record.Bare:
		f.checks = append(f.checks, r.OK("governed; it is bare, so it has no primary to guard"))
	default:
		f.checks = append(f.checks, r.OK("governed"))
	}
	f.checks = append(f.checks, v.policy(record.Clone)...)
	f.checks = append(f.checks, v.gitHooks(record)...)
	checkouts := v.checkouts(record.Clone)
	if lost := slices.DeleteFunc(record.Worktrees(), func(root string) bool { return slices.Contains(checkouts, root) }); len(lost) > 0 {
		fix := "if one was moved, run git worktree repair in it"
		if len(record.Severed()) > 0 {
			fix = record.Reattach()
		}
		f.checks = append(f.checks, r.Is(report.NotApplicable, fmt.Sprintf("not scanned: %s that git remembers but cannot find, such as %s",
			text.Count(len(lost), "worktree", "worktrees"), lost[0]), fix))
	}
	f.absorb(parallel.Map(checkouts, func(root string) findings {
		part := v.overrides(root)
		part.checks = append(v.routes(record, root), part.checks...)
		part.checkouts = []string{root}
		return part
	})...)
	f.checks = foldRoutes(f.checks)
	return f
}

// vanished takes an ungoverned repository that we stand in, and that has ccx's hooks, for the one that is missing.
func (v *verifier) vanished(r report.Check) report.Check {
	const detail = "the repository has been moved or deleted; "
	if here, ok := repo.Find(v.here); ok && v.m.Governing(v.here) < 0 && githooks.IsHooked(here.CommonDir, v.home.Binary()) {
		return r.Is(report.Red, detail+"this may be its new place, where it is unguarded", v.adopt(cmp.Or(here.Root, v.here)))
	}
	return r.Is(report.Red, detail+"if it was moved, install in its new place, and use this fix only if it is gone for good",
		v.host.Command()+" uninstall --repo "+text.Shell(r.Subject))
}

// checkouts adds the one we stand in to those that git knows: it may have been moved by hand.
func (v *verifier) checkouts(clone repo.Clone) []string {
	roots := clone.Checkouts()
	if here, _ := repo.Find(v.here); here.CommonDir == clone.CommonDir && here.Root != "" && !slices.Contains(roots, here.Root) {
		roots = append(roots, here.Root)
	}
	if len(roots) == 0 {
		return []string{clone.Name()}
	}
	return roots
}

func (v *verifier) policy(clone repo.Clone) []report.Check {
	policy, err := config.Load(clone, v.host.Env)
	r := report.Row(report.Installed, report.CheckPolicy, cmp.Or(policy.Source, filepath.Join(clone.Name(), config.FileName)))
	if err != nil {
		return []report.Check{r.Is(report.Red, "the policy is not in force, and pushes are refused: "+err.Error(), hint.Of(err))}
	}
	if _, err := sequence.All(policy); err != nil {
		return []report.Check{r.Is(report.Red, "commits are refused: "+err.Error(), hint.Of(err))}
	}
	if err := policy.Accepts(v.m.Version); err != nil {
		return []report.Check{r.Is(report.Red, err.Error(), hint.Of(err))}
	}
	if policy.Source == "" {
		return nil
	}
	remarks := append([]string{"valid"}, policy.Decisions()...)
	for _, warning := range policy.Warnings {
		remarks = append(remarks, "warning: "+warning)
	}
	return []report.Check{r.OK(strings.Join(remarks, "; "))}
}
