package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Client is the real Claude Code program that `task interop` installs. A test that lacks it fails.
func Client(t testing.TB) string {
	t.Helper()
	if onWindows { // where `task windows` may have installed it too
		return tool(t, "*/node_modules/@anthropic-ai/claude-code-win32-*/claude.exe")
	}
	return tool(t, "client/node_modules/@anthropic-ai/claude-code-*/claude")
}

// OldClient is the oldest version of it that ccx works with.
func OldClient(t testing.TB) string {
	t.Helper()
	return tool(t, "old-client/node_modules/@anthropic-ai/claude-code-*/claude")
}

// WithAgents returns the sandbox with the real Codex, Copilot, Gemini and OpenCode that `task interop` installs on its PATH.
func (s Sandbox) WithAgents(t testing.TB) Sandbox {
	t.Helper()
	s.link(t, map[string]string{
		"codex":    tool(t, "agents/node_modules/@openai/codex-*/vendor/*/bin/codex"),
		"copilot":  tool(t, "agents/node_modules/@github/copilot-*/copilot"),
		"gemini":   tool(t, "agents/node_modules/.bin/gemini"),
		"opencode": tool(t, "agents/node_modules/opencode-*-*/bin/opencode"),
	})
	return s
}

// link puts some programs on the sandbox's PATH, with the node that they may need.
func (s Sandbox) link(t testing.TB, programs map[string]string) {
	t.Helper()
	var err error
	programs["node"], err = exec.LookPath("node")
	for name, path := range programs {
		err = errors.Join(err, os.Symlink(path, s.Path("bin/"+name)))
	}
	if err != nil {
		t.Fatal(err)
	}
}

// WithPowerShell returns the sandbox with the real pwsh that `task interop` installs on its PATH.
func (s Sandbox) WithPowerShell(t testing.TB) Sandbox {
	t.Helper()
	return s.WithPath(s.Env.Get("PATH"), filepath.Dir(tool(t, "pwsh/bin/pwsh"))).With(
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
}

// WithClientSandbox turns on the client's own sandbox for its shell, with the programs that `task interop` installs for it.
// The remote is a folder here, so writing to it stands in for access to the network.
func (s Sandbox) WithClientSandbox(t testing.TB) Sandbox {
	t.Helper()
	s.With("TOOLS="+filepath.Dir(tool(t, "sandbox/bin/bwrap"))).Sh(t, `ln -s "$TOOLS/bwrap" "$TOOLS/socat" bin; mkdir -p home/.claude
		printf '{"sandbox": {"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
			"filesystem": {"allowWrite": ["%s/origin.git"]}}}' "$WORK" >home/.claude/settings.json`)
	return s
}

// WithManagers returns the sandbox with the real hook tools that `task interop`
// installs on its PATH, and with a git that has config-based hooks or one that has not.
func (s Sandbox) WithManagers(t testing.TB, currentGit bool) Sandbox {
	t.Helper()
	if currentGit {
		s.UseGit(t, NewGit)
	} else {
		s.UseGit(t, OldGit)
	}
	programs := map[string]string{
		"git-lfs": tool(t, "managers/bin/git-lfs"), "pre-commit": tool(t, "managers/bin/pre-commit"),
		"lefthook": tool(t, "client/node_modules/lefthook-*/bin/lefthook"), "husky": tool(t, "client/node_modules/husky/bin.js"),
		"prek":          tool(t, "client/node_modules/@j178/prek-*/prek"),
		"cc-safety-net": tool(t, "client/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
	}
	s.link(t, programs)
	return s
}

func tool(t testing.TB, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(toolPath(pattern))
	if len(found) == 0 {
		t.Fatalf(".tools/%s is not installed; run task interop", pattern)
	}
	return found[0]
}

func toolPath(rel string) string { return filepath.Join(moduleRoot(), ".tools", rel) }
