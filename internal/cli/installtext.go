package cli

import (
	"maps"
	"slices"

	"ccx/internal/rules"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// summarise says what is now enforced, where, and how to undo it. ccx is a command that outlives this run.
func (a app) summarise(before manifests.Manifest, result *installResult, ccx string) {
	if a.Command() == "ccx" {
		ccx = "ccx"
	}
	m, problems := result.plan.Manifest, result.Problems
	if result.onlyLacksLines() {
		a.say("ccx %s now guards the tool calls of sessions that use %s.", m.Version, text.List(allRoots(m)))
		a.explainMissingLines(result.missing, m)
		a.sayUnwired(m, ccx)
		a.sayRun("Undo it: ", ccx+" uninstall")
		return
	}
	enabled := m.Enabled()
	except := ""
	if len(problems)+len(result.missing) > 0 {
		except = ", except as listed below"
	}
	a.say("")
	if len(m.Repositories) == 0 {
		a.say("ccx %s is installed, but governs no repository yet. Add one with:", m.Version)
		a.sayRun("  ", ccx+" install --repo PATH")
	} else {
		a.say("ccx %s now guards%s:", m.Version, except)
		for _, record := range m.Repositories {
			a.say("  %s", record.Name())
		}
		a.say("In sessions that use %s:", text.List(allRoots(m)))
		a.say("  %s", text.List(enabled.Where(func(r rules.Rule) bool { return len(r.Hooks) == 0 }).IDs()))
		for _, hook := range rules.GitHooks {
			if ids := enabled.At(hook).IDs(); len(ids) > 0 {
				a.say("At git's %s: %s", hook, text.List(ids))
			}
		}
	}
	for _, record := range m.Repositories {
		if names := record.ProjectHooks.Names(); len(names) > 0 {
			a.say("Approved hooks in %s: %s.", record.Name(), text.Some(names, 10))
		}
	}
	if before.Version != "" && before.Version != m.Version {
		a.say("It replaces ccx %s, in running sessions too.", before.Version)
	}
	if m.FailClosed {
		a.say("Fail-closed: if ccx cannot run, those sessions' tool calls are blocked, in any repository.")
	}
	for _, id := range m.Rules.IDs() {
		if choice := m.Choices[id]; choice.Kind == manifests.Disable {
			a.say("Off by choice: %s (%s)", id, choice)
		}
	}
	for _, record := range m.Repositories {
		for _, id := range slices.Sorted(maps.Keys(record.Off)) {
			a.say("Off by choice in %s: %s (%s)", record.Name(), id, record.Off[id])
		}
	}
	pushIsNews := len(m.Repositories) > len(before.Repositories) || !before.Enabled().Has(rules.Push) || result.plan.AddsLines()
	if enabled.Has(rules.Push) && len(m.Repositories) > 0 && pushIsNews {
		a.say("")
		a.say("The push guard binds people too: it refuses a direct push to a protected branch.")
		a.sayRun("  Skip it once:  ", a.Env.WithVariable(host.DirectPush+"=1", "git push"))
		a.sayRun("  Turn it off:   ", ccx+" install --refresh --disable push --reason TEXT")
	}
	if len(problems) > 0 {
		a.say("")
		if slices.ContainsFunc(problems, report.Check.Fails) {
			a.say("NOT ENFORCED:")
		} else {
			a.say("Not proven:")
		}
		a.print(report.Rows(problems, a.screen()))
	}
	a.say("")
	a.explainMissingLines(result.missing, m)
	a.sayUnwired(m, ccx)
	a.sayRun("Prove it:  ", ccx+" doctor")
	a.sayRun("Undo it:   ", ccx+" uninstall")
}
