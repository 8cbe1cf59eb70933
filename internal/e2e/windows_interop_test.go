//go:build interop && windows

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

func TestWindowsClientIsStoppedInThePrimaryOnly(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.run(u.shop, "ccx worktree new task")
	u.Sandbox = u.With("CLAUDE_CODE_GIT_BASH_PATH="+filepath.Join(filepath.Dir(testenv.Shell()), "bash.exe"), "CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	u.write(filepath.Join(u.shop, "..", "commit.sh"), "git commit --allow-empty -m hidden\n")
	powerShell := driver.Call{Tool: protocol.PowerShell, Input: bash(`Remove-Item ~\src\Shop\app.go`).Input}
	// The client's own record must show it as live, which takes its procStart and pidDomain.
	var listing string
	whileItRuns := driver.Call{Choose: func(string) driver.Call {
		listing = u.Exec(u.shop, nil, "ccx", "worktree", "list", "--json").Stdout
		return write(filepath.Join(u.wt, "second"))
	}}
	simulate{driver.Main: {
		{"[primary-write]", write(filepath.Join(u.shop, "new"))},
		{"[primary-discard]", bash("cd ~/src/Shop && git reset --hard")},
		{"[self-protect]", bash("echo {} > ~/.claude/settings.json")},
		{"[shell-write]", powerShell},
		{"[dispatch]", agent("helper", "")},
		{"", write(filepath.Join(u.wt, "first"))},
		{"", whileItRuns},
		{"", bash("cd ~/src/Shop-task && git add first && git commit -qm mine")},
		{"[backstop]", bash("sh ../commit.sh")},
	}}.in(t, u.Sandbox, "Ann Lee/src/Shop")
	if !strings.Contains(listing, `"state": "live"`) || strings.Contains(u.run(u.shop, "ccx worktree list --json"), `"state": "live"`) {
		t.Errorf("the session was not live while it ran, or is after it has ended:\n%s", listing)
	}
	if status := u.run(u.shop, "git status --porcelain"); status != "" || !disk.Exists(filepath.Join(u.wt, "first")) {
		t.Errorf("the primary has changed, or the worktree has not: %s", status)
	}
}

func TestWindowsDoctorDrivesTheClient(t *testing.T) {
	u := newGuardedUser(t)
	if r := u.Exec(u.shop, nil, "ccx", "doctor", "--client", "--client-path", testenv.Client(t)); r.Exit != 0 {
		t.Error(r)
	}
}
