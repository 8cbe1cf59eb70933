package worktree

import (
	"strings"
	"testing"
	"time"

	"ccx/internal/agent/sessions"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// fixture is a throwaway machine with a clone at proj.
type fixture struct {
	testenv.Sandbox
	t *testing.T
	// said is what commands have told the user, and what their hooks have printed.
	said *strings.Builder
}

// localProject is a script that makes proj, with one commit and no remote. testenv.Project makes one that has a remote.
const localProject = `
git init -q proj
echo 'package app' >proj/app.go
echo build/ >proj/.gitignore
git -C proj add .
git -C proj commit -qm first
`

// newFixture runs scripts in the root of a new machine. They can call `commit DIR FILE TEXT`.
func newFixture(t *testing.T, scripts ...string) fixture {
	t.Helper()
	f := fixture{testenv.New(t), t, &strings.Builder{}}
	f.sh(strings.Join(scripts, "\n"))
	return f
}

// sh runs a script that must succeed, and returns its output.
func (f fixture) sh(script string) string {
	f.t.Helper()
	const commit = `commit() { echo "$3" >"$1/$2"; git -C "$1" add -f -- "$2"; git -C "$1" commit -qm "$2: $3"; }`
	return f.Sh(f.t, commit+"\n"+script)
}

// asAgent returns the same machine, on which an agent runs the commands.
func (f fixture) asAgent() fixture {
	f.Sandbox = f.With("CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ID=session-1")
	return f
}

// open returns the clone as a command that starts in dir sees it.
func (f fixture) open(dir string) Repo {
	f.t.Helper()
	r := Repo{
		Host: host.Host{Env: f.Env, Dir: f.Path(dir), Stdout: f.said, Stderr: f.said, Now: time.Now},
		Home: home.Dir(f.Path("ccx")), Marks: home.Dir(f.Path("ccx")),
		Say: func(lines ...text.Message) { f.said.WriteString(text.Messages(lines).String() + "\n") },
	}
	r.Registry = sessions.Registry{Env: f.Env, Home: r.Home, Self: r.caller().Session}
	var err error
	if r.Clone, err = repo.Open(f.Path(dir), f.Env); err != nil {
		f.t.Fatal(err)
	}
	if r.Policy, err = policy.Load(r.Clone, f.Env); err != nil {
		f.t.Fatal(err)
	}
	return r
}

// checkout returns the checkout whose root is dir.
func (f fixture) checkout(dir string) repo.Checkout {
	f.t.Helper()
	c, ok := checkoutAt(f.Path(dir))
	if !ok {
		f.t.Fatalf("%s is no checkout", dir)
	}
	return c
}

// want fails the test unless a script prints a text.
func (f fixture) want(script, want string) {
	f.t.Helper()
	if got := f.sh(script); got != want {
		f.t.Errorf("%s\nprinted %q, want %q", script, got, want)
	}
}

// wantError fails the test unless err mentions each of the words.
func (f fixture) wantError(err error, words ...string) {
	f.t.Helper()
	if err == nil {
		f.t.Fatalf("got no error, want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(hint.Format(err).String(), word) {
			f.t.Errorf("the error lacks %q:\n%s", word, hint.Format(err).String())
		}
	}
}

// wantSaid fails the test unless the user has been told a text.
func (f fixture) wantSaid(text string) {
	f.t.Helper()
	if !strings.Contains(f.said.String(), text) {
		f.t.Errorf("the output lacks %q:\n%s", text, f.said)
	}
}
