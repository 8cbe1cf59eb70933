package e2e

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/jsonfile"
)

// These measure processor time, which other work on the machine disturbs less than it does the clock.

// cpuTimes collects the times of some kinds of run, in milliseconds.
type cpuTimes map[string][]float64

func (c cpuTimes) add(b *testing.B, name string, r testenv.Result) {
	b.Helper()
	if r.Exit != 0 {
		b.Fatal(name, r)
	}
	c[name] = append(c[name], r.CPU.Seconds()*1000)
}

// report gives each median and, if there are two, the ratio of the first to the second.
func (c cpuTimes) report(b *testing.B, names ...string) {
	b.Helper()
	var medians []float64
	for _, name := range names {
		slices.Sort(c[name])
		medians = append(medians, c[name][len(c[name])/2])
		b.ReportMetric(medians[len(medians)-1], name+"-cpu-ms")
	}
	if len(medians) == 2 {
		b.ReportMetric(medians[0]/medians[1], "ratio")
	}
	b.ReportMetric(0, "ns/op")
}

// againstEmptyHooks runs a git command in turns with ccx's hooks, and with empty sh hooks in the same slots.
func againstEmptyHooks(b *testing.B, before string, args ...string) {
	b.Helper()
	const project = testenv.Project + `cd wt; for n in $(seq 100); do echo $n >f; git add f; git commit -qm "Change $n"; done; git tag tip
		git -C ../proj commit -q --allow-empty -m later; ccx install; `
	machines := map[string]testenv.Sandbox{"ccx": newSandbox(b), "empty": newSandbox(b)}
	machines["ccx"].Sh(b, project)
	machines["empty"].Sh(b, project+`for hook in $H/shims/*; do echo '#!/bin/sh' >$HOOKS/${hook##*/}; done`)
	times := cpuTimes{}
	for b.Loop() {
		for name, s := range machines {
			s.Sh(b, "cd wt; "+before)
			times.add(b, name, s.Exec(s.Path("wt"), nil, "git", args...))
		}
	}
	times.report(b, "ccx", "empty")
}

func BenchmarkRebase(b *testing.B) {
	againstEmptyHooks(b, "git reset -q --hard tip", "rebase", "-q", "main")
}

func BenchmarkPersonsCommit(b *testing.B) {
	againstEmptyHooks(b, "echo more >>f; git add f", "commit", "-qm", "Change it")
}

// BenchmarkCrowdedEdit has 30 live peers, 200,000 files and 5,000 stale session records. Only the edited file is on the disk.
func BenchmarkCrowdedEdit(b *testing.B) {
	const file = "src/d999/f199999.txt"
	for _, version := range []string{"2", "4"} {
		b.Run("index version "+version, func(b *testing.B) {
			s := newSandbox(b)
			s.Sh(b, `git init -q proj; cd proj; git config index.version `+version+`; blob=$(echo x | git hash-object -w --stdin)
				awk -v b=$blob 'BEGIN { for (i = 0; i < 200000; i++) printf "100644 %s\tsrc/d%d/f%d.txt\n", b, i / 200, i }' |
					LC_ALL=C sort -k3 | git update-index --index-info
				git commit -qm big; ccx install; mkdir ~/.claude/sessions
				for n in $(seq 0 30); do
					git worktree add -q --no-checkout ../w$n; cp .git/index .git/worktrees/w$n; mkdir -p ../w$n/src/d999; echo x >../w$n/`+file+`
				done
				for pid in $(seq 5000001 5005000); do
					echo "{\"pid\":$pid,\"sessionId\":\"s$pid\",\"cwd\":\"$PWD\",\"startedAt\":1,\"procStart\":\"1\"}" >~/.claude/sessions/$pid.json
				done; sleep 3`)
			for n := range 30 {
				if err := s.Register(fmt.Sprint("peer", n), s.Path(fmt.Sprint("w", n+1))); err != nil {
					b.Fatal(err)
				}
			}
			edit := jsonfile.Marshal(testenv.Payload{
				Event: "PreToolUse", Session: testenv.Caller, Cwd: s.Path("w0"), Tool: "Edit", Input: map[string]string{"file_path": s.Path("w0/" + file)},
			}, "")
			gate := func() testenv.Result {
				return s.With(fmt.Sprint("CLAUDE_PID=", os.Getppid())).Exec(s.Root, edit, s.Env.Get("H")+"/bin/ccx", "hook", "pre-tool-use")
			}
			times := cpuTimes{}
			for b.Loop() {
				r := gate()
				if times.add(b, "edit", r); r.Stdout != "" {
					b.Fatal(r)
				}
			}
			if s.Sh(b, "echo y >w30/"+file); gate().Stdout == "" {
				b.Fatal("the gate missed a collision")
			}
			times.report(b, "edit")
		})
	}
}

// growingWork has, for each command, a script that gives it $N commits or files to go through.
var growingWork = map[string]struct {
	script  string
	command []string
}{
	"push": {`git push -q origin :big 2>/dev/null || :; git branch -f big main; seq $N | awk '{
			printf "commit refs/heads/big\ncommitter D <d@example.com> 0 +0000\ndata <<E\nChange (#%d)\nE\n", $1
			printf "%sM 644 inline app.go\ndata <<E\n%d\nE\n", $1 == 1 ? "from main^0\n" : "", $1 }' | git fast-import --quiet`,
		[]string{"git", "push", "-q", "origin", "big"}},
	"remove": {unwatchedFiles, []string{"ccx", "worktree", "remove", "../many"}},
	"prune":  {unwatchedFiles, []string{"ccx", "worktree", "prune", "--apply", "--idle", "0"}},
}

// unwatchedFiles makes a merged worktree whose files are all marked assume-unchanged, so that ccx must look at each.
const unwatchedFiles = `git worktree remove ../wt 2>/dev/null || :; seq $N | xargs touch; git add .; git commit -q --allow-empty -m files
	git -c core.ignoreStat=true worktree add -q -B many ../many`

// BenchmarkTenTimesTheSize is linear if its ratio is at most 10.
func BenchmarkTenTimesTheSize(b *testing.B) {
	for name, work := range growingWork {
		b.Run(name, func(b *testing.B) {
			machines := map[string]testenv.Sandbox{"3000": installed(b), "300": installed(b)}
			times := cpuTimes{}
			for b.Loop() {
				for size, s := range machines {
					s.With("N="+size).Sh(b, "cd proj; "+work.script)
					times.add(b, size, s.Exec(s.Path("proj"), nil, work.command[0], work.command[1:]...))
				}
			}
			times.report(b, "3000", "300")
		})
	}
}
