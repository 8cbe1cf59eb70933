package testenv

import (
	"path/filepath"
	"runtime"
	"testing"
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

func tool(t testing.TB, pattern string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	found, _ := filepath.Glob(filepath.Join(here, "../../../.tools", pattern))
	if len(found) == 0 {
		t.Fatalf(".tools/%s is not installed; run task interop", pattern)
	}
	return found[0]
}
