package e2e

import (
	"fmt"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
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

// BenchmarkTenPeers times the whole hook for an edit in a repository of 20,000 files. The file comes late in the index.
func BenchmarkTenPeers(b *testing.B) {
	s := newSandbox(b)
	s.Sh(b, `git init -q proj; cd proj; for d in $(seq 100 299); do mkdir package$d; for f in $(seq 100); do echo $d $f >package$d/file$f.go; done; done
		git add .; git commit -qm first; for n in $(seq 0 10); do git worktree add -q ../w$n; done; ccx install; echo x >>../w7/package299/file1.go`)
	for n := range 10 {
		if err := s.Register(fmt.Sprint("peer", n), s.Path(fmt.Sprint("w", n+1))); err != nil {
			b.Fatal(err)
		}
	}
	for name, file := range map[string]string{"allowed": "file2.go", "refused": "file1.go"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				verdict, err := s.Call(s.Path("w0"), "Edit", map[string]string{"file_path": s.Path("w0/package299/" + file)})
				if err != nil || verdict.Notice != "" || (verdict.Refusal != "") != (name == "refused") {
					b.Fatal(verdict, err)
				}
			}
		})
	}
}

// BenchmarkAlloc has 1,000 branches, each with a numbered file and an index of its own.
func BenchmarkAlloc(b *testing.B) {
	s := newSandbox(b)
	s.Sh(b, testenv.Project+`cd proj; mkdir adr; for n in $(seq 100); do echo $n >adr/$n-x.md; echo "| $n |"; done >adr/index; git add .; git commit -qm adrs
		echo '{"sequences": {"adr": {"dir": "adr", "indexFile": "adr/index", "indexRowPattern": "^. ([0-9]+)"}}}' >ccx.config.json
		rows=$(cat adr/index); for n in $(seq 101 1100); do
			printf 'commit refs/heads/b%s\ncommitter Dev <dev@example.com> 0 +0000\ndata 0\nfrom main^0\nM 644 inline adr/%s-x.md\ndata 0\n' $n $n
			printf 'M 644 inline adr/index\ndata <<END\n%s\n| %s |\nEND\n' "$rows" $n
		done | git fast-import --quiet; test "$(ccx alloc adr --title first)" = 1101`)
	for b.Loop() {
		mustRun(b, s, "alloc", "adr", "--title", "x", "--repo", "proj")
	}
}

// BenchmarkRemoveWorktree removes a clean worktree of 20,000 files, with ccx and with git.
func BenchmarkRemoveWorktree(b *testing.B) {
	s := newSandbox(b)
	s.Sh(b, `git init -q proj; cd proj; for d in $(seq 200); do mkdir package$d; for f in $(seq 100); do echo $d $f >package$d/file$f.go; done; done
		git add .; git commit -qm first; git branch task; git gc -q`)
	for _, program := range []string{"ccx", "git"} {
		b.Run(program, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				// Git reads every file that is as new as its index, so the index is written again a little later.
				s.Sh(b, `cd proj; ccx undo --forget 0; git worktree add -q ../wt task; sleep 1; git -C ../wt status; sync`)
				b.StartTimer()
				if r := s.Exec(s.Path("proj"), nil, program, "worktree", "remove", "../wt"); r.Exit != 0 {
					b.Fatal(r)
				}
			}
		})
	}
}

// BenchmarkWatch times both hooks of a watched call, and beside them two runs of git status. Ten files are uncommitted.
func BenchmarkWatch(b *testing.B) {
	for _, files := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			s := newSandbox(b)
			s.With(fmt.Sprint("FOLDERS=", files/100)).Sh(b, `git init -q proj; cd proj
				for d in $(seq $FOLDERS); do mkdir package$d; for f in $(seq 100); do echo $f >package$d/file$f.go; done; done
				sleep 1; git add .; git commit -qm first; ccx install; for d in $(seq 10); do echo x >>package$d/file1.go; done; sleep 2`)
			call := testenv.ShellCall{Sandbox: s, ID: "call", Cwd: s.Path("proj"), Command: "make"}
			var watching, status time.Duration
			for b.Loop() {
				for _, event := range []string{"PreToolUse", "PostToolUse"} {
					start := time.Now()
					if verdict, err := call.Fire(event, ""); err != nil || verdict != (testenv.Verdict{}) {
						b.Fatal(verdict, err)
					}
					between := time.Now()
					if r := s.Exec(call.Cwd, nil, "git", "status", "--porcelain"); r.Exit != 0 {
						b.Fatal(r)
					}
					watching, status = watching+between.Sub(start), status+time.Since(between)
				}
			}
			b.ReportMetric(float64(watching.Milliseconds())/float64(b.N), "watch-ms")
			b.ReportMetric(float64(status.Milliseconds())/float64(b.N), "status-ms")
			b.ReportMetric(float64(watching)/float64(status), "ratio")
		})
	}
}
