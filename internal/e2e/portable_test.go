package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// These tests take ccx through its whole life, and assume nothing of the system. `task windows` runs them under Wine.

// user is a machine with a space in the home's name, on which only git is sure to be on PATH. Git writes CRLF, as it does on Windows.
type user struct {
	testenv.Sandbox
	t              *testing.T
	home, shop, wt string
}

func newUser(t *testing.T) user {
	t.Helper()
	testenv.Slow(t)
	s := testenv.New(t, binDir)
	u := user{t: t, home: s.Path("Ann Lee"), shop: s.Path("Ann Lee/src/Shop"), wt: s.Path("Ann Lee/src/Shop-task")}
	if err := errors.Join(os.Rename(s.Path("home"), u.home), os.MkdirAll(u.shop, 0o700)); err != nil {
		t.Fatal(err)
	}
	u.Sandbox = s.AsNative(u.home, binDir)
	u.write(filepath.Join(u.shop, "app.go"), "package app\r\n")
	for _, command := range []string{
		"config --global core.autocrlf true", "init -q", "add .", "commit -qm first", "branch feature",
		"init -q --bare ../origin.git", "remote add origin ../origin.git", "push -qu origin main",
	} {
		u.run(u.shop, "git "+command)
	}
	return u
}

// newGuardedUser has installed ccx too.
func newGuardedUser(t *testing.T) user {
	t.Helper()
	u := newUser(t)
	u.run(u.shop, "ccx install")
	return u
}

func (u user) asAgent() user {
	u.Sandbox = u.Agent()
	return u
}

// exits runs a command line that has no quotes, and returns all that it printed.
func (u user) exits(code int, dir, command string) string {
	u.t.Helper()
	words := strings.Fields(command)
	r := u.Exec(dir, nil, words[0], words[1:]...)
	if r.Exit != code {
		u.t.Fatalf("%s\n%s", command, r)
	}
	return r.Stdout + r.Stderr
}

func (u user) run(dir, command string) string {
	u.t.Helper()
	return u.exits(0, dir, command)
}

func (u user) isRefused(rule, dir, command string) (message string) {
	u.t.Helper()
	message = u.exits(1, dir, command)
	if !strings.Contains(message, "["+rule+"]") {
		u.t.Fatalf("%s\n%s", command, message)
	}
	return message
}

func (u user) write(path, content string) {
	u.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		u.t.Fatal(err)
	}
}

func (u user) holds(path, want string) {
	u.t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		u.t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func (u user) gate(want, dir, tool, text string) testenv.Verdict {
	u.t.Helper()
	verdict, err := u.Call(dir, tool, map[string]string{"file_path": text, "content": "{}", "command": text})
	if outcomeOf(u.t, verdict, err) != want {
		u.t.Errorf("%s: %s\nwant %s, got %s", tool, text, want, verdict)
	}
	return verdict
}

func TestPortableInstallAndUninstall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(filepath.Join(u.home, ".claude", "settings.json"), "{\r\n  \"model\": \"opus\"\r\n}\r\n")
	u.write(filepath.Join(u.shop, ".git", "hooks", "commit-msg"), "#!/bin/sh\necho ran >../own-hook\n")
	unchanged := u.Watch(t)
	u.run(u.shop, "ccx install")
	u.run(u.shop, "ccx verify")
	u.run(u.shop, "ccx uninstall --purge")
	unchanged()

	u.run(u.shop, "ccx install")
	u.run(u.shop, "git commit --allow-empty -m second")
	u.holds(filepath.Join(u.shop, "..", "own-hook"), "ran\n")
}

func TestPortableGitHooks(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.asAgent().isRefused("backstop", u.shop, "git commit --allow-empty -m refused")
	u.run(u.shop, "ccx worktree new task")
	u.asAgent().run(u.wt, "git commit --allow-empty -m passed")
	u.asAgent().isRefused("push", u.wt, "git push origin HEAD:main")
	u.asAgent().run(u.wt, "git push origin HEAD:task")
	if ends := u.run(u.shop, "git log --format=%s --no-walk=unsorted origin/task origin/main"); ends != "passed\nfirst\n" {
		t.Errorf("the remote's branches end in %q", ends)
	}
}

func TestPortableGate(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.run(u.shop, "ccx worktree new task")
	u.gate("primary-write", u.wt, "Write", filepath.Join(u.shop, "app.go"))
	u.gate("pass", u.wt, "Write", filepath.Join(u.wt, "app.go"))
	for command, want := range map[string]string{
		"cd ~/src/Shop && git reset --hard":             "primary-discard",
		"cd ~/src/Shop-task && git reset --hard":        "pass",
		`cd "$HOME"; git -C src/Shop switch feature`:    "primary-head",
		"cd; rm src/Shop/*.go":                          "shell-write",
		"rm ~/src/Shop/*.go":                            "shell-write",
		"rm ~/src/Shop-task/*.go":                       "pass",
		"echo {} > ~/.claude/settings.json":             "self-protect",
		"echo '[core] hooksPath = x' >> ~/.gitconfig":   "hook-bypass",
		`cd "$(cygpath -u ~/src/Shop)" && git stash -u`: "primary-discard",
	} {
		u.gate(want, u.wt, "Bash", command)
	}
	u.gate("shell-write", u.wt, "PowerShell", `Remove-Item ~\src\Shop\*.go`)
	u.gate("pass", u.wt, "PowerShell", `Remove-Item ~\src\Shop-task\*.go`)
}

func TestPortableWorktreesAndUndo(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.write(filepath.Join(u.shop, "tools", "set up.sh"), "#!/bin/sh\ncat app.go >\"$CCX_PRIMARY_ROOT/../set-up\"\n")
	u.write(filepath.Join(u.shop, "ccx.config.json"), `{"setupHook": "tools/set up.sh", "land": {"check": "grep -q edited app.go"},
		"teardownHook": "printf %s 'a\\\\b' >../torn-down"}`)
	u.run(u.shop, "git add .")
	u.run(u.shop, "git commit -qm policy")
	u.run(u.shop, "git push -q --no-verify")

	u.run(u.shop, "ccx worktree new other")
	u.holds(filepath.Join(u.shop, "..", "set-up"), "package app\r\n")

	const edited = "package edited\r\n"
	u.write(filepath.Join(u.shop, "app.go"), edited)
	u.run(u.shop, "ccx worktree rescue task")
	u.holds(filepath.Join(u.wt, "app.go"), edited)
	u.holds(filepath.Join(u.shop, "app.go"), "package app\r\n")
	if list := u.run(u.shop, "ccx worktree list"); !strings.Contains(list, "Shop-task") {
		t.Error(list)
	}

	u.exits(1, u.shop, "ccx worktree remove task")
	u.run(u.shop, "ccx worktree remove task --force")
	u.holds(filepath.Join(u.shop, "..", "torn-down"), `a\\b`)
	if disk.Exists(u.wt) {
		t.Fatal("the worktree is still there")
	}
	u.run(u.shop, "ccx undo")
	u.holds(filepath.Join(u.wt, "app.go"), edited)

	u.run(u.wt, "git commit -qam edited")
	u.run(u.shop, "ccx worktree land task --remove")
	u.holds(filepath.Join(u.shop, "app.go"), edited)
}

func TestPortableWatchAndUndo(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	file, call := filepath.Join(u.shop, "app.go"), testenv.ShellCall{Sandbox: u.Sandbox, ID: "1", Cwd: u.shop, Command: "./generate"}
	u.write(file, "unsaved\r\n")
	_, err := call.Fire("PreToolUse", "")
	u.write(file, "generated\r\n")
	if after, err2 := call.Fire("PostToolUse", ""); err != nil || err2 != nil || !strings.Contains(after.Notice, "[watch]") {
		t.Fatal(err, err2, after)
	}
	u.run(u.shop, "ccx undo")
	u.holds(file, "unsaved\r\n")
}

func TestPortableUpgradeWhileAHookRuns(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	bin := filepath.Join(u.home, ".local", "share", "ccx", "bin")
	finish := u.Begin(t, filepath.Join(bin, testenv.Exe("ccx")), "hook", "pre-tool-use")
	u.run(u.shop, "ccx-newer install --refresh")
	finish()
	if verdict := u.gate("primary-head", u.shop, "Bash", "git switch feature"); !strings.Contains(verdict.Refusal, "ccx 99.0.0") {
		t.Errorf("got %s", verdict)
	}
	u.run(u.shop, "ccx-newer install --refresh")
	if left := disk.List(bin, "*"); len(left) != 1 {
		t.Errorf("left %q", left)
	}
}

// It runs alone, since its probes have time limits and Wine is slow.
func TestPortableDoctor(t *testing.T) {
	u := newGuardedUser(t)
	u.run(u.shop, "ccx doctor")
	u.write(filepath.Join(u.home, ".claude", "settings.json"), "{}")
	u.exits(1, u.shop, "ccx verify")
}

func TestPortableProjectHooks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(filepath.Join(u.shop, "check.sh"), "#!/bin/sh\r\nfor f; do case $(cat \"$f\") in *BAD*) echo \"$f is bad\"; exit 1;; esac; done\r\n")
	u.write(filepath.Join(u.shop, "ccx.config.json"), `{"hooks": {
		"check": {"on": "pre-commit", "files": ["*.txt"], "script": "check.sh", "refuses": ["BAD"], "passes": ["good"]},
		"stamp": {"on": "pre-commit", "files": ["*.md"], "run": "for f in {files}; do echo fixed >\"$f\"; done", "fix": true}}}`)
	u.run(u.shop, "ccx install --approve")
	u.run(u.shop, "ccx verify")
	file := filepath.Join(u.shop, "it's here.txt")
	u.write(file, "BAD\r\n")
	u.write(filepath.Join(u.shop, "notes.md"), "raw\r\n")
	u.run(u.shop, "git add .")
	if message := u.isRefused("check", u.shop, "git commit -m bad"); !strings.Contains(message, "it's here.txt is bad") {
		t.Error(message)
	}
	u.write(file, "good\r\n")
	u.run(u.shop, "git add .")
	u.write(file, "good\r\nBAD, but unstaged\r\n")
	u.run(u.shop, "git commit -m good")
	u.holds(file, "good\r\nBAD, but unstaged\r\n")
	if committed := u.run(u.shop, "git show HEAD:notes.md"); committed != "fixed\n" {
		t.Errorf("the commit has %q", committed)
	}
	u.exits(1, u.shop, "ccx run pre-commit --all-files")
}
