//go:build interop

package e2e

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// together runs two clients at once in the primary. Their scripts keep in step by files.
func together(t *testing.T, s testenv.Sandbox, simulates map[string]simulate) {
	t.Helper()
	done := make(chan bool)
	for name, p := range simulates {
		go func() { done <- t.Run(name, func(t *testing.T) { p.in(t, s, "proj") }) }()
	}
	for range simulates {
		<-done
	}
}

func announce(name string) step { return step{"", bash(`touch "$WORK/` + name + `"`)} }

func waitFor(name string) step {
	return step{"", bash(`for n in $(seq 6000); do test -e "$WORK/` + name + `" && break; sleep 0.01; done`)}
}

// The founding accident: one session switches the primary, and another's next commit lands on the wrong branch.
func TestClientsHaveTheAccidentWithoutCcx(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project)
	together(t, s, map[string]simulate{
		"committer": {driver.Main: {{"", bash("git switch -c login")}, announce("began"), waitFor("switched"), {"", bash("git commit --allow-empty -m login")}}},
		"switcher":  {driver.Main: {waitFor("began"), {"", bash("git switch feature")}, announce("switched")}},
	})
	if got := s.Sh(t, "git -C proj log -1 --format=%s feature"); got != "login" {
		t.Errorf("feature has %q, so this is not the accident", got)
	}
}

func TestClientsAreKeptFromTheAccident(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `echo 'git -C "$WORK/proj" switch feature' >switch.sh; echo 'git commit --no-verify --allow-empty -m login-2' >commit.sh`)
	together(t, s, map[string]simulate{
		"committer": {driver.Main: {
			{"[primary-head]", bash("git switch -c login")},
			{"", bash("ccx worktree new login")},
			{"", bash("git -C ../proj-login commit --allow-empty -m login-1")},
			announce("began"), waitFor("switched"),
			{"[primary-commit]", bash("git commit --allow-empty -m login-2")},
			{"[backstop]", bash("sh ../commit.sh")},
			{"", bash("git -C ../proj-login commit --allow-empty -m login-2 && git -C ../proj-login push -u ../origin.git HEAD")},
			announce("committed"), waitFor("ended"),
		}},
		"switcher": {driver.Main: {
			waitFor("began"),
			{"[primary-head]", bash("git switch feature")},
			{"[worktree-hijack]", bash("git -C ../proj-login switch feature")},
			{"[worktree-remove]", bash("rm -rf ../proj-login")},
			{"live session", bash("ccx worktree remove login")},
			{"[backstop]", bash("sh ../switch.sh; false")}, // the gate cannot read it, but git tells at once
			announce("switched"), waitFor("committed"),
			{"", bash("ccx worktree restore")},
			{"", bash(`cd "$(ccx worktree new feature)" && git commit --allow-empty -m feature-1`)},
			announce("ended"),
		}},
	})
	got := s.Sh(t, `cd proj; git branch --show-current; for b in main login feature; do git log --format=%s $b | xargs; done; ccx worktree remove login >&2`)
	if want := "main\nfirst\nlogin-2 login-1 first\nfeature-1 first"; got != want {
		t.Errorf("the branches have\n%s\nwant\n%s", got, want)
	}
}

func TestClientHealsThePrimaryAsItStarts(t *testing.T) {
	t.Parallel()
	s := installed(t)
	asAgent(s).Sh(t, "git -C proj switch -q feature")
	transcript, err := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env}.
		Run(t.Context(), driver.Script{driver.Main: {bash("git branch --show-current")}}, clientLimit)
	if got := transcript.Outcomes[driver.Main]; err != nil || len(got) != 1 || got[0].Text != "main" || strings.Count(transcript.Context[driver.Main], "ccx repaired this") != 1 {
		t.Errorf("%+v, %v", got, err)
	}
}

// TestManagersWorktreesOnACurrentGit has hooks from the config, and refs in a reftable with SHA-256 ids.
func TestManagersWorktreesOnACurrentGit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).WithManagers(t, true).With("GIT_DEFAULT_REF_FORMAT=reftable", "GIT_DEFAULT_HASH=sha256")
	s.Sh(t, testenv.Project+`git config --global core.hooksPath '~/none'; ccx install --repo proj; ccx doctor; cd proj
		agent() { CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=s "$@"; }
		agent git switch feature 2>&1 | grep 'It belongs on main'; agent ccx worktree restore | grep 'back on main'
		echo staged >>app.go; git add app.go; agent git commit -nm x 2>&1 | grep backstop
		git commit -qnm stray; ccx log | grep 'skipped commit-msg'; agent git revert --no-edit HEAD; touch loose; git add loose
		cd "$(ccx worktree rescue saved --commit HEAD~ --commit HEAD)"; git commit -qm loose; cd ../proj; test "$(git rev-list --count HEAD)" = 1
		git merge --squash saved; git commit -qm squashed; find .. -exec touch -h -d '2 days ago' {} +
		touch ../wt/new; ccx worktree prune --apply | grep 'Deleted its branch, saved'; ccx worktree remove task --force; test ! -e ../wt`)
}

func TestClientsSeeEachOther(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `git -C proj worktree add -q ../second`)
	const note = "the parser is mine"
	calls := func(steps ...step) driver.Script {
		script := driver.Script{}
		for _, step := range steps {
			script[driver.Main] = append(script[driver.Main], step.call)
		}
		return script
	}
	var first, second driver.Transcript
	var errs [2]error
	var running sync.WaitGroup
	running.Go(func() {
		first, errs[0] = driver.Session{Program: testenv.Client(t), Dir: s.Path("wt"), Env: s.Env}.Run(t.Context(),
			calls(step{"", bash("echo mine >parser.go")}, announce("began"), waitFor("sent"), announce("a"), announce("b"), announce("c")), clientLimit)
	})
	await(t, func() bool { return disk.Exists(s.Path("began")) })
	second, errs[1] = driver.Session{Program: testenv.Client(t), Dir: s.Path("second"), Env: s.Env}.Run(t.Context(),
		calls(step{"", write(s.Path("second/parser.go"))}, step{"", bash("ccx send task '" + note + "'")}, announce("sent")), clientLimit)
	if running.Wait(); errors.Join(errs[:]...) != nil {
		t.Fatal(errs)
	}
	if outcome := second.Outcomes[driver.Main][0]; !strings.Contains(outcome.Text, "[collision]") || disk.Exists(s.Path("second/parser.go")) {
		t.Errorf("the second write: %+v", outcome)
	}
	for _, c := range []struct {
		context, text string
		times         int
	}{
		{first.Context[driver.Main], `> "` + note + `"`, 1}, {first.Context[driver.Main], "started in " + s.Path("second"), 1},
		{second.Context[driver.Main], `> "` + note + `"`, 0}, {second.Context[driver.Main], "Also here: the live session", 1},
	} {
		if got := strings.Count(c.context, c.text); got != c.times {
			t.Errorf("%q reached the model %d times, not %d", c.text, got, c.times)
		}
	}
}

func TestClientGetsANoteAtItsPrompt(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `ccx send task 'waiting for you' --repo proj`)
	transcript, err := driver.Session{Program: testenv.Client(t), Dir: s.Path("wt"), Env: s.Env}.Run(t.Context(), driver.Script{driver.Main: nil}, clientLimit)
	if err != nil || strings.Count(transcript.Context[driver.Main], "waiting for you") != 1 {
		t.Errorf("%v\n%s", err, transcript.Context[driver.Main])
	}
}
