package manifests

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/marks"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// client checks the default client's settings against the manifest.
func (v *verifier) client() agent.FullVerifier {
	enabled := v.m.Enabled()
	rulesAt := func(event agent.EventName, tools []agent.Tool) string {
		if speaking := enabled.On(event); len(speaking) > 0 {
			return text.List(speaking.IDs())
		}
		return text.List(enabled.Judging(tools...).IDs())
	}
	return v.m.client().FullVerifier(agent.Installation{
		Host: v.host, Wiring: v.m.Wiring(v.home.Binary()), Program: v.program, ManagedDir: v.scope.ManagedDir,
		Repair: v.repair, RulesAt: rulesAt, CheckEnv: v.sessionEnvironment, LastFired: v.lastFired(clients.Default),
	})
}

func (v *verifier) lastFired(client agent.Client) func(agent.Moment) time.Time {
	return func(moment agent.Moment) time.Time {
		return marks.Fired(v.home, clients.Label(client, agent.HookAt(client, moment))).Time()
	}
}

func (v *verifier) configRoots() {
	v.scanned.ConfigRoots, v.scanned.RejectedRoots = clients.Default.Roots(v.host, v.m.Roots())
	for _, root := range v.scanned.ConfigRoots {
		if path := clients.Default.UserSettings(root); !slices.Contains(v.scanned.SettingsFiles, path) {
			v.scanned.SettingsFiles = append(v.scanned.SettingsFiles, path)
			v.add(v.client().User(root)...)
		}
	}
}

func (v *verifier) machine() {
	checks, files := v.client().Machine()
	v.add(checks...)
	v.scanned.SettingsFiles = append(v.scanned.SettingsFiles, files...)
}

// overrides checks the project settings that a session launched in a checkout would load.
func (v *verifier) overrides(root string) (f findings) {
	for _, dir := range v.launchDirs(clients.Default, root) {
		checks, files := v.client().Project(dir)
		f.merge(findings{checks: checks, settingsFiles: files})
	}
	f.merge(v.agentOverrides(root))
	if !slices.ContainsFunc(f.checks, func(c report.Check) bool { return c.Status != report.NotApplicable }) {
		f.checks = append(f.checks, report.Row(report.Wired, report.CheckOverride, root).OK("no project setting silences ccx"))
	}
	return f
}

// launchDirs lists where sessions may start in a checkout: its root, the folder that we are in, and those with tracked settings.
func (v *verifier) launchDirs(client agent.Client, root string) []string {
	dirs := []string{root}
	if here, _ := repo.Find(v.here); here.Root == root {
		dirs = append(dirs, v.here)
	}
	var patterns []string
	for _, pattern := range client.ProjectSettings("*") {
		patterns = append(patterns, filepath.ToSlash(pattern))
	}
	if len(patterns) == 0 {
		return dirs
	}
	tracked, _ := git.In(root, v.host.Env).Paths(append([]string{"ls-files", "-z", "--"}, patterns...)...)
	for _, name := range tracked {
		for _, pattern := range patterns {
			if dir, matches := strings.CutSuffix(filepath.ToSlash(name), pattern[1:]); matches {
				dirs = append(dirs, filepath.Join(root, dir))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
