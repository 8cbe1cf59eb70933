package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// killer puts a git in the way that counts the moments before and after each call, and kills its caller at $MOMENT.
// With no $MOMENT it writes a checksum of the files' names, sizes and times at each moment to spy/states.
const killer = `mkdir spy; mv bin/git spy/git; echo 0 >spy/count; cat >bin/git <<'END'
#!/bin/sh
tick() {
	read -r n <"$WORK/spy/count"; echo $((n + 1)) >"$WORK/spy/count"
	test "$n" != "$MOMENT" || { kill -9 $PPID; exit 1; }
	test -n "$MOMENT" || find "$WORK" -path "$WORK/spy" -prune -o -printf '%p %i %m %s %C@\n' | cksum >>"$WORK/spy/states"
}
case " $* " in *" rev-parse "* | *" config "* | *" rev-list "*) exec "$WORK/spy/git" "$@";; esac
tick; "$WORK/spy/git" "$@"; status=$?; tick; exit $status
END
chmod +x bin/git`

// interrupt runs a command on a fresh machine for each moment before and after a call of git, kills it there, and runs a check.
// It leaves out a moment if no file has changed since the one before, because a kill there leaves the same state.
func interrupt(t *testing.T, setup, command, check string) {
	t.Helper()
	run := func(t *testing.T, moment string) (s testenv.Sandbox, r testenv.Result) {
		t.Helper()
		s = prepared(t, testenv.Project+fingerprint+setup)
		s.Sh(t, killer)
		r = s.With("MOMENT=" + moment).Try("cd proj; " + command)
		s.Sh(t, fingerprint+"mv spy/git bin/git; cd proj; git reflog expire --expire=now --all; git gc -q --prune=now; "+check)
		return s, r
	}
	s, r := run(t, "")
	states := strings.Split(s.Sh(t, "cat spy/states"), "\n")
	if changes := len(slices.Compact(slices.Clone(states))); r.Exit != 0 || changes < 10 {
		t.Fatalf("%d states, %s", changes, r)
	}
	for moment, state := range states {
		if moment > 0 && state == states[moment-1] {
			continue
		}
		t.Run(strconv.Itoa(moment), func(t *testing.T) {
			t.Parallel()
			if _, r := run(t, strconv.Itoa(moment)); r.Exit == 0 {
				t.Error("it was not killed")
			}
		})
	}
}

const someWork = `echo staged >>app.go; git add app.go; echo unstaged >>app.go; echo loose >loose; `

func TestRescueLosesNothingWhenKilled(t *testing.T) {
	t.Parallel()
	interrupt(t,
		`cd proj; for c in stray wanted; do echo $c >$c; git add $c; git commit -qm $c; done; git rev-parse HEAD~ >../stray; `+someWork+`fingerprint . >../before`,
		`ccx worktree rescue saved --commit HEAD~`,
		`git log --all --format=%s | grep stray; git log --format=%s | grep wanted
		ccx worktree rescue saved --commit $(cat ../stray); test -z "$(git status --porcelain)"; test "$(git log --format=%s | xargs)" = 'wanted first'
		fingerprint ../proj-saved | cmp - ../before; test $(git worktree list | wc -l) = 3`)
}

func TestRemoveLosesNothingWhenKilled(t *testing.T) {
	t.Parallel()
	interrupt(t,
		`cd wt; git switch -qd; git commit -q --allow-empty -m adrift; `+someWork+`mkdir build; echo only >build/db; fingerprint . >../before`,
		`ccx worktree remove wt --force`,
		`if test -e ../wt || ccx undo --list | grep interrupted; then ccx worktree remove wt --force; fi
		test ! -e ../wt; test -z "$(git worktree list | grep /wt)"; git gc -q --prune=now
		ccx undo; fingerprint ../wt | cmp - ../before; grep only ../wt/build/db; git -C ../wt log | grep adrift`)
}
