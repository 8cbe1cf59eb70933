package settings

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// Roots lists the config roots of this user: ~/.claude, $CLAUDE_CONFIG_DIR,
// each ~/.claude-* that the client has used, and those remembered that still exist.
func Roots(h host.Host, remembered []string) (roots []string, rejected []report.RejectedRoot) {
	add := func(root string) {
		if root = disk.Respell(filepath.Clean(root)); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	home := h.Env.UserHome()
	if home != "" {
		add(filepath.Join(home, ".claude"))
	}
	if dir := h.Env.Get("CLAUDE_CONFIG_DIR"); dir != "" {
		add(h.Abs(dir))
	}
	for _, root := range remembered {
		if disk.IsDir(root) {
			add(root)
		}
	}
	for _, path := range disk.List(home, ".claude-*") {
		switch {
		case !disk.IsDir(path) || slices.Contains(roots, disk.Respell(path)):
		case usedByClient(path):
			add(path)
		default:
			rejected = append(rejected, report.RejectedRoot{Path: path, Reason: "it has no projects/, sessions/ or .claude.json"})
		}
	}
	return roots, rejected
}

func usedByClient(root string) bool {
	return disk.IsDir(filepath.Join(root, "projects")) || disk.IsDir(filepath.Join(root, "sessions")) ||
		disk.Exists(filepath.Join(root, ".claude.json"))
}

// UserSettings is the file, behind any symlinks, that holds a config root's settings.
func UserSettings(root string) string { return disk.Resolve(filepath.Join(root, "settings.json")) }

// ProjectSettings lists the settings of a session launched in dir, weakest first.
func ProjectSettings(dir string) []string {
	return []string{filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json")}
}

// ManagedDir is where an administrator's settings live on this system.
func ManagedDir(env host.Env) string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return filepath.Join(cmp.Or(env.Get("ProgramFiles"), `C:\Program Files`), "ClaudeCode")
	default:
		return "/etc/claude-code"
	}
}

// ManagedSettings lists the administrator's settings files in dir, weakest first.
func ManagedSettings(dir string) []string {
	return append([]string{filepath.Join(dir, "managed-settings.json")}, disk.List(filepath.Join(dir, "managed-settings.d"), "*.json")...)
}

// HasSessions reports whether a session may be running from a config root.
func HasSessions(root string) bool {
	return len(disk.List(filepath.Join(root, "sessions"), "*.json")) > 0
}
