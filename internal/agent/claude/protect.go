package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// scope is whose settings a file holds.
type scope int

const (
	userScope scope = iota // the only one that has ccx's entries
	projectScope
	managedScope
)

// Protects implements agent.Configuration.
func (Client) Protects(change agent.Change, wiring agent.Wiring, env host.Env) (agent.SettingsFile, bool) {
	path, scope, found := settingsReached(change, wiring.Roots, env)
	inspect := func(content []byte) agent.Inspection { return inspect(content, scope, wiring, env) }
	return agent.SettingsFile{Path: path, Wired: scope == userScope, Inspect: inspect}, found
}

func settingsReached(change agent.Change, roots []string, env host.Env) (string, scope, bool) {
	for _, root := range roots {
		if file, reached := change.Reaches(filepath.Join(root, "settings.json")); reached {
			return file, userScope, true
		}
	}
	if !strings.HasSuffix(change.Path, ".json") {
		return "", 0, false
	}
	dir := filepath.Dir(filepath.Dir(change.Path))
	if slices.ContainsFunc(settings.ProjectSettings(dir), func(file string) bool { return disk.Same(file, change.Path) }) {
		launch := env.Get("CLAUDE_PROJECT_DIR")
		return change.Path, projectScope, change.Governed || disk.IsAbs(launch) && disk.Same(disk.Resolve(launch), dir)
	}
	return change.Path, managedScope, disk.Contains(disk.Resolve(settings.ManagedDir(env)), change.Path)
}

func inspect(content []byte, scope scope, wiring agent.Wiring, env host.Env) agent.Inspection {
	doc, err := settings.Parse(content)
	if err != nil {
		return agent.Inspection{Ignored: err}
	}
	drifts := settings.Shadows(Entries(wiring), doc.Entries())
	if scope == userScope {
		drifts = settings.Compare(Entries(wiring), doc.Owned(Owns(wiring.Binary)))
	}
	var faults []string
	client := sync.OnceValue(func() release.Program { return release.Find(env) })
	for _, flaw := range doc.Flaws() {
		if scope != userScope && flaw.IsSyntax() {
			return agent.Inspection{Ignored: flaw}
		}
		if scope == userScope && flaw.Likely(client) {
			faults = append(faults, agent.IgnoredWhole+flaw.Cause)
		}
	}
	faults = append(faults, describe(drifts)...)
	if off, _ := doc.DisableAllHooks(); off {
		faults = append(faults, "disableAllHooks would turn ccx's hooks off")
	}
	if key, only := doc.ManagedHooksOnly(); only && scope == managedScope {
		faults = append(faults, key+" would turn ccx's hooks off")
	}
	if name, set := settings.SilencingVariable(doc.Env()); set {
		faults = append(faults, "env."+name+" would turn ccx's hooks off")
	}
	return agent.Inspection{Faults: faults, Env: doc.Env()}
}

func describe(drifts []settings.Drift) (faults []string) {
	for _, drift := range drifts {
		if drift.Kind == settings.Stray {
			continue
		}
		for _, tool := range drift.Tools {
			if protocol.CanRefuse(drift.Event) {
				faults = append(faults, "ccx's "+string(drift.Event)+" hook could then no longer stop "+string(tool))
			} else {
				faults = append(faults, "ccx's "+string(drift.Event)+" hook would then no longer run as it must")
			}
		}
	}
	return faults
}
