package rules

import (
	"errors"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// disarms returns the settings file, of any client, in which the effect would turn ccx off, and says how.
func (a Action) disarms() (file, how string) {
	for _, client := range clients.All {
		change := agent.Change{Path: a.Path, Takes: a.Takes(), Governed: a.governed()}
		wiring := a.wiring()
		wiring.Roots = clients.WiredRoots(client, a.Guards)
		if settings, reached := client.Protects(change, wiring, a.Host.Env); reached {
			if how := a.harmTo(settings); how != "" {
				return settings.Path, how
			}
		}
	}
	return "", ""
}

// harmTo judges a change to a settings file by its result. What was wrong before is not the change's doing.
func (a Action) harmTo(settings agent.SettingsFile) string {
	keepsContent, removesOverride := a.Tree && !a.Takes(), a.Takes() && !settings.Wired
	if keepsContent || removesOverride {
		return ""
	}
	result := a.Result.Read()
	if !result.Known() || len(result) > argv.MaxSize {
		// A file tool's edit is unknown when it does not apply, and most clients will then turn it down themselves.
		if settings.Wired && (result.Known() || a.Origin != agent.FileTool || a.Event.Call.MatchesLoosely) {
			return "ccx cannot tell beforehand whether its entries would survive"
		}
		a.unsure(errors.New("what the settings would hold afterwards is only known when the call runs"))
		return ""
	}
	content, _ := disk.Read(settings.Path, argv.MaxSize) // what cannot be read holds nothing
	before, after := settings.Inspect(content), settings.Inspect([]byte(result))
	switch {
	case settings.Wired && before.Ignored != nil:
		return ""
	case settings.Wired && after.Ignored != nil:
		return agent.IgnoredWhole + after.Ignored.Error()
	}
	known := faultsOf(before)
	for _, fault := range faultsOf(after) {
		if !slices.Contains(known, fault) {
			return fault
		}
	}
	return ""
}

// faultsOf adds, to what turns the client's hooks off, the variables that would get a session round git's.
func faultsOf(inspection agent.Inspection) []string {
	faults := inspection.Faults
	isHookKey := func(key argv.Word) bool { return effects.HookKey(key) != "" }
	for _, pair := range inspection.Env {
		name, value, _ := argv.Word(pair).Cut("=")
		redirects := name.HasPrefix("GIT_CONFIG_") && slices.ContainsFunc(value.Split("'= "), isHookKey)
		if redirects || effects.IsOffSwitch(name, value) || name == host.DirectPush && value == "1" {
			faults = append(faults, "env."+string(name)+" would get round ccx's git hooks")
		}
	}
	return faults
}
