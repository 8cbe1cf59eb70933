package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccx/internal/testenv"
)

// binDir holds ccx, and ccx-newer, which is the same code as version 99.0.0.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "ccx-bin"); err == nil {
		err = errors.Join(testenv.Build(filepath.Join(binDir, "ccx"), "cmd/ccx", ""), testenv.Build(filepath.Join(binDir, "ccx-newer"), "cmd/ccx", "99.0.0"))
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(binDir)
	os.Exit(code)
}

// newSandbox has the built binaries, and $H, $S and $HOOKS for the ccx home, the settings and proj's hooks.
func newSandbox(t testing.TB) testenv.Sandbox {
	t.Helper()
	return withShorthands(testenv.New(t, binDir))
}

func withShorthands(s testenv.Sandbox) testenv.Sandbox {
	return s.With("H="+s.Path("home/.local/share/ccx"), "S="+s.Path("home/.claude/settings.json"), "HOOKS="+s.Path("proj/.git/hooks"))
}

// TestScripts runs testdata/script, whose README describes the added commands.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script",
		Setup: func(env *testscript.Env) error {
			s, err := testenv.At(env.WorkDir, binDir)
			env.Vars = withShorthands(s).Env
			env.Values[scriptKey{}] = &script{sandbox: withShorthands(s)}
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"advice": command((*script).advice), "call": command((*script).call), "exits": command((*script).exits),
			"project": command((*script).project), "sh": command((*script).sh),
			"session": command((*script).session), "start": command((*script).start), "agent": command((*script).agent),
			"prompt": command((*script).prompt), "as": command((*script).as),
			"snapshot": command((*script).snapshot), "unchanged": command((*script).unchanged),
		},
	})
}

type scriptKey struct{}

type script struct {
	*testscript.TestScript
	sandbox testenv.Sandbox
	before  testenv.Snapshot
}

func command(run func(*script, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		s := ts.Value(scriptKey{}).(*script)
		s.TestScript = ts
		run(s, args)
	}
}

func (s *script) project([]string) { s.sh([]string{testenv.Project}) }

func (s *script) sh(args []string) { s.Check(s.Exec("sh", "-ec", strings.Join(args, " "))) }

func (s *script) exits(args []string) {
	got := 0
	if err := s.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[interface {
			error
			ExitCode() int
		}](err)
		if !ok {
			s.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		s.Fatalf("exit code %d, want %s", got, args[0])
	}
}

func (s *script) call(args []string) {
	input := map[string]string{}
	for _, pair := range args[1:] {
		key, value, _ := strings.Cut(pair, "=")
		input[key] = value
	}
	verdict, err := s.sandbox.Call(s.MkAbs("."), args[0], input)
	s.Check(err)
	fmt.Fprintln(s.Stdout(), verdict)
}

func (s *script) session(args []string) { s.Check(s.sandbox.Register(args[0], s.MkAbs(args[1]))) }

func (s *script) agent(args []string) {
	s.exits(append([]string{args[0], "env", "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + cmp.Or(s.sandbox.Env.Get("CALLER"), testenv.Caller)}, args[1:]...))
}

func (s *script) start(args []string) {
	verdict, err := s.sandbox.Start(s.MkAbs("."), append(args, "startup")[0])
	s.Check(err)
	fmt.Fprintln(s.Stdout(), verdict)
}

func (s *script) as(args []string) { s.sandbox = s.sandbox.As(args[0]) }

func (s *script) prompt([]string) {
	verdict, err := s.sandbox.Prompt(s.MkAbs("."))
	s.Check(err)
	fmt.Fprintln(s.Stdout(), verdict)
}

// advice runs the commands that the last command printed. The gate must let each through.
func (s *script) advice([]string) {
	commands := testenv.Advice(s.ReadFile("stdout") + s.ReadFile("stderr"))
	if len(commands) == 0 {
		s.Fatalf("no command was printed")
	}
	for _, command := range commands {
		verdict, err := s.sandbox.Call(s.MkAbs("."), "Bash", map[string]string{"command": command})
		if err == nil && verdict != (testenv.Verdict{}) {
			s.Fatalf("the gate objects to its own advice, %s: %s", command, verdict)
		}
		s.sh([]string{command})
	}
}

func (s *script) snapshot([]string) {
	var err error
	s.before, err = testenv.Snap(s.sandbox.Root)
	s.Check(err)
}

// unchanged compares with the last snapshot, apart from the paths given and what is below them.
func (s *script) unchanged(except []string) {
	after, err := testenv.Snap(s.sandbox.Root)
	s.Check(err)
	changes := slices.DeleteFunc(s.before.Changes(after), func(path string) bool {
		return slices.ContainsFunc(except, func(prefix string) bool { return strings.HasPrefix(path, s.MkAbs(prefix)) })
	})
	if len(changes) > 0 || s.before == nil {
		s.Fatalf("changed since the snapshot: %q", changes)
	}
}
