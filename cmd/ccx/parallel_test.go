package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"ccx/internal/testenv"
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
	if n := atOnce(8, func(i int) testenv.Result {
		return s.Try(fmt.Sprintf("git init -q r%d; ccx install --repo r%[1]d", i))
	}); n != 8 {
		t.Errorf("%d of 8 installs succeeded", n)
	}
	if out := s.Sh(t, "ccx verify"); !strings.Contains(out, "8 repositories") {
		t.Error(out)
	}
}

func TestOneRivalWinsAClaim(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+"for n in 0 1 2 3 4 5 6 7; do git -C proj worktree add -q ../w$n; done")
	if n := atOnce(8, func(i int) testenv.Result { return s.Try(fmt.Sprintf("cd w%d; ccx claim take 1", i)) }); n != 1 {
		t.Errorf("%d rivals won", n)
	}
}
