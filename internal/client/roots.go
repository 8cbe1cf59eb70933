package client

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/host"
)

// Rejected is a folder that is named like a config root but is not one.
type Rejected struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Roots lists the config roots of this user: ~/.claude, $CLAUDE_CONFIG_DIR,
// each ~/.claude-* that the client has used, and those remembered that still exist.
func Roots(h host.Host, remembered []string) (roots []string, rejected []Rejected) {
	add := func(root string) {
		if root = filepath.Clean(root); !slices.Contains(roots, root) {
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
	entries, _ := os.ReadDir(home) // an unreadable home has no further roots to offer
	for _, entry := range entries {
		path := filepath.Join(home, entry.Name())
		switch {
		case !strings.HasPrefix(entry.Name(), ".claude-") || !disk.IsDir(path) || slices.Contains(roots, path):
		case usedByClient(path):
			add(path)
		default:
			rejected = append(rejected, Rejected{path, "it has no projects/, sessions/ or .claude.json"})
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
	return append([]string{filepath.Join(dir, "managed-settings.json")}, jsonFiles(filepath.Join(dir, "managed-settings.d"))...)
}

// HasSessions reports whether a session may be running from a config root.
func HasSessions(root string) bool { return len(jsonFiles(filepath.Join(root, "sessions"))) > 0 }

func jsonFiles(dir string) []string {
	var files []string
	entries, _ := os.ReadDir(dir) // usually absent
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
