//go:build interop

package e2e

import (
	"os"
	"strings"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/e2e/testenv"
)

func TestAClientOfAnotherVersionIsAskedWhatItLoads(t *testing.T) {
	t.Parallel()
	const usual = `"model": "opus", "apiKeyHelper": "touch $WORK/ran", "env": {"A": "b"}, "permissions": {"allow": ["Read"]},
		"statusLine": {"type": "command", "command": "touch $WORK/ran"}, "enabledPlugins": {"a@b": true},
		"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch $WORK/ran"}]}]}`
	for members, want := range map[string]int{usual: 0, `"attribution": false`: 1, `"model": 5`: 1, `"enabledMcpjsonServers": "x"`: 1} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.With("CLIENT="+testenv.OldClient(t)).Sh(t, testenv.Project+`ln -s "$CLIENT" bin/claude; mkdir home/.claude tmp`)
			if err := os.WriteFile(s.Env.Get("S"), []byte("{"+strings.ReplaceAll(members, "$WORK", s.Root)+"}"), 0o600); err != nil {
				t.Fatal(err)
			}
			s = s.With("TMPDIR=" + s.Path("tmp"))
			s.Sh(t, `ccx install --repo proj || :; grep pre-tool-use $S; ! grep PreSkillShellCommand $S`)
			if r := s.Try("ccx verify"); r.Exit != want {
				t.Errorf("%s: want exit %d, got %s", members, want, r)
			}
			s.Sh(t, `test ! -e ran; rmdir tmp`)
		})
	}
}

func TestTheClientsZshIsFollowed(t *testing.T) {
	t.Parallel()
	s := installed(t).With("SHELL=/usr/bin/zsh")
	simulate{driver.Main: {
		{"[shell-write]", bash("echo x >! ../proj/app.go")},
		{"[primary-discard]", bash("dirs=(../proj .); git -C $dirs[1] reset --hard")},
		{"", bash(`test -n "$ZSH_VERSION" && echo x >! app.go && dirs=(../proj .) && git -C $dirs[2] reset --hard`)},
	}}.in(t, s, "wt")
}

func TestASessionWithoutARecordOfTheClientsKeepsItsWorktree(t *testing.T) {
	t.Parallel()
	s := installed(t)
	const asAnother = "cd ../proj && env -u CLAUDE_PID CLAUDE_CODE_SESSION_ID=another ccx worktree remove ../wt\n"
	if err := os.WriteFile(s.Path("another.sh"), []byte("rm ~/.claude/sessions/*.json; "+asAnother), 0o600); err != nil {
		t.Fatal(err)
	}
	simulate{driver.Main: {{"the live session", bash("sh ../another.sh")}}}.in(t, s, "wt")
	s.Sh(t, "cd proj; ccx worktree remove ../wt")
}

func TestGitHooksKeepTheirMarksUnderTheClientsSandbox(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).WithClientSandbox(t)
	s.Sh(t, testenv.Project+"ccx install --repo proj; git -C proj worktree add -q .claude/worktrees/task7")
	simulate{driver.Main: {
		{"", bash(`! test -w "$H/marks"`)},
		{"", bash("ccx claim take 7 && echo x >>app.go && git commit -qm 'Fix issue #7' app.go && ccx claim release 7")},
		{"", bash("git push -q $WORK/origin.git task7")},
	}}.in(t, s, "proj/.claude/worktrees/task7")
}
