package e2e

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccx/internal/e2e/testenv"
)

var (
	runDir string // holds all that outlives one test
	binDir string // holds ccx, and ccx-newer, which is the same code as version 99.0.0
)

func TestMain(m *testing.M) {
	// Tests wait for the disk and for timeouts, so it takes more than one for each core to keep the cores busy.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	flag.Parse()
	code := 1
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(runDir)
	os.Exit(code)
}

func build() (err error) {
	if runDir, err = os.MkdirTemp("", "ccx-e2e"); err != nil {
		return err
	}
	if binDir = os.Getenv("CCX_TEST_BINARIES"); binDir != "" { // Wine has no go command
		return nil
	}
	binDir = filepath.Join(runDir, "bin")
	err = cmp.Or(os.Mkdir(binDir, 0o700), testenv.Build(filepath.Join(binDir, testenv.Exe("ccx")), "cmd/ccx", ""))
	if err != nil || testing.Short() {
		return err
	}
	return testenv.Build(filepath.Join(binDir, testenv.Exe("ccx-newer")), "cmd/ccx", "99.0.0")
}

// smokeScripts are the scripts that also run under -short.
var smokeScripts = []string{"lifecycle", "push"}

// TestScripts runs testdata/script, whose README describes the added commands.
func TestScripts(t *testing.T) {
	t.Parallel()
	const scripts = "../../testdata/script"
	testscript.Run(t, testscript.Params{
		Dir: scripts,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			if !slices.Contains(smokeScripts, path.Base(t.Name())) {
				testenv.Slow(t)
			}
			source, _ := os.ReadFile(filepath.Join(scripts, path.Base(t.Name())+".txtar")) // testscript has just read it
			testenv.Needs(t, testenv.UnixPaths)
			testenv.NeedsFor(t, string(source))
			s, err := testenv.At(env.WorkDir, binDir)
			env.Vars = withShorthands(s).Env
			env.Values[scriptKey{}] = &script{t: t, sandbox: withShorthands(s)}
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"advice": command((*script).advice), "call": command((*script).call), "exits": command((*script).exits),
			"project": command((*script).project), "sh": command((*script).sh),
			"session": command((*script).session), "start": command((*script).start), "agent": command((*script).agent),
			"prompt": command((*script).prompt), "as": command((*script).as), "oldgit": command((*script).oldGit), "newgit": command((*script).newGit),
			"snapshot": command((*script).snapshot), "unchanged": command((*script).unchanged),
		},
	})
}

type scriptKey struct{}

type script struct {
	*testscript.TestScript
	t       testing.TB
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

func (s *script) oldGit([]string) { s.sandbox.UseGit(s.t, testenv.OldGit) }

func (s *script) newGit([]string) { s.sandbox.UseGit(s.t, testenv.NewGit) }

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

// advice runs the commands that the last command printed. The gate must let each through, unless they are run by hand.
func (s *script) advice(args []string) {
	commands := testenv.Advice(s.ReadFile("stdout") + s.ReadFile("stderr"))
	if len(commands) == 0 {
		s.Fatalf("no command was printed")
	}
	for _, command := range commands {
		if !slices.Contains(args, "by-hand") {
			verdict, err := s.sandbox.Call(s.MkAbs("."), "Bash", map[string]string{"command": command})
			s.Check(err)
			if verdict != (testenv.Verdict{}) {
				s.Fatalf("the gate objects to its own advice, %s: %s", command, verdict)
			}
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
