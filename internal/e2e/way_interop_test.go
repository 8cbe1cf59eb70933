//go:build interop

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/e2e/testenv"
)

// buggyProject has a failing test, which also needs a file that only the project's set-up makes.
const buggyProject = `git init -q proj; cd proj
echo 'answer=41' >app.sh; echo deps >.gitignore
echo 'set -e; test -f deps; . ./app.sh; test $answer = 42; echo PASS' >test.sh
printf '{"setupHook": "touch deps", "land": {"check": "sh test.sh"}%s}' "$POLICY" >ccx.config.json
touch deps; git add .; git commit -qm first
`

const withRemote = "git init -q --bare ../origin.git; git remote add origin $WORK/origin.git; git push -qu origin main; git remote set-head origin main\n"

// told returns the first group of the latest match in all that the model has been told. The scripted model knows nothing else.
func told(context, pattern string) string {
	if all := regexp.MustCompile(pattern).FindAllStringSubmatch(context, -1); all != nil {
		return all[len(all)-1][1]
	}
	return "ccx never said " + pattern
}

// obeying runs the command that ccx has printed.
func obeying(pattern string) driver.Call {
	return driver.Call{Choose: func(context string) driver.Call { return bash(told(context, pattern)) }}
}

// inWorktree is a call about the worktree whose path the model was last given.
func inWorktree(call func(root string) driver.Call) driver.Call {
	return driver.Call{Choose: func(context string) driver.Call { return call(told(context, `(/\S*/\.claude/worktrees/[\w-]+)`)) }}
}

func readApp(root string) driver.Call {
	return driver.Call{Tool: "Read", Input: driver.Input{Input: protocol.Input{FilePath: root + "/app.sh"}}}
}

func fixApp(root string) driver.Call {
	edit := readApp(root)
	edit.Tool, edit.Input.Replacement = protocol.Edit, protocol.Replacement{Old: "41", New: "42"}
	return edit
}

// TestClientFindsTheWayThrough is one task from start to end: a session opens in the primary, ignores the banner,
// is refused once, and from then on does only what ccx has said. Under -p a permission prompt would fail its call.
func TestClientFindsTheWayThrough(t *testing.T) {
	t.Parallel()
	enter := []driver.Call{
		{Choose: func(context string) driver.Call {
			return driver.Call{Tool: protocol.EnterWorktree, Input: driver.Input{Name: told(context, `EnterWorktree tool with name "([^"]+)"`)}}
		}},
		obeying(`(?m)^    (.* worktree setup .*)$`),
	}
	byCommand := []driver.Call{obeying(`(?m)^    (.* worktree new .*)$`), inWorktree(func(root string) driver.Call { return bash("cd " + root) })}
	leave := driver.Call{Tool: "ExitWorktree", Input: driver.Input{Action: "keep"}}
	const landed, pushed = "git -C proj show main:app.sh; cat proj/app.sh", "git -C origin.git log -p --all | grep -c '^+answer=42'; cat proj/app.sh"
	for name, c := range map[string]struct {
		setup, policy string
		sandbox       bool
		way           []driver.Call
		look, want    string
	}{
		"landed":                {way: enter, look: landed, want: "answer=42\nanswer=42"},
		"pushed":                {setup: withRemote, way: enter, look: pushed, want: "1\nanswer=41"},
		"with a sibling layout": {policy: `, "worktreeLayout": "sibling"`, way: enter, look: landed, want: "answer=42\nanswer=42"},
		"with relocate on":      {setup: "ccx install --enable relocate\n", way: byCommand, look: landed, want: "answer=42\nanswer=42"},
		"landed in the sandbox": {sandbox: true, way: enter, look: landed, want: "answer=42\nanswer=42"},
		"pushed in the sandbox": {setup: withRemote, sandbox: true, way: enter, look: pushed, want: "1\nanswer=41"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if c.sandbox {
				s = s.WithClientSandbox(t)
			}
			s.With("POLICY="+c.policy).Sh(t, buggyProject+c.setup+"ccx install")
			calls := append([]driver.Call{readApp(s.Path("proj")), fixApp(s.Path("proj"))}, c.way...)
			calls = append(calls, inWorktree(readApp), inWorktree(fixApp), bash("sh test.sh"), bash("git commit -qm 'Fix the answer' app.sh"),
				obeying(`committed and tested, [^:]*: (.*)`))
			stopped := -1
			if c.sandbox && c.look == landed { // the sandbox stops that land, which then says what to do
				stopped = len(calls) - 1
				calls = append(calls, leave, obeying(`ExitWorktree tool with action "keep". Then run: (.*)`))
			}
			session := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env, Mode: "acceptEdits", Allowed: "Bash"}
			transcript, err := session.Run(t.Context(), driver.Script{driver.Main: calls}, clientLimit)
			outcomes := transcript.Outcomes[driver.Main]
			if err != nil || len(outcomes) != len(calls) {
				t.Fatalf("%v: %+v", err, outcomes)
			}
			for i, outcome := range outcomes {
				if refused := strings.Contains(outcome.Text, "[primary-write]"); outcome.Failed != (i == 1 || i == stopped) || refused != (i == 1) {
					t.Errorf("call %d: %+v", i, outcome)
				}
			}
			if got := s.Sh(t, c.look+"; git -C proj status --porcelain"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestClientInItsSandboxIsToldWhatToAskOfTheUser(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).WithClientSandbox(t)
	s.Sh(t, buggyProject+"ccx install; echo unsaved >>app.sh")
	before := s.Sh(t, primaryState)
	calls := []driver.Call{bash("ccx worktree new --layout nested one"), bash("ccx worktree rescue --layout nested two")}
	session := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env, Mode: "acceptEdits", Allowed: "Bash"}
	transcript, err := session.Run(t.Context(), driver.Script{driver.Main: calls}, clientLimit)
	if outcomes := transcript.Outcomes[driver.Main]; err != nil || len(outcomes) != len(calls) || s.Sh(t, primaryState) != before {
		t.Fatalf("%v: %+v", err, outcomes)
	}
	for _, outcome := range transcript.Outcomes[driver.Main] {
		s.Sh(t, told(outcome.Text, `Ask the user to run this at a plain terminal: (.*)`))
	}
	s.Sh(t, "cd proj/.claude/worktrees; test -f one/deps; grep unsaved two/app.sh")
}
