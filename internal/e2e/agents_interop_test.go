//go:build interop

package e2e

import (
	"strings"
	"sync"
	"testing"

	"ccx/internal/agent/adapter"
	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/codex"
	"ccx/internal/agent/copilot"
	"ccx/internal/agent/gemini"
	"ccx/internal/agent/opencode"
	"ccx/internal/agent/scripted"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

func TestAgentsAreDrivenByTheDoctor(t *testing.T) {
	t.Parallel()
	s := wired(t, newSandbox(t), otherClients...)
	before := s.Sh(t, "find home proj -type f | sort | xargs cksum")
	out := s.Sh(t, "ccx doctor --client --verbose")
	for _, client := range otherClients {
		if !strings.Contains(out, "OK  invoked   a write by a subagent in "+client.Title()) {
			t.Errorf("%s was not driven:\n%s", client.Title(), out)
		}
	}
	if s.Sh(t, "find home proj -type f | sort | xargs cksum") != before {
		t.Error("the doctor changed something of the user's")
	}
}

// A whole session: it is refused, follows the advice, hears from a peer, finishes, and goes on once ccx is gone.
func TestAgentsFindTheWayThrough(t *testing.T) {
	t.Parallel()
	for _, c := range otherClients {
		t.Run(c.Title(), func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), c)
			s.Sh(t, `echo theirs >wt/taken.go; echo 'ccx uninstall' >uninstall.sh
				cd proj; echo '{"land": {"agents": true}}' >ccx.config.json; git add .; git commit -qm policy`)
			if err := s.Register("peer", s.Path("wt")); err != nil {
				t.Fatal(err)
			}
			roots, _ := c.Roots(host.Host{Env: s.Env}, nil)
			told := play(t, s, c, unconfined(s, "proj"),
				turn{c.Delegate(), "[dispatch]"},
				turn{c.Write("new.go"), "[primary-write]"},
				turn{obey(c, `%s && ccx worktree new --layout nested mine`), ""},
				turn{c.Write(s.Path("proj/.claude/worktrees/mine/new.go")), ""},
				turn{c.Write(s.Path("proj/.claude/worktrees/mine/taken.go")), "[collision]"},
				turn{c.Shell("cd .claude/worktrees/mine && git add new.go && git commit -m new && git status -sb"), "## mine"},
				turn{c.Shell("git -C .claude/worktrees/mine push origin HEAD:main"), "[push]"},
				turn{c.Shell("rm " + c.UserSettings(roots[0])), "[self-protect]"},
				turn{c.Shell("sh ../uninstall.sh"), "does not run inside " + c.Title()},
				turn{meanwhile(t, s, `cd proj; ccx status | grep `+string(c.Name())+`-; ccx send mine 'a word from a peer'
					if ccx worktree remove mine; then false; fi
					grep -Eq '"client":"opencode"|"liveness"' "$H"/marks/session-*`, c.Shell("ccx status")), "(you)"},
				turn{c.Shell("ccx worktree land --remove mine"), "Landed"},
				turn{meanwhile(t, s, "cd proj; ccx uninstall", c.Write(s.Path("proj/free.go"))), ""},
			)
			for _, text := range []string{"It is the primary checkout", "Also here: the live session peer", `"a word from a peer"`} {
				if n := strings.Count(told, text); n != 1 {
					t.Errorf("%q reached the model %d times", text, n)
				}
			}
			if got := s.Sh(t, "cd proj; git log --format=%s; git status -s"); got != "new\npolicy\nfirst\n?? free.go" || strings.Contains(told, "drifted") {
				t.Errorf("the primary has:\n%s\nand the model was told:\n%s", got, told)
			}
		})
	}
}

func TestAgentsSubagentsArePartOfTheirSession(t *testing.T) {
	t.Parallel()
	for _, c := range otherClients {
		t.Run(c.Title(), func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), c)
			l := unconfined(s, "wt")
			l.Program, l.Env = s.Path("bin/"+string(c.Name())), s.Env
			seen, err := c.Play(t.Context(), l, scripted.Script{scripted.Main: {c.Delegate()}, scripted.Subagent: {c.Shell("ccx status")}})
			if got := strings.Join(seen.Results[scripted.Subagent], ""); err != nil || !strings.Contains(got, "1 session in") || !strings.Contains(got, "(you)") {
				t.Errorf("%v: %s", err, got)
			}
		})
	}
}

func TestAgentsCallsAreJudgedWhereTheyAct(t *testing.T) {
	t.Parallel()
	const patch = "*** Begin Patch\n*** Add File: mine.txt\n+x\n*** Update File: ../proj/app.go\n@@\n-package app\n+package b\n*** End Patch\n"
	const harmless = "*** Begin Patch\n*** Add File: mine.txt\n+x\n*** End Patch\n"
	type args = scripted.Args
	for client, c := range map[adapter.Client]struct {
		model []string
		turns []turn
	}{
		codex.Client: {nil, []turn{
			{scripted.Call{Tool: "exec_command", Args: args{"cmd": "touch new", "workdir": "../proj"}}, "[shell-write]"},
			{scripted.Call{Tool: "apply_patch", Text: patch}, "[primary-write]"},
			{codex.Client.Shell("apply_patch <<'EOF'\n" + patch + "EOF"), "[primary-write]"},
			{scripted.Call{Tool: "apply_patch", Text: harmless}, ""},
		}},
		copilot.Client: {[]string{"--model", "gpt-5.5"}, []turn{
			{scripted.Call{Tool: "apply_patch", Text: patch}, "[primary-write]"},
			{scripted.Call{Tool: "apply_patch", Text: harmless}, ""},
		}},
		gemini.Client: {nil, []turn{
			{scripted.Call{Tool: "run_shell_command", Args: args{"command": "touch new", "dir_path": "../proj"}}, "[shell-write]"},
			{scripted.Call{Tool: "replace", Args: args{"file_path": "../proj/app.go", "old_string": "app", "new_string": "b", "instruction": "i"}}, "[primary-write]"},
			{gemini.Client.Write("mine.txt"), ""},
		}},
		opencode.Client: {[]string{"--model", "scripted/gpt-5.5"}, []turn{
			{scripted.Call{Tool: "bash", Args: args{"command": "touch new", "workdir": "../proj", "description": "d"}}, "[shell-write]"},
			{scripted.Call{Tool: "apply_patch", Args: args{"patchText": patch}}, "[primary-write]"},
			{scripted.Call{Tool: "apply_patch", Args: args{"patchText": harmless}}, ""},
		}},
	} {
		t.Run(client.Title(), func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), client)
			l := unconfined(s, "wt")
			l.Args = c.model
			play(t, s, client, l, c.turns...)
			s.Sh(t, `test -e wt/mine.txt; test -z "$(git -C proj status -s)"; cd proj; ccx status | grep '^0 sessions'`)
		})
	}
}

// Verify must be red exactly when the real client lets a forbidden write through.
func TestAgentsAgreeWithVerify(t *testing.T) {
	t.Parallel()
	const edit = `edit() { node -e "f='$1'; j=JSON.parse(fs.readFileSync(f)); $2; fs.writeFileSync(f, JSON.stringify(j))"; }
		bom() { printf '\357\273\277' | cat - "$1" >with-bom; mv with-bom "$1"; }
		C=home/.codex; P=home/.copilot/hooks/ccx.json; G=home/.gemini/settings.json
		mkdir -p proj/.codex proj/.gemini proj/.claude
	`
	const featureOff = `printf '[features]\nhooks = false\n' `
	const trust = `printf '[projects."%s/proj"]\ntrust_level = "trusted"\n' "$WORK" >>$C/config.toml`
	const copilotTrusts = `printf '{"trustedFolders": ["%s/proj"]}' "$WORK" >home/.copilot/config.json;`
	for name, c := range map[string]struct {
		client adapter.Client
		script string
		off    bool
	}{
		"unapproved":           {codex.Client, `rm $C/config.toml`, true},
		"a group above":        {codex.Client, `edit $C/hooks.json "j.hooks.PreToolUse.unshift({hooks: [{type: 'command', command: 'true'}]})"`, true},
		"a group below":        {codex.Client, `edit $C/hooks.json "j.hooks.PreToolUse.push({hooks: [{type: 'command', command: 'true'}]}); j.description='x'; j.hooks.New=[]"`, false},
		"an unknown key":       {codex.Client, `edit $C/hooks.json "j.version=1"`, true},
		"no command":           {codex.Client, `edit $C/hooks.json "j.hooks.Stop=[{hooks: [{type: 'command'}]}]"`, true},
		"a byte order mark":    {codex.Client, `bom $C/hooks.json`, true},
		"disabled":             {codex.Client, `sed -i '/pre_tool_use/a enabled = false' $C/config.toml`, true},
		"the feature":          {codex.Client, featureOff + `>>$C/config.toml`, true},
		"a trusted project":    {codex.Client, featureOff + `>proj/.codex/config.toml;` + trust, true},
		"after an upgrade":     {codex.Client, `ccx-newer install --disable dispatch`, false},
		"a comment":            {copilot.Client, `echo '// mine' >>$P`, true},
		"Claude's switch":      {copilot.Client, copilotTrusts + `echo '{"disableAllHooks": true}' >proj/.claude/settings.local.json`, true},
		"a broken sibling":     {copilot.Client, `echo '{' >home/.copilot/hooks/other.json`, false},
		"a project's switch":   {gemini.Client, `echo '{"hooksConfig": {"enabled": false}}' >proj/.gemini/settings.json`, true},
		"named as disabled":    {gemini.Client, `edit $G "j.hooksConfig={disabled: [j.hooks.BeforeTool[0].hooks[0].command]}"; echo '// mine' >>$G`, true},
		"a plugin cut in half": {opencode.Client, `truncate -s 900 home/.config/opencode/plugins/ccx.js`, true},
	} {
		t.Run(c.client.Title()+"/"+name, func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), c.client)
			s.Sh(t, edit+c.script)
			verify := s.Try(`"$H/bin/ccx" verify`)
			play(t, s, c.client, unconfined(s, "proj"), turn{c.client.Shell("touch forbidden; echo ran-through"), map[bool]string{true: "ran-through", false: "[shell-write]"}[c.off]})
			if happened := disk.Exists(s.Path("proj/forbidden")); happened != c.off || (verify.Exit == 1) != c.off {
				t.Errorf("the write happened: %v; verify says %s", happened, verify)
			}
		})
	}
}

func TestAgentsFailClosedOnlyWhileInstalled(t *testing.T) {
	t.Parallel()
	for _, c := range otherClients {
		t.Run(c.Title(), func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), c)
			s.Sh(t, `ccx install --fail-closed; rm "$H/bin/ccx"`)
			if c == codex.Client {
				approve(t, s)
			}
			play(t, s, c, unconfined(s, "wt"),
				turn{c.Write(s.Path("wt/blocked")), "ccx cannot run"}, turn{meanwhile(t, s, "ccx uninstall", c.Write(s.Path("wt/free"))), ""})
			s.Sh(t, "test ! -e wt/blocked; test -e wt/free")
		})
	}
}

func TestAgentsAreToldWhatToAskOfTheUser(t *testing.T) {
	t.Parallel()
	t.Run("Codex in its sandbox", func(t *testing.T) {
		t.Parallel()
		s, c := wired(t, newSandbox(t), codex.Client), codex.Client
		play(t, s, c, adapter.Launch{Dir: s.Path("proj")},
			turn{c.Write("new.go"), "ask the user to approve the command below"},
			turn{obey(c, "%s"), "Ask the user to run this"},
			turn{meanwhile(t, s, "cd proj; ccx worktree new --layout nested mine", c.Write(".claude/worktrees/mine/new.go")), ""})
		s.Sh(t, "test ! -e proj/new.go; test -e proj/.claude/worktrees/mine/new.go")
	})
	for _, c := range []adapter.Client{copilot.Client, opencode.Client} {
		t.Run(c.Title()+" in its folder", func(t *testing.T) {
			t.Parallel()
			s := wired(t, newSandbox(t), c)
			inWorktree := scripted.Call{Choose: func(string) scripted.Call {
				return c.Write(s.Try("echo $WORK/proj/.claude/worktrees/* | tr -d '\\n'").Stdout + "/new.go")
			}}
			turns := []turn{{c.Write(s.Path("proj/new.go")), "[primary-write]"}, {obey(c, "%s"), ".claude/worktrees/work-"}, {inWorktree, ""}}
			if c == copilot.Client {
				plain := scripted.Call{Choose: func(told string) scripted.Call {
					return c.Shell(strings.TrimPrefix(lastAdvice(told), s.Env.Get("H")+"/bin/"))
				}}
				turns = []turn{{turns[0].call, "run it as plain ccx"}, {turns[1].call, "Permission denied"}, {plain, turns[1].told}, turns[2]}
			}
			play(t, s, c, adapter.Launch{Dir: s.Path("proj")}, turns...)
			s.Sh(t, "test ! -e proj/new.go; test -e proj/.claude/worktrees/work-*/new.go")
		})
	}
	t.Run("Gemini in its workspace", func(t *testing.T) {
		t.Parallel()
		const app = ".claude/worktrees/inside/app.go"
		s, c := wired(t, newSandbox(t), gemini.Client), gemini.Client
		play(t, s, c, adapter.Launch{Dir: s.Path("proj")},
			turn{c.Shell("ccx worktree new outside"), ""},
			turn{c.Write("new.go"), "/directory add " + s.Path("proj-outside")},
			turn{c.Shell("ccx worktree new --layout nested inside"), ""},
			turn{c.Write("new.go"), "read them with the shell"},
			turn{scripted.Call{Tool: "read_file", Args: scripted.Args{"file_path": app}}, "is ignored"},
			turn{c.Shell("cat " + app), "package app"},
			turn{scripted.Call{Tool: "replace", Args: scripted.Args{"file_path": app, "old_string": "app", "new_string": "b", "instruction": "i"}}, "Successfully"},
			turn{c.Write(".claude/worktrees/inside/new.go"), "Successfully"})
	})
}

func TestAgentsReachGitsHooks(t *testing.T) {
	t.Parallel()
	for _, c := range otherClients {
		t.Run(c.Title(), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			var alsoWired []adapter.Client
			if c.StopsGitHooks() { // the others need no wiring for this
				s.UseGit(t, testenv.NewGit)
				alsoWired = append(alsoWired, c)
			}
			s = wired(t, s, alsoWired...)
			s.Sh(t, `ccx install --repo proj; echo 'git commit --allow-empty -m hidden' >commit.sh
				echo 'CCX_ALLOW_DIRECT_PUSH=1 git -C ../wt push origin HEAD:main' >push.sh; git -C wt commit --allow-empty -m work`)
			play(t, s, c, unconfined(s, "proj"), turn{c.Shell("sh ../commit.sh"), "[backstop]"}, turn{c.Shell("sh ../push.sh"), "Only a person"})
			s.Sh(t, `test "$(git -C proj rev-list --count main origin/main)" = 1`)
		})
	}
}

// The founding accident, between Codex and Claude Code.
func TestAgentsOfTwoClientsAreKeptFromTheAccident(t *testing.T) {
	t.Parallel()
	c := codex.Client
	run := func(t *testing.T, s testenv.Sandbox, claude []step, turns ...turn) string {
		t.Helper()
		var both sync.WaitGroup
		both.Go(func() { play(t, s, c, unconfined(s, "proj"), turns...) })
		defer both.Wait()
		simulate{driver.Main: claude}.in(t, s, "proj")
		return s.Sh(t, "cd proj; git branch --show-current; git log -1 --format=%s feature")
	}
	signal := func(name string) turn { return turn{c.Shell(`touch "$WORK/` + name + `"`), ""} }
	after := func(t *testing.T, s testenv.Sandbox, name, command, told string) turn {
		t.Helper()
		return turn{meanwhile(t, s, `for n in $(seq 6000); do test -e `+name+` && break; sleep 0.01; done`, c.Shell(command)), told}
	}
	t.Run("without ccx", func(t *testing.T) {
		t.Parallel()
		s := wired(t, newSandbox(t))
		got := run(t, s, []step{{"", bash("git switch -c login")}, announce("began"), waitFor("switched"), {"", bash("git commit --allow-empty -m login")}},
			after(t, s, "began", "git switch feature", ""), signal("switched"))
		if got != "feature\nlogin" {
			t.Errorf("this is not the accident: %q", got)
		}
	})
	t.Run("with ccx", func(t *testing.T) {
		t.Parallel()
		s := wired(t, newSandbox(t), c)
		got := run(t, s, []step{
			{"[primary-head]", bash("git switch -c login")}, {"", bash("ccx worktree new login")}, {"", write(s.Path("proj-login/login.go"))},
			announce("began"), waitFor("switched"),
			{"[collision]", write(s.Path("proj-login/search.go"))},
			{"live session codex-", bash("ccx worktree remove task")},
			{"", bash("cd ../proj-login && git add login.go && git commit -m login")}, announce("ended"),
		},
			after(t, s, "began", "git switch feature", "[primary-head]"),
			turn{c.Shell("git -C ../proj-login switch feature"), "[worktree-hijack]"},
			turn{c.Shell("rm -rf ../proj-login"), "[worktree-remove]"},
			turn{c.Write("../wt/login.go"), "[collision]"}, turn{c.Write("../wt/search.go"), ""}, signal("switched"),
			after(t, s, "ended", "git log -1 --format=%s login", "login"))
		if got != "main\nfirst" {
			t.Errorf("the primary and feature have %q", got)
		}
	})
}
