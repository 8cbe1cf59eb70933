package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ccx/internal/disk"
)

// Client is the real Claude Code program that `task interop` installs. A test that lacks it fails.
func Client(t testing.TB) string {
	t.Helper()
	return tool(t, "client/node_modules/@anthropic-ai/claude-code-*/claude")
}

// WithPowerShell returns the sandbox with the real pwsh that `task interop` installs on its PATH.
func (s Sandbox) WithPowerShell(t testing.TB) Sandbox {
	t.Helper()
	return s.With("PATH="+s.Env.Get("PATH")+":"+filepath.Dir(tool(t, "pwsh/bin/pwsh")),
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
}

// WithManagers returns the sandbox with the real hook tools that `task interop`
// installs on its PATH, and with their current git or else the system's older one.
func (s Sandbox) WithManagers(t testing.TB, currentGit bool) Sandbox {
	t.Helper()
	programs := map[string]string{
		"git-lfs": tool(t, "managers/bin/git-lfs"), "pre-commit": tool(t, "managers/bin/pre-commit"),
		"lefthook": tool(t, "client/node_modules/lefthook-*/bin/lefthook"), "husky": tool(t, "client/node_modules/husky/bin.js"),
		"cc-safety-net": tool(t, "client/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
	}
	var err error
	programs["node"], err = exec.LookPath("node")
	if currentGit {
		programs["git"], err = tool(t, "managers/bin/git"), errors.Join(err, os.Remove(s.Path("bin/git")))
	}
	for name, path := range programs {
		err = errors.Join(err, os.Symlink(path, s.Path("bin/"+name)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func tool(t testing.TB, pattern string) string {
	t.Helper()
	root, _ := os.Getwd() // a test runs in its package's folder
	for !disk.Exists(filepath.Join(root, "go.mod")) && filepath.Dir(root) != root {
		root = filepath.Dir(root)
	}
	found, _ := filepath.Glob(filepath.Join(root, ".tools", pattern))
	if len(found) == 0 {
		t.Fatalf(".tools/%s is not installed; run task interop", pattern)
	}
	return found[0]
}
