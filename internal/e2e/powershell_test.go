//go:build interop

package e2e

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/text"
)

// TestPowerShellCasesAreTrue runs the cases that are about the primary in the
// real pwsh: each that is refused changes the primary, and none that passes does.
func TestPowerShellCasesAreTrue(t *testing.T) {
	t.Parallel()
	r := newReality(t)
	r.Sandbox = r.WithPowerShell(t)
	cases := spellings(t, r.Sandbox, "powershell")
	for _, c := range gateCases(t, r.Sandbox) {
		if c.Tool == "PowerShell" {
			cases = append(cases, spelling{c.want(), strings.TrimPrefix(c.Cwd, r.Root), c.Input["command"]})
		}
	}
	for _, c := range cases {
		if c.want != "pass" && c.want != "shell-write" && !strings.HasPrefix(c.want, "primary-") {
			continue
		}
		if changed := r.changesPrimary(t, c.dir, "pwsh", "-NoProfile", "-NonInteractive", "-Command", c.command); changed != (c.want != "pass") {
			t.Errorf("%q changed the primary: %t", c, changed)
		}
	}
}

func TestPowerShellRunsTheAdvice(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).WithPowerShell(t)
	s.With("NAME="+hostileName).Sh(t, `git init -q "$NAME"; git -C "$NAME" commit -q --allow-empty -m first; CCX_HOME="$WORK/$NAME home" ccx install --repo "$NAME"`)
	for _, words := range []text.Command{{"git", "-C", hostileName, "stash"}, {"ccx", "uninstall"}} {
		verdict, err := s.Call(s.Root, "PowerShell", map[string]string{"command": words.In(text.PowerShell)})
		commands := testenv.Advice(verdict.Refusal)
		if err != nil || len(commands) != 1 {
			t.Fatalf("%v\n%s", err, verdict)
		}
		if r := s.Exec(s.Root, nil, "pwsh", "-NoProfile", "-NonInteractive", "-Command", commands[0]); r.Exit != 0 {
			t.Errorf("%s\n%s", commands[0], r)
		}
	}
	s.Sh(t, `test -e */.claude/worktrees/*/.git; test ! -e pwned`)
}

// The banner cannot know which of its shells a session will use.
func TestTheBannersCommandsRunInEitherShell(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).WithPowerShell(t)
	s.Sh(t, testenv.Project+`CCX_HOME="$WORK/Ann Lee/o'neil (x)" ccx install --repo proj`)
	for _, shell := range [][]string{{"pwsh", "-NoProfile", "-NonInteractive", "-Command"}, {"sh", "-c"}} {
		inPrimary, err := s.As(shell[0]).Start(s.Path("proj"), "startup")
		inWorktree, _ := s.Start(s.Path("wt"), "startup")
		_, status, _ := strings.Cut(inWorktree.Notice, "who is changing what: ")
		status, _, _ = strings.Cut(status, "\n")
		commands := append(testenv.Advice(inPrimary.Notice), status)
		if err != nil || len(commands) != 2 || status == "" {
			t.Fatalf("%v\n%s\n%s", err, inPrimary, inWorktree)
		}
		for _, command := range commands {
			if r := s.Exec(s.Path("proj"), nil, shell[0], append(shell[1:], command)...); r.Exit != 0 || r.Stdout == "" {
				t.Errorf("%s: %s\n%s", shell[0], command, r)
			}
		}
	}
}
