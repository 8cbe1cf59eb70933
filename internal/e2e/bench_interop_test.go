//go:build interop

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/sys/host"
)

// runner is a whole process to time.
type runner struct {
	name    string
	s       testenv.Sandbox
	stdin   []byte
	command []string
}

func (r runner) run() testenv.Result {
	return r.s.Exec(r.s.Path("wt"), r.stdin, r.command[0], r.command[1:]...)
}

// race takes the runners in turn, so that whatever else the machine does slows all alike. It reports each one's median in milliseconds.
func race(b *testing.B, turns int, runners ...runner) map[string]float64 {
	b.Helper()
	times := map[string][]float64{}
	for b.Loop() {
		for _, r := range runners {
			for turn := -1; turn < turns; turn++ { // the first only undoes what the runner before has done to the caches
				start := time.Now()
				if result := r.run(); result.Exit != 0 {
					b.Fatal(r.name, result)
				}
				if turn >= 0 {
					times[r.name] = append(times[r.name], time.Since(start).Seconds()*1000)
				}
			}
		}
	}
	medians := map[string]float64{}
	for name, all := range times {
		slices.Sort(all)
		medians[name] = all[len(all)/2]
		b.ReportMetric(medians[name], name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
	return medians
}

// packaged builds a program as the packages have ccx. It writes the file anew in one
// piece, as install does, because that decides how quickly the system maps it.
func packaged(b *testing.B, dir, source string) string {
	b.Helper()
	built, path := filepath.Join(b.TempDir(), "built"), filepath.Join(dir, filepath.Base(source))
	if err := testenv.Build(built, source, ""); err != nil {
		b.Fatal(err)
	}
	data, err := os.ReadFile(built)
	if err := errors.Join(err, os.WriteFile(path, data, 0o700)); err != nil {
		b.Fatal(err)
	}
	return path
}

// goInstall returns the folder of a ccx that was built with no flag, and so with cgo if there is a C compiler.
func goInstall(b *testing.B) string {
	b.Helper()
	dir, install := b.TempDir(), exec.Command("go", "install", "-buildvcs=false", "ccx/cmd/ccx")
	install.Env = append(host.Env(os.Environ()).Without("CGO_ENABLED", "GOFLAGS"), "GOBIN="+dir)
	if out, err := install.CombinedOutput(); err != nil {
		b.Fatal(err, string(out))
	}
	return dir
}

// governing is a machine whose ccx, from dir, governs testenv.Project as the last of some repositories.
func governing(b *testing.B, dir string, repositories int) testenv.Sandbox {
	b.Helper()
	s := withShorthands(testenv.New(b, dir))
	s.Sh(b, testenv.Project+fmt.Sprintf(`for n in $(seq 2 %d); do git clone -q proj other$n; others="$others --repo other$n"; done
		ccx install $others --repo proj`, repositories))
	return s
}

func bashCall(b *testing.B, s testenv.Sandbox, command string) []byte {
	b.Helper()
	payload, err := json.Marshal(testenv.Payload{
		Event: "PreToolUse", Session: testenv.Caller, Cwd: s.Path("wt"), Tool: "Bash", Input: map[string]string{"command": command},
	})
	if err != nil {
		b.Fatal(err)
	}
	return payload
}

func BenchmarkGate(b *testing.B) {
	const ordinary, forbidden = "git status --short && go test ./... 2>&1 | tail -20", "git push --force --no-verify"
	dir := b.TempDir()
	packaged(b, dir, "cmd/ccx")
	one, many := governing(b, dir, 1).WithManagers(b, false), governing(b, dir, 200)
	gate := func(name string, s testenv.Sandbox) runner {
		return runner{name, s, bashCall(b, s, ordinary), []string{s.Env.Get("H") + "/bin/ccx", "hook", "pre-tool-use"}}
	}
	guards := []runner{gate("ccx", one), gate("ccx200", many), {"safety-net", one, bashCall(b, one, ordinary), []string{"cc-safety-net", "hook", "--claude-code"}}}
	guards = append(guards, gate("go-install", governing(b, goInstall(b), 1)))
	withCodex := governing(b, dir, 1)
	withCodex.Sh(b, "ccx install --agent codex,copilot,gemini,opencode")
	guards = append(guards, gate("codex", withCodex))
	guards[len(guards)-1].command[2] = "codex-pre-tool-use"
	peak := packaged(b, dir, "testdata/bench/peak")
	megabytes := map[string]float64{}
	for _, r := range guards {
		attack, weighed := r, r
		attack.stdin, weighed.command = bashCall(b, r.s, forbidden), append([]string{peak}, r.command...)
		if passed, refused := r.run(), attack.run(); passed.Stdout != "" || !strings.Contains(refused.Stdout, `"deny"`) {
			b.Fatalf("%s is not at work:\n%s\n%s", r.name, passed, refused)
		}
		kibibytes, err := strconv.ParseFloat(weighed.run().Stdout, 64)
		if err != nil {
			b.Fatal(err)
		}
		megabytes[r.name] = kibibytes * 1024 / 1e6
	}
	floor := func(name string) runner {
		return runner{name, one, guards[0].stdin, []string{packaged(b, dir, "testdata/bench/"+name)}}
	}
	ms := race(b, 5, append(guards, floor("empty"), floor("imports"))...)
	b.ReportMetric(ms["ccx"]/ms["empty"], "ccx/empty")
	b.ReportMetric(ms["codex"]/ms["empty"], "codex/empty")
	b.ReportMetric(ms["safety-net"]/ms["ccx"], "safety-net/ccx")
	b.ReportMetric(ms["ccx200"]/ms["ccx"], "ccx200/ccx")
	for name, size := range megabytes {
		b.ReportMetric(size, name+"-MB")
	}
}

// BenchmarkCommitMsg runs the hook files themselves, as git does. lefthook's finds its native binary on PATH, which is its quickest way.
func BenchmarkCommitMsg(b *testing.B) {
	dir := b.TempDir()
	packaged(b, dir, "cmd/ccx")
	ours, theirs := governing(b, dir, 1), testenv.New(b).WithManagers(b, false)
	theirs.Sh(b, testenv.Project+`cd wt; printf 'commit-msg:\n  commands:\n    nothing:\n      run: "true"\n' >lefthook.yml; lefthook install`)
	for _, s := range []testenv.Sandbox{ours, theirs} {
		s.Sh(b, `cd wt; echo more >>app.go; git add app.go; echo 'Fix the parser' >../plain; echo 'Fix the parser (#42)' >../numbered`)
	}
	ours.Sh(b, `cd wt; ccx claim take 42; git worktree add -q ../rival; cd ../rival; echo x >>app.go; git add app.go; ! $HOOKS/commit-msg ../numbered`)
	hook := func(name string, s testenv.Sandbox, message string) runner {
		agent := s.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+testenv.Caller)
		return runner{name, agent, nil, []string{s.Path("proj/.git/hooks/commit-msg"), s.Path(message)}}
	}
	lefthook := hook("lefthook", theirs, "plain")
	if r := lefthook.run(); !strings.Contains(r.Stdout+r.Stderr, "nothing") {
		b.Fatal("lefthook ran no command: ", r)
	}
	ms := race(b, 5, hook("ccx", ours, "plain"), hook("claimed", ours, "numbered"), lefthook)
	b.ReportMetric(ms["lefthook"]/ms["ccx"], "lefthook/ccx")
	b.ReportMetric(ms["lefthook"]/ms["claimed"], "lefthook/claimed")
}

func BenchmarkVerifyAtScale(b *testing.B) {
	dir := b.TempDir()
	packaged(b, dir, "cmd/ccx")
	var runners []runner
	for _, n := range []int{50, 100, 200} {
		worktrees := governing(b, dir, 1)
		worktrees.Sh(b, fmt.Sprintf(`for n in $(seq 2 %d); do git -C proj worktree add -q ../wt$n; done`, n))
		runners = append(runners,
			runner{fmt.Sprint(n, "repositories"), governing(b, dir, n), nil, []string{"ccx", "verify"}},
			runner{fmt.Sprint(n, "worktrees"), worktrees, nil, []string{"ccx", "verify"}})
	}
	race(b, 1, runners...)
}

// BenchmarkProjectHooks times a whole commit that runs three hooks which do nothing. ccx's includes its own rules.
// Each manager's hook starts its native binary, which is its quickest way.
func BenchmarkProjectHooks(b *testing.B) {
	dir := b.TempDir()
	packaged(b, dir, "cmd/ccx")
	const each = `for n in 1 2 3; do printf '%s' $n $n; done`
	setups := map[string]string{
		"none": ":",
		"ccx": `{ echo '{"hooks": {'; ` + fmt.Sprintf(each, `"h%s": {"on": "pre-commit", "files": ["*.go"], "run": "@RUN@ %s {files}"},`) +
			` | sed 's/,$//'; echo '}}'; } | sed "s|@RUN@|$RUN|g" >../proj/ccx.config.json; ccx install --approve`,
		"lefthook": `{ printf 'pre-commit:\n  parallel: true\n  commands:\n'; ` + fmt.Sprintf(each, `    h%s: {glob: "*.go", run: "@RUN@ %s {staged_files}"}\n`) +
			`; } | sed "s|@RUN@|$RUN|" >lefthook.yml; lefthook install`,
		"prek": `{ printf 'repos:\n- repo: local\n  hooks:\n'; ` + fmt.Sprintf(each, `  - {id: h%s, name: h, entry: "@RUN@ %s", language: system, files: go$, priority: 0}\n`) +
			`; } | sed "s|@RUN@|$RUN|" >.pre-commit-config.yaml; git add .; prek install`,
	}
	var runners []runner
	for _, name := range slices.Sorted(maps.Keys(setups)) {
		s := testenv.New(b, dir).WithManagers(b, false)
		s.Sh(b, testenv.Project)
		commit := runner{name, s, nil, []string{"sh", "-c", "echo >>app.go; exec git commit -qam more"}}
		if s.With("RUN=false").Sh(b, "cd wt; "+setups[name]); name != "none" && commit.run().Exit == 0 {
			b.Fatal(name, " runs no hook")
		}
		s.With("RUN=true").Sh(b, "cd wt; "+setups[name])
		runners = append(runners, commit)
	}
	ms := race(b, 5, runners...)
	b.ReportMetric(ms["lefthook"]/ms["ccx"], "lefthook/ccx")
	b.ReportMetric(ms["prek"]/ms["ccx"], "prek/ccx")
}

// BenchmarkManyStagedFiles times the pre-commit hook alone, with those three hooks. The difference includes git's work and the hooks' own.
func BenchmarkManyStagedFiles(b *testing.B) {
	dir := b.TempDir()
	packaged(b, dir, "cmd/ccx")
	var runners []runner
	for _, n := range []int{1, 5000} {
		s, nothing := governing(b, dir, 1), policy.Hook{On: git.PreCommit, Files: []string{"*.go", "!vendor/"}, Run: "true {files}"}
		declare(b, s, hooks{"a": nothing, "b": nothing, "c": nothing})
		s.Sh(b, fmt.Sprintf(`cd wt; ccx install --approve; for n in $(seq %d); do d=src/package$((n / 100)); test -d $d || mkdir -p $d; echo $n >$d/file$n.go; done
			sleep 1; git add .`, n))
		runners = append(runners, runner{fmt.Sprint(n, "files"), s, nil, []string{s.Path("proj/.git/hooks/pre-commit")}})
	}
	ms := race(b, 5, runners...)
	b.ReportMetric(ms["5000files"]-ms["1files"], "added-ms")
}
