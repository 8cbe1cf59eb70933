package main

import (
	"testing"

	"ccx/internal/testenv"
)

// fiveWorktrees is one repository with five linked worktrees, and a settings file to splice into.
func fiveWorktrees(b *testing.B) testenv.Sandbox {
	b.Helper()
	s := newSandbox(b)
	s.Sh(b, testenv.Project+`for n in 2 3 4 5; do git -C proj worktree add -q ../wt$n; done
		mkdir home/.claude; echo '{"model": "opus"}' >$S`)
	return s
}

func mustRun(b *testing.B, s testenv.Sandbox, args ...string) {
	b.Helper()
	if r := s.Exec(s.Root, nil, "ccx", args...); r.Exit != 0 {
		b.Fatal(r)
	}
}

func BenchmarkFirstInstall(b *testing.B) {
	s := fiveWorktrees(b)
	for b.Loop() {
		mustRun(b, s, "install", "--repo", "proj")
		b.StopTimer()
		mustRun(b, s, "uninstall", "--purge")
		b.StartTimer()
	}
}

func BenchmarkVerify(b *testing.B) {
	s := fiveWorktrees(b)
	mustRun(b, s, "install", "--repo", "proj")
	for b.Loop() {
		mustRun(b, s, "verify")
	}
}

func BenchmarkDoctor(b *testing.B) {
	s := fiveWorktrees(b)
	mustRun(b, s, "install", "--repo", "proj")
	for b.Loop() {
		mustRun(b, s, "doctor")
	}
}

// BenchmarkFiftyWorktrees has the costliest kind: each with commits that must be looked for on a trunk that has moved on.
func BenchmarkFiftyWorktrees(b *testing.B) {
	s := newSandbox(b)
	s.Sh(b, testenv.Project+`cd proj; for n in $(seq 49); do
			git worktree add -q ../w$n; (cd ../w$n; echo $n >f$n; git add .; git commit -qm $n)
		done; git -C ../wt commit -q --allow-empty -m task; echo more >>app.go; git commit -qam more; ccx install`)
	for _, command := range []string{"list", "prune"} {
		b.Run(command, func(b *testing.B) {
			for b.Loop() {
				mustRun(b, s, "worktree", command, "--repo", "proj")
			}
		})
	}
}
