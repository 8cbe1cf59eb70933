package e2e

import (
	"fmt"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// Each check counts the files that it sees, so the counts show that each ran on top of the land before.
// The first check waits until the others have said that they wait, and makes a worktree to show that it blocks nothing else.
func TestSeveralLandsFormAQueue(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `cd proj; echo '{"land": {"agents": true, "check": "sh $WORK/check"}}' >ccx.config.json
		for n in 0 1 2 3; do git worktree add -q ../w$n; (cd ../w$n; touch f$n; git add .; git commit -qm $n); done
		echo 'until test $(cat $WORK/said* | grep -c Waiting) = 3; do sleep 0.02; done
			test -e $WORK/counts || ccx worktree new meanwhile; ls f? | wc -l >>$WORK/counts' >../check`)
	if n := atOnce(4, func(i int) testenv.Result {
		return asAgent(s).Try(fmt.Sprintf("cd w%d; timeout 120 ccx worktree land 2>../said%[1]d", i))
	}); n != 4 {
		t.Fatalf("%d of 4 landed:\n%s", n, s.Sh(t, "cat said*"))
	}
	got := s.Sh(t, "cat counts; cd proj; ls f?; git log --merges; git status -suno")
	if want := "1 2 3 4 f0 f1 f2 f3"; strings.Join(strings.Fields(got), " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The hooks and the check kill land with its whole process group, as Ctrl-C does, at each step that changes something.
func TestAKilledLandCanBeFinished(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, hook, when, flag, recovery string }{
		{"before the rebase", "pre-rebase", "true", "", ""},
		{"in the rebase", "post-commit", "true", "", "git rebase --abort"},
		{"in the squash", "commit-msg", "true", "--squash", "git commit -qm squashed"},
		{"in the check", "check", "true", "", ""},
		{"between the primary's files and the trunk", "reference-transaction", `test $1 = prepared && grep -q refs/heads/main`, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t).With("HOOK="+c.hook, "WHEN="+c.when, "FLAG="+c.flag, "RECOVERY="+c.recovery)
			s.Sh(t, testenv.Project+`
				echo '{"land": {"check": "test ! -e $HOOKS/check || $HOOKS/check"}}' >proj/ccx.config.json
				echo edit >>proj/app.go; touch proj/other; git -C proj add other; git -C proj commit -qm other
				cd wt; for f in a b; do touch $f; git add .; git commit -qm $f; done; tip=$(git rev-parse HEAD)
				printf '#!/bin/sh\nif %s; then rm "$0"; kill -9 -$(cat $WORK/pid); fi\n' "$WHEN" >$HOOKS/$HOOK; chmod +x $HOOKS/$HOOK
				if setsid -w sh -c 'echo $$ >$WORK/pid; exec ccx worktree land $FLAG'; then exit 9; fi
				test ! -e $HOOKS/$HOOK; git for-each-ref --contains $tip | grep .
				while test -e ../proj/.git/refs/heads/main.lock; do sleep 0.02; done
				test "$(git -C ../proj status -suno)" = ' M app.go'
				$RECOVERY; ccx worktree land $FLAG
				cd ../proj; test -f a; test -f b; test "$(git status -suno)" = ' M app.go'`)
		})
	}
}

func TestWorktreeCommandsChangeNothingWhereTheyCannotWrite(t *testing.T) {
	t.Parallel()
	unprivileged(t, `cd wt; touch a; git add a; git commit -qm a; cd ..; git -C proj commit -q --allow-empty -m more
		state() { git -C proj for-each-ref; find proj* wt | sort; }
		refuses() {
			state >before; chmod a-w $1; if ccx worktree $2 --repo wt 2>said; then exit 9; fi; chmod u+w $1
			grep 'nothing was changed.*permission denied' said; state | cmp - before
		}
		refuses proj land; refuses proj/.git land; refuses proj/.git 'new x'; refuses proj 'new x --layout nested'; refuses wt setup
		ccx worktree land task --repo proj`)
}

// BenchmarkLand has a check that takes no time, so all of it is what land adds. Each run rebases two commits, with ccx's hooks installed.
func BenchmarkLand(b *testing.B) {
	s := fiveWorktrees(b)
	s.Sh(b, `echo '{"land": {"check": "true"}}' >proj/ccx.config.json; ccx install --repo proj`)
	for b.Loop() {
		b.StopTimer()
		s.Sh(b, `for file in proj/theirs wt/a wt/b; do echo x >>$file; (cd ${file%/*}; git add .; git commit -qm $file); done`)
		b.StartTimer()
		mustRun(b, s, "worktree", "land", "task", "--repo", "proj")
	}
}
