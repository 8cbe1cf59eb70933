package manifests

import (
	"fmt"
	"maps"
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/projecthook"
	"ccx/internal/projecthook/unstaged"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/shims"
)

// projectHooks checks a project's own hooks: that what is declared is approved, and that what is approved can run.
// Their way from git to ccx is checked with that of ccx's own.
func (v *verifier) projectHooks(record Repository) (checks []report.Check) {
	declared, err := projecthook.Read(record.Clone, v.host.Env)
	isOff := func(name policy.RuleID) bool {
		_, chosen := record.Off[name]
		return chosen || declared.Policy.Rules[name] == policy.Off
	}
	if err == nil { // a broken policy has its own row
		checks = v.approval(record, declared, isOff)
	}
	for _, hook := range record.ProjectHooks {
		if !isOff(hook.Name) {
			checks = append(checks, v.projectHook(record, hook, declared))
		}
	}
	return checks
}

func (v *verifier) approval(record Repository, declared projecthook.Declared, isOff func(policy.RuleID) bool) []report.Check {
	r := report.Row(report.Source, report.CheckHookApproval, "the hooks of "+record.Name())
	if err := declared.Err(); err != nil {
		r.ID = report.CheckPolicy
		detail := "they cannot be approved: " + err.Error()
		if len(record.ProjectHooks) > 0 {
			detail = "the approved copy is stale, and keeps running, because " + detail
		}
		return []report.Check{r.Advises(report.Red, detail, hint.Advice(err))}
	}
	changes := slices.DeleteFunc(declared.Changes(record.ProjectHooks, v.home), func(c projecthook.Change) bool { return isOff(c.Name) })
	switch {
	case len(changes) > 0 && len(record.ProjectHooks) == 0:
		detail := "they are not approved, so they do not run: " + projecthook.Summary(changes)
		return []report.Check{r.Advises(report.Off, detail, v.installIn(record, "--approve"))}
	case len(changes) > 0:
		detail := "the approved copy is stale, and keeps running. Not approved yet: " + projecthook.Summary(changes)
		return []report.Check{r.Advises(report.Red, detail, v.installIn(record, "--approve"))}
	case len(record.ProjectHooks) > 0:
		return []report.Check{r.OK("as approved")}
	}
	return nil
}

func (v *verifier) projectHook(record Repository, hook approved.Hook, declared projecthook.Declared) report.Check {
	r := report.Row(report.Installed, report.CheckProjectHook, string(hook.Name))
	of := "this hook of " + record.Name()
	var script []byte
	if hook.Script != "" {
		var err error
		if script, err = projecthook.ReadCopy(hook, v.home); err != nil {
			fix := v.repair
			if _, stillThere := declared.Script(hook); !stillThere {
				fix = v.installIn(record, "--approve")
			}
			return r.Advises(report.Red, fmt.Sprintf("%s cannot run: %v", of, err), fix)
		}
		if copied := v.inspect(r.ID, File{hook.Copy(v.home), hook.SHA256, 0o700}, ""); copied.Fails() {
			return copied
		}
	}
	if shims.MayStayIdle(hook.On) && !disk.Exists(v.home.Wanted(string(hook.On))) {
		return r.Advises(report.Red, "git does not start ccx for "+of+", because "+v.home.Wanted(string(hook.On))+" is missing", v.repair)
	}
	// A program inside the project is looked for where you stand. Other worktrees may be waiting to be set up.
	root := v.checkouts(record.Clone)[0]
	if here, _ := repo.Find(v.here); here.CommonDir == record.CommonDir && here.Root != "" {
		root = here.Root
	}
	if missing := projecthook.Missing(hook, script, root, v.host.Env); len(missing) > 0 {
		detail := "this hook needs a program that is missing, or not executable, in " + root + ": " + text.List(missing)
		return r.Is(report.Red, detail, "install it, or correct PATH")
	}
	return r.OK("approved, and ready to run")
}

// strandedChanges has a row for a checkout whose unstaged changes are still set aside.
func (v *verifier) strandedChanges(root string) []report.Check {
	found, _ := repo.At(root)
	checkout := unstaged.Checkout{Checkout: found}
	if found.GitDir == "" || !checkout.IsStranded() {
		return nil
	}
	detail := "a run of the hooks was killed, and left this checkout's unstaged changes in " + checkout.Dir()
	fix := v.command("run pre-commit --repo " + text.Shell(root)).Prefix("this puts them back: ")
	return []report.Check{report.Row(report.Installed, report.CheckProjectHook, root).Advises(report.Red, detail, fix)}
}

// projectBlindSpots names the hooks that have no examples, and the files that they run unapproved.
func (v *verifier) projectBlindSpots() (spots []string) {
	names := map[string][]policy.RuleID{} // by what is not known about them
	for _, record := range v.m.Repositories {
		if !slices.Contains(v.scanned.Repositories, record.Name()) {
			continue
		}
		for _, hook := range record.ProjectHooks {
			if spot := projecthook.BlindSpot(hook); spot != "" {
				names[spot] = append(names[spot], hook.Name)
			}
			script, _ := projecthook.ReadCopy(hook, v.home) // a damaged one has its own row
			if files := projecthook.Unapproved(hook, script, record.Name(), v.host.Env); len(files) > 0 {
				spots = append(spots, fmt.Sprintf("changes to %s, which the hook %s runs from the checkout", text.List(files), hook.Name))
			}
		}
	}
	for _, spot := range slices.Sorted(maps.Keys(names)) {
		spots = slices.Insert(spots, 0, spot+": "+text.List(slices.Compact(slices.Sorted(slices.Values(names[spot])))))
	}
	return spots
}
