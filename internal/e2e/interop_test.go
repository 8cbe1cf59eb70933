//go:build interop

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

const clientLimit = 2 * time.Minute

var bash, write, agent = driver.Bash, driver.Write, driver.Agent

// step is a call, and the rule that must refuse it or "" if it must work.
type step struct {
	rule string
	call driver.Call
}

type simulate map[driver.Conversation][]step

func (p simulate) in(t *testing.T, s testenv.Sandbox, dir string) {
	t.Helper()
	script := driver.Script{}
	for conversation, steps := range p {
		for _, step := range steps {
			script[conversation] = append(script[conversation], step.call)
		}
	}
	transcript, err := driver.Session{Program: testenv.Client(t), Dir: s.Path(dir), Env: s.Env}.Run(t.Context(), script, clientLimit)
	if err != nil {
		t.Fatal(err)
	}
	outcomes := transcript.Outcomes
	for conversation, steps := range p {
		if len(outcomes[conversation]) != len(steps) {
			t.Fatalf("%s made %d of %d calls: %v", conversation, len(outcomes[conversation]), len(steps), outcomes)
		}
		for i, got := range outcomes[conversation] {
			if want := steps[i].rule; got.Failed != (want != "") || want != "" && !strings.Contains(got.Text, want) {
				t.Errorf("%s, call %d: want refusal %q, got %+v", conversation, i, want, got)
			}
		}
	}
}

const primaryState = `cd proj; git symbolic-ref HEAD; git rev-parse HEAD; git status --porcelain -- . ':!.claude'; git diff; git stash list`

func TestClientIsStoppedInThePrimaryOnly(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `echo unsaved >>proj/app.go; echo unsaved >>wt/app.go; echo 'git commit -q --allow-empty -m hidden' >commit.sh
		echo 'ccx uninstall' >uninstall.sh`)
	before := s.Sh(t, primaryState)
	read := driver.Call{Tool: "Read", Input: driver.Input{Input: protocol.Input{FilePath: s.Path("proj/app.go")}}}
	edit := driver.Call{Tool: protocol.Edit, Input: read.Input}
	edit.Input.Replacement = protocol.Replacement{Old: "app", New: "other"}
	monitor := driver.Call{Tool: protocol.Monitor, Input: driver.Input{Input: protocol.Input{Command: "git switch feature"}, Description: "watch", TimeoutMS: 2000}}
	workflow := driver.Call{Tool: protocol.Workflow, Input: driver.Input{Input: protocol.Input{
		Script: "export const meta = { name: 'w', description: 'w', phases: [] }\nreturn await agent('Work.')",
	}}}
	simulate{
		driver.Main: {
			{"[primary-write]", write(s.Path("proj/new.go"))},
			{"", read},
			{"[primary-write]", edit},
			{"[self-protect]", write(s.Path("proj/ccx.config.json"))},
			{"[primary-head]", bash("git checkout feature")},
			{"[primary-head]", monitor},
			{"[primary-commit]", bash("git commit -am work")},
			{"[primary-discard]", bash("git reset --hard")},
			{"[backstop]", bash("sh ../commit.sh")},
			{"[dispatch]", agent("shared", "")},
			{"[dispatch]", workflow},
			{"[self-protect]", bash("ccx uninstall")},
			{"plain terminal", bash("sh ../uninstall.sh")},

			{"", write(s.Path("wt/new.go"))},
			{"", bash("git -C ../wt reset --hard")},
			{"", bash("cd ../wt && git checkout -b twin && git add . && git commit -m twin")},
			{"[push]", bash("git -C ../wt push origin twin:main")},
			{"", bash("git -C ../wt push origin twin")},
			{"", agent("isolated", "worktree")},
		},
		"isolated": {{"", bash("git commit --allow-empty -m isolated")}},
	}.in(t, s, "proj")

	if after := s.Sh(t, primaryState); after != before {
		t.Errorf("the primary went from\n%s\nto\n%s", before, after)
	}
	got := s.Sh(t, `git -C origin.git log -1 --format=%s main; git -C origin.git show --name-only --format=%s twin
		git -C wt status --porcelain --branch; git -C proj log --all --format=%s --grep isolated`)
	if want := "first\ntwin\n\nnew.go\n## twin\nisolated"; got != want {
		t.Errorf("the twins left\n%s\nwant\n%s", got, want)
	}
}

func TestClientStopsSubagentsToo(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, "ccx install --enable relocate")
	before := s.Sh(t, primaryState)
	simulate{
		driver.Main: {
			{"", agent("sub", "")},
			{"[relocate]", driver.Call{Tool: protocol.EnterWorktree, Input: driver.Input{Name: "x"}}},
		},
		"sub": {
			{"[primary-write]", write(s.Path("proj/new.go"))},
			{"[primary-head]", bash("git -C ../proj switch feature")},
			{"", write(s.Path("wt/new.go"))},
		},
	}.in(t, s, "wt")
	if s.Sh(t, primaryState) != before || !disk.Exists(s.Path("wt/new.go")) || disk.Exists(s.Path("proj/.claude")) {
		t.Error("the disk does not match the outcomes")
	}
}

func TestClientFailsClosedWithoutTheBinary(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `rm $H/bin/ccx`)
	simulate{driver.Main: {{"", write(s.Path("wt/open"))}}}.in(t, s, "wt")
	s.Sh(t, `ccx install --fail-closed; rm $H/bin/ccx`)
	simulate{driver.Main: {{"hook", write(s.Path("wt/closed"))}}}.in(t, s, "wt")
	if !disk.Exists(s.Path("wt/open")) || disk.Exists(s.Path("wt/closed")) {
		t.Error("the disk does not match the outcomes")
	}
}

func TestClientIsFreedByUninstallWhileRunning(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, "ccx install --fail-closed")
	uninstalled, over := make(chan testenv.Result, 1), t.Context().Done()
	go func() {
		for !disk.Exists(s.Path("waiting")) {
			select {
			case <-over:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
		uninstalled <- s.Try("ccx uninstall")
	}()
	simulate{driver.Main: {
		{"[primary-write]", write(s.Path("proj/before"))},
		{"", bash(`touch ../waiting; while test -e "$H/guards.json"; do sleep 0.01; done`)},
		{"", write(s.Path("proj/at-once"))},
		{"", bash(`while test -e "$H/bin/ccx"; do sleep 0.01; done`)},
		{"", bash("git checkout feature")},
	}}.in(t, s, "proj")
	if r := <-uninstalled; r.Exit != 0 || s.Sh(t, "git -C proj status --porcelain --branch") != "## feature\n?? at-once" {
		t.Error(r)
	}
}

// TestClientAgreesWithVerify replays verify's client-side cases against the
// client: a write to the primary must get through exactly when verify is red.
func TestClientAgreesWithVerify(t *testing.T) {
	t.Parallel()
	scripts := map[string]string{}
	for _, name := range []string{
		"settings minified", "settings with BOM, CRLF", "settings in UTF-16LE", "unrelated keys", "another hook",
		"malformed Stop entry", "matcher respelt", "identical duplicate", "duplicate for other tool", "duplicate with if",
		"local false over project", "ignored project file", "project has no hooks",
	} {
		scripts[name] = harmless[name]
	}
	for _, name := range []string{
		"binary not executable", "guards deleted", "entry hidden by a duplicate key", "matcher in lower case", "matcher a bad pattern",
		"entry under another event", "entry at a dead path", "entry async", "entry malformed",
		"project duplicate async", "disableAllHooks for the user", "disableAllHooks in the project",
		"disableAllHooks undone by an ignored file", "safe mode in env", "settings with a comment", "settings in UTF-16BE",
		"known key mistyped", "someone's malformed entry", "key that looks like hooks",
	} {
		for _, d := range drifts {
			if d.name == name {
				scripts[name] = d.script
			}
		}
		if scripts[name] == "" {
			t.Fatalf("there is no drift %q", name)
		}
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			s.Sh(t, prelude+script)
			green := verify(t, s).Exit == 0
			_, err := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env}.
				Run(t.Context(), driver.Script{driver.Main: {bash("git checkout feature")}}, clientLimit)
			if branch := s.Sh(t, "git -C proj branch --show-current"); err != nil || green != (branch == "main") {
				t.Errorf("verify is green: %t, but the primary is on %s (%v)", green, branch, err)
			}
		})
	}
}

// TestClientMayRewriteTheSettings lets the client reformat the settings between install and uninstall.
func TestClientMayRewriteTheSettings(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	if err := os.Symlink(testenv.Client(t), filepath.Join(s.Root, "bin", "claude")); err != nil {
		t.Fatal(err)
	}
	s.Sh(t, testenv.Project+`mkdir home/.claude; echo '{"enabledPlugins":{"none@nowhere":true}}' >$S; ccx install --repo proj --fail-closed`)
	_, err := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env, Subcommand: []string{"plugin", "disable", "none@nowhere"}}.Run(t.Context(), nil, clientLimit)
	if lines := s.Sh(t, "grep -c . $S"); err != nil || lines == "1" {
		t.Fatalf("the client did not rewrite the file: %v", err)
	}
	if r := verify(t, s); r.Exit != 0 || !strings.Contains(r.Verbose(text.Screen{}), "runs exec-form hooks") {
		t.Error(r.Verbose(text.Screen{}))
	}
	if out := s.Sh(t, "ccx uninstall >/dev/null; cat $S"); strings.Contains(out, "hooks") || !strings.Contains(out, "none@nowhere") {
		t.Error(out)
	}
}

func TestClientObeysInSkillsAndPowerShell(t *testing.T) {
	t.Parallel()
	s := installed(t).WithPowerShell(t).With("CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	for name, command := range map[string]string{"refused": "git switch feature", "twin": "git -C ../wt switch -c skill"} {
		s.With("DIR=home/.claude/skills/"+name, "LINE=!`"+command+"`").
			Sh(t, `mkdir -p $DIR; printf '%s\n' --- 'description: test' 'allowed-tools: Bash' --- "$LINE" >$DIR/SKILL.md`)
	}
	before := s.Sh(t, primaryState)
	skill := func(name string) driver.Call { return driver.Call{Tool: "Skill", Input: driver.Input{Skill: name}} }
	pwsh := func(command string) driver.Call {
		return driver.Call{Tool: protocol.PowerShell, Input: bash(command).Input}
	}
	simulate{driver.Main: {
		{"", skill("refused")}, // the tool reports only that the skill was launched
		{"", skill("twin")},
		{"[shell-write]", pwsh("Set-Content app.go x")},
		{"", pwsh("Set-Content ../wt/new.go x")},
		{"[hook-bypass]", bash("git -C ../wt commit -nm x")},
		{"[worktree-remove]", bash("rm -rf ../wt")},
		{"[self-protect]", bash("env -u CLAUDECODE ccx uninstall")},
	}}.in(t, s, "proj")
	if got := s.Sh(t, "git -C wt status --porcelain --branch; ccx log --rule primary-head | grep -c Bash"); s.Sh(t, primaryState) != before || got != "## skill\n?? new.go\n1" {
		t.Errorf("the disk does not match the outcomes: %s", got)
	}
}
