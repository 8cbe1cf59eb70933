package rules

import (
	"strings"
	"testing"

	"ccx/internal/agent"
	"ccx/internal/sys/text"
)

func TestOnlyAFastForwardToItsOwnUpstreamMovesThePrimary(t *testing.T) {
	t.Parallel()
	const behind = "cd proj; git commit -q --allow-empty -m theirs; git push -q; git reset -q --hard HEAD~; git fetch -q\n" +
		"git -C ../wt commit -q --allow-empty -m mine; git push -q origin task\n"
	const merges = `git merge --ff-only origin/main|git merge --ff-only|git merge --ff-only @{u}|git merge --ff-only main@{upstream}|` +
		`git merge --ff-only refs/remotes/origin/main|git fetch origin main && git merge --ff-only FETCH_HEAD|git merge --ff-only origin/main^0`
	const plain = `git merge origin/main|git fetch -p && git merge|git merge FETCH_HEAD --no-edit`
	const resets = `git rebase|git rebase origin/main|git reset --keep @{u}|git checkout -B main origin/main|git merge --autostash @{u}`
	const never = `git merge --ff-only task|git merge --ff-only origin/task|git merge --no-ff origin/main|git merge --squash origin/main|` +
		`git merge origin/main task|git fetch origin task && git merge --ff-only FETCH_HEAD|git -c merge.ff=false merge origin/main|` +
		`git branch -u task && git merge --ff-only|git rebase -i origin/main|git rebase --onto task origin/main|git reset --hard origin/main|` +
		`git merge --continue|git checkout -B main`
	for state, c := range map[string]struct{ setup, pass, refuse string }{
		"behind":        {"", merges + "|" + plain + "|" + resets, strings.TrimSuffix(never, "|git checkout -B main")},
		"with changes":  {"echo x >>app.go", merges + "|" + plain, resets + "|" + never},
		"with a commit": {"git commit -q --allow-empty -m local", merges, plain + "|" + resets},
		"no upstream":   {"git branch --unset-upstream", "git status", merges},
	} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, behind+c.setup)
			for want, commands := range map[bool]string{false: c.pass, true: c.refuse} {
				for command := range strings.SplitSeq(commands, "|") {
					if got := s.judge("proj", run(command)); got.Refuses() != want {
						t.Errorf("%s: got %s", command, outcome(got))
					}
				}
			}
		})
	}
}

func TestARefusedMergeIsPointedToWhatItWasFor(t *testing.T) {
	t.Parallel()
	s := newScene(t, `cd proj; echo '{"land": {"agents": true}}' >ccx.config.json; git add .; git commit -qm policy; git push -q`)
	const catchUp = "git merge --ff-only --no-autostash origin/main"
	for command, want := range map[string]string{
		"git reset --hard origin/main":  catchUp,
		"git merge --no-ff origin/main": catchUp,
		"git rebase -i origin/main":     catchUp,
		"git merge task":                "land " + text.Shell(s.Path("wt")),
		"git merge --squash task":       "land " + text.Shell(s.Path("wt")) + " --squash",
	} {
		if got := advice(s.judge("proj", run(command))); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
	s.expect(t, "proj", calls{allowed: catchUp})
	if got := s.judge("wt", run("git push . HEAD:main")); !strings.Contains(got.Next, "worktree land") || len(got.Commands) > 0 {
		t.Errorf("a push into the clone itself: %s %v", got.Next, got.Commands)
	}
}

func TestACollisionIsAnOverlap(t *testing.T) {
	t.Parallel()
	s := newScene(t, `cd proj; seq 1 20 | tee list both staged crlf >gone; git add .; git commit -qm lists
		for dir in wt busy; do git -C ../$dir merge -q main; done
		cd ../busy; sed -i 's/^3$/theirs/' list both staged crlf; sed -i 's/$/\r/' crlf; rm gone; echo theirs >added
		git add staged; git show HEAD:staged >staged; cd ../wt; sed -i 's/^18$/mine/' both`)
	edit := func(file, line string) agent.Call {
		apply := func(before string) (string, bool) {
			return strings.Replace(before, "\n"+line+"\n", "\nedited\n", 1), true
		}
		return patch(agent.Edit{Path: file, Apply: apply})
	}
	const clash, note = "deny collision", "notice collision"
	for name, c := range map[string]struct {
		call agent.Call
		want string
	}{
		"far from their change":        {edit("list", "12"), note},
		"the same line":                {edit("list", "3"), clash},
		"the next line, as git has it": {edit("list", "4"), clash},
		"from the shell, far":          {run("echo 21 >>list"), note},
		"from the shell, unknown":      {run("generate >list"), clash},
		"a deletion":                   {run("rm list"), clash},
		"far from a staged change":     {edit("staged", "12"), note},
		"over a staged change":         {edit("staged", "3"), clash},
		"a second edit, far":           {edit("both", "12"), note},
		"a second edit that overlaps":  {edit("both", "3"), clash},
		"their file has CRLF":          {edit("crlf", "12"), note},
		"they have deleted it":         {edit("gone", "12"), clash},
		"both add the same":            {patch(write("added", "theirs\n")), note},
		"both add it":                  {patch(write("added", "mine\n")), clash},
	} {
		if got := s.judge("wt", c.call); outcome(got) != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, outcome(got), got.Next, c.want)
		}
	}
}

func TestASessionIsToldOnceToSetAWorktreeUp(t *testing.T) {
	t.Parallel()
	s := newScene(t, `echo '{"setupHook": "make deps"}' >proj/ccx.config.json`)
	banner, _ := Find(Banner)
	tips := func(cwd string) []Verdict { return banner.Speak(s.session(cwd, agent.Event{Moment: agent.AfterCall})) }
	first := tips("wt")
	if len(first) != 1 || !strings.Contains(strings.Join(first[0].Commands[0], " "), "worktree setup "+s.Path("wt")) {
		t.Fatalf("got %+v", first)
	}
	first[0].Steps[0].(WinMark).Mark.Set(s.Host.Now())
	if again, primary := tips("wt"), tips("proj"); len(again)+len(primary) > 0 {
		t.Errorf("told again: %+v; in the primary: %+v", again, primary)
	}
}
