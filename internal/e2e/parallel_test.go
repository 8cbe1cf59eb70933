package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

func atOnce(n int, run func(i int) testenv.Result) (succeeded int) {
	results := make([]testenv.Result, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() { results[i] = run(i) })
	}
	running.Wait()
	for _, r := range results {
		if r.Exit == 0 {
			succeeded++
		}
	}
	return succeeded
}

func TestParallelInstallsAreAllRecorded(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	if n := atOnce(16, func(i int) testenv.Result {
		return s.Try(fmt.Sprintf("git init -q r%d; ccx install --repo r%[1]d", i))
	}); n != 16 {
		t.Errorf("%d of 16 installs succeeded", n)
	}
	if out := s.Sh(t, "ccx verify"); !strings.Contains(out, "16 repositories") {
		t.Error(out)
	}
}

func TestUpgradesFailNoHook(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+`printf '#!/bin/sh\necho ran >>"$WORK/log"\n' >$HOOKS/commit-msg; chmod +x $HOOKS/commit-msg; ccx install --repo proj`)
	if n := atOnce(3, func(i int) testenv.Result {
		if i == 0 {
			return s.Try(`trap 'touch done' EXIT; for n in 1 2 3 4 5; do ccx-newer install; ccx install --allow-downgrade; done`)
		}
		for !disk.Exists(s.Path("done")) {
			if i == 1 {
				if r := s.Try(`git -C wt commit -q --allow-empty -m x; echo ran >>commits`); r.Exit != 0 || r.Stderr != "" {
					t.Error(r)
				}
			} else if verdict, err := s.Call(s.Path("proj"), "Bash", map[string]string{"command": "git stash"}); err != nil || verdict.Refusal == "" {
				t.Errorf("%v: %s", err, verdict)
			}
		}
		return testenv.Result{}
	}); n != 3 {
		t.Error("an upgrade failed")
	}
	s.Sh(t, "cmp log commits")
}

func TestOneRivalWinsAClaim(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+"for n in 0 1 2 3 4 5 6 7; do git -C proj worktree add -q ../w$n; done")
	if n := atOnce(8, func(i int) testenv.Result { return s.Try(fmt.Sprintf("cd w%d; ccx claim take 1", i)) }); n != 1 {
		t.Errorf("%d rivals won", n)
	}
}
