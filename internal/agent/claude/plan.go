package claude

import (
	"cmp"
	"path/filepath"
	"slices"

	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// isPlan reports whether a file tool writes plan mode's own plan. The setting plansDirectory can put that in the checkout.
func isPlan(p protocol.Payload, env host.Env) bool {
	path := p.Input.Path()
	if p.PermissionMode != "plan" || filepath.Ext(path) != ".md" {
		return false
	}
	project, plans := launchDir(p.Cwd, env), ""
	user := []string{settings.UserSettings(ownRoot(env))}
	for _, file := range slices.Concat(user, settings.ProjectSettings(project), settings.ManagedSettings(settings.ManagedDir(env))) {
		found, _ := jsonfile.Read[struct {
			PlansDirectory string `json:"plansDirectory"`
		}](file) // most are absent
		plans = cmp.Or(found.PlansDirectory, plans)
	}
	return plans != "" && disk.Same(filepath.Dir(disk.Resolve(disk.Join(p.Cwd, path))), disk.Resolve(disk.Join(project, plans)))
}

// launchDir is the folder that the session was started in, whose settings it has.
func launchDir(cwd string, env host.Env) string { return cmp.Or(env.Get("CLAUDE_PROJECT_DIR"), cwd) }

// ownRoot is the config root of the session that has started this process.
func ownRoot(env host.Env) string {
	return cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(env.UserHome(), ".claude"))
}
