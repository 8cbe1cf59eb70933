package manifests

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/githooks"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/internal/team/sequence"
)

// findings is what one repository or checkout adds to the report.
type findings struct {
	checks        []report.Check
	checkouts     []string
	settingsFiles []string
}

// only is the findings of a repository that cannot be looked at any further.
func only(check report.Check) findings { return findings{checks: []report.Check{check}} }

func (f *findings) merge(parts ...findings) {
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
		v.add(r.Advises(report.Off, "this repository is not governed, so no rule acts on it", v.governCommand(here)))
	case inRepository && i < 0:
		v.add(r.Advises(report.NotApplicable, "you stand here, but it is not governed", v.governCommand(here)))
	case len(governed) == 0:
		r.Subject = "repositories"
		v.add(r.Advises(report.NotApplicable, "none is governed", v.governCommand("")))
	}
	var all findings
	all.merge(parallel.Map(governed, v.repository)...)
	v.add(all.checks...)
	v.scanned.Checkouts, v.scanned.SettingsFiles = all.checkouts, all.settingsFiles
	for _, record := range governed {
		v.scanned.Repositories = append(v.scanned.Repositories, record.Name())
	}
}

// governCommand is the command that governs the repository at path or, given "", one for the reader to name.
func (v *verifier) governCommand(path string) text.Message {
	if path == "" {
		return v.command("install --repo PATH")
	}
	return v.command("install --repo " + text.Shell(path))
}

// installIn is the command that installs with an option that acts on one repository.
func (v *verifier) installIn(record Repository, option string) text.Message {
	if i := v.m.Governing(v.host.Abs(".")); i >= 0 && v.m.Repositories[i].CommonDir == record.CommonDir {
		return v.command("install " + option)
	}
	return v.command("install " + option + " --repo " + text.Shell(record.Name()))
}

func (v *verifier) repository(record Repository) findings {
	r := report.Row(report.Installed, report.CheckRepository, record.Name())
	if moved := disk.Resolve(record.Name()); moved != record.Name() && disk.IsDir(moved) {
		return only(r.Advises(report.Red, "the repository has been moved to "+moved+", where it is unguarded", v.repair))
	}
	if !record.Present() {
		return only(v.vanished(r))
	}
	var f findings
	switch live, err := repo.Open(record.Name(), v.host.Env); {
	case err != nil:
		return only(r.Advises(report.Undetermined, err.Error(), hint.Advice(err)))
	case live.Bare != record.Bare:
		f.checks = append(f.checks, bareChanged(record))
	case record.Bare:
		f.checks = append(f.checks, r.Remarks("governed; it is bare, so it has no primary to guard"))
	default:
		f.checks = append(f.checks, r.OK("governed"))
	}
	f.checks = append(f.checks, v.policy(record.Clone)...)
	f.checks = append(f.checks, v.modes(record)...)
	f.checks = append(f.checks, v.projectHooks(record)...)
	f.checks = append(f.checks, v.gitHooks(record)...)
	f.checks = append(f.checks, v.stateFolder(record.Clone)...)
	f.checks = append(f.checks, v.holdingArea(record.Clone)...)
	checkouts := v.checkouts(record.Clone)
	if lost := slices.DeleteFunc(record.Worktrees(), func(root string) bool { return slices.Contains(checkouts, root) }); len(lost) > 0 {
		fix := text.Run("if one was moved, run ", "git worktree repair").Suffix(" in it")
		if len(record.Severed()) > 0 {
			fix = text.Run("", record.Reattach())
		}
		detail := fmt.Sprintf("not scanned: %s that git remembers but cannot find, such as %s",
			text.Count(len(lost), "worktree", "worktrees"), lost[0])
		f.checks = append(f.checks, r.Advises(report.NotApplicable, detail, fix))
	}
	f.merge(parallel.Map(checkouts, func(root string) findings {
		part := v.overrides(root)
		part.checks = slices.Concat(v.routes(record, root), v.strandedChanges(root), part.checks)
		part.checkouts = []string{root}
		return part
	})...)
	f.checks = foldRoutes(f.checks)
	return f
}

// bareChanged is the row for a clone whose core.bare is no longer what install found.
func bareChanged(record Repository) report.Check {
	fix := fmt.Sprintf("git config --file %s core.bare %t", text.Shell(filepath.Join(record.CommonDir, "config")), record.Bare)
	return report.Row(report.Installed, report.CheckRepository, record.Name()).
		Advises(report.Red, fmt.Sprintf("core.bare has become %t since install", !record.Bare), text.Run("", fix))
}

// vanished is the row for a missing repository. If the current one is not governed but has ccx's hooks, it may be the same one, moved.
func (v *verifier) vanished(r report.Check) report.Check {
	const detail = "the repository has been moved or deleted; "
	if here, ok := repo.Find(v.here); ok && v.m.Governing(v.here) < 0 && githooks.IsHooked(here.CommonDir, v.home.Binary()) {
		return r.Advises(report.Red, detail+"this may be its new place, where it is unguarded", v.governCommand(cmp.Or(here.Root, v.here)))
	}
	return r.Advises(report.Red, detail+"if it was moved, install in its new place, and use this fix only if it is gone for good",
		v.command("uninstall --repo "+text.Shell(r.Subject)))
}

// checkouts adds the current checkout to those that git knows: it may have been moved by hand.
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
	pol, err := policy.Load(clone, v.host.Env)
	r := report.Row(report.Installed, report.CheckPolicy, cmp.Or(pol.Source, filepath.Join(clone.Name(), policy.FileName)))
	if err != nil {
		return []report.Check{r.Advises(report.Red, "the policy is not in force, and pushes are refused: "+err.Error(), hint.Advice(err))}
	}
	if _, err := sequence.All(pol); err != nil {
		return []report.Check{r.Advises(report.Red, "commits are refused: "+err.Error(), hint.Advice(err))}
	}
	if err := pol.Accepts(v.m.Version); err != nil {
		return []report.Check{r.Advises(report.Red, err.Error(), hint.Advice(err))}
	}
	if pol.Source == "" {
		return nil
	}
	remarks := append([]string{"valid"}, pol.EmptiedLists()...)
	for _, warning := range slices.Concat(pol.Warnings, rules.IgnoredModes(pol)) {
		remarks = append(remarks, "warning: "+warning)
	}
	r.Notable = len(remarks) > 1
	return []report.Check{r.OK(strings.Join(remarks, "; "))}
}
