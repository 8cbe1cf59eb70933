package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
)

func asAgent(s testenv.Sandbox) testenv.Sandbox {
	return s.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+testenv.Caller)
}

func TestEightWorktreesAtOnce(t *testing.T) {
	t.Parallel()
	s := installed(t)
	got := s.Sh(t, `git clone -q -b main origin.git other; git -C other commit -q --allow-empty -m fresh; git -C other push -q; cd proj
		for n in 1 2 3 4 5 6 7 8; do (git -C "$(ccx worktree new n$n 2>>../errors)" log -1 --format=%s) & done; wait; cat ../errors`)
	if want := strings.TrimSpace(strings.Repeat("fresh\n", 8)); got != want {
		t.Error(got)
	}
}

func TestUndoAsksAtATerminalBeforeItReversesSomethingOld(t *testing.T) {
	t.Parallel()
	s := installed(t)
	undo := func(answer string) string {
		return s.Sh(t, fmt.Sprintf(`cd proj; echo %s | script -qec 'ccx undo' /dev/null || :`, answer))
	}
	s.Sh(t, "cd proj; ccx worktree remove task")
	if out := undo("n"); strings.Contains(out, "[y/N]") || !disk.Exists(s.Path("wt")) {
		t.Fatalf("a removal of a moment ago did not simply come back: %s", out)
	}
	s.Sh(t, "cd proj; ccx worktree remove task")
	entries, _ := holding.Area{Clone: repo.Clone{CommonDir: s.Path("proj/.git")}}.Entries()
	entries[0].Time = entries[0].Time.Add(-time.Hour)
	if err := entries[0].Save(); err != nil {
		t.Fatal(err)
	}
	if out := undo("n"); !strings.Contains(out, "[y/N]") || disk.Exists(s.Path("wt")) {
		t.Errorf("after a no: %s", out)
	}
	// Another worktree is removed while the question waits.
	out := s.Sh(t, `cd proj; git worktree add -q ../other; : >../screen
		{ for n in $(seq 300); do grep -q y/N ../screen && break; sleep 0.1; done; ccx worktree remove other >/dev/null; echo y; } |
			script -qec 'ccx undo' /dev/null >../screen; cat ../screen`)
	if !strings.Contains(out, "[y/N]") || !disk.Exists(s.Path("wt")) || disk.Exists(s.Path("other")) {
		t.Errorf("a yes did not undo just what was asked about: %s", out)
	}
}

// follow has an agent try a command in a folder. If it is refused, it takes the advice and tries again where that leads.
func follow(t *testing.T, s testenv.Sandbox, dir, command, rule string) string {
	t.Helper()
	try := func(dir, command string) (refusal, out string) {
		verdict, err := s.Call(dir, "Bash", map[string]string{"command": command})
		if err != nil || verdict.Notice != "" {
			t.Fatal(command, verdict, err)
		} else if verdict.Refusal != "" {
			return verdict.Refusal, ""
		}
		// ccx is not on this PATH.
		r := asAgent(s).With("PATH="+s.Path("bin")+":/usr/bin:/bin").Exec(dir, nil, "sh", "-ec", command)
		if r.Exit != 0 {
			return r.String(), ""
		}
		return "", strings.TrimSpace(r.Stdout)
	}
	refusal, _ := try(dir, command)
	if !strings.Contains(refusal, "["+rule+"]") && (rule != "" || refusal != "") {
		t.Fatalf("%s: want %q, got %q", command, rule, refusal)
	}
	if rule == "" {
		return dir
	}
	next := ""
	for _, advice := range testenv.Advice(refusal) {
		if refusal, next = try(dir, advice); refusal != "" {
			t.Fatalf("%s\n%s", advice, refusal)
		}
	}
	if refusal, _ = try(next, command); refusal != "" || next == "" {
		t.Fatalf("%s, in %q:\n%s", command, next, refusal)
	}
	return next
}

func TestRefusedActionSucceedsWhereTheAdviceLeads(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ rule, dir, command, proof string }{
		{"shell-write", "proj", "echo x >new.go", "test -e new.go"},
		{"primary-head", "proj", "git switch feature", `test "$(git branch --show-current)" = feature`},
		{"primary-discard", "proj", "git reset --hard", `git diff --quiet`},
		{"primary-commit", "proj", "git commit -am work", `git show | grep +unsaved`},
		{"primary-commit", "proj", "git revert --no-edit HEAD", `git log -1 | grep Revert`},
		{"backstop", "proj", `sh "$WORK/commit.sh"`, `git show | grep +unsaved`},
		{"worktree-hijack", "wt", "git switch -c other", `test "$(git branch --show-current)" = other`},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			s.Sh(t, `echo unsaved >>proj/app.go; git -C wt commit -q --allow-empty -m task; echo 'git commit --no-verify -qam work' >commit.sh`)
			const state = `for d in proj wt; do git -C $d status --porcelain=v2 --branch; done`
			before := s.Sh(t, state)
			if err := s.Register("peer", s.Path("wt")); err != nil {
				t.Fatal(err)
			}
			s.With("NEW="+follow(t, s, s.Path(c.dir), c.command, c.rule)).Sh(t, `cd "$NEW"; `+c.proof)
			if after := s.Sh(t, state); after != before {
				t.Errorf("the old checkouts went from\n%s\nto\n%s", before, after)
			}
		})
	}
}

// TestNoDeadEnds has a session that opens in the primary get a commit pushed, by nothing but what ccx tells it.
func TestNoDeadEnds(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"clean":               "",
		"dirty":               `echo x >>app.go; touch loose`,
		"detached":            `git switch -qd`,
		"left by an agent":    `CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=x git switch -q feature; touch loose`,
		"in the midst of it":  `echo a >app.go; git commit -qam a; (cd ../wt; echo b >app.go; git commit -qam b); ! git merge task`,
		"nested":              `echo '{"worktreeLayout": "nested"}' >ccx.config.json`,
		"its name taken":      `git branch work-5e5510; git branch work-5e5510-2/x; mkdir -p .claude/worktrees/work-5e5510-3`,
		"a record unreadable": `mkdir -p ~/.claude/sessions; : >~/.claude/sessions/1.json`,
		"a corrupt policy":    `echo '{' >ccx.config.json`,
		"a misspelt trunk":    `echo '{"trunk": "mian"}' >ccx.config.json`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t)
			s.Sh(t, "cd proj; git remote set-url origin $WORK/origin.git; "+script)
			if err := s.Register("peer", s.Path("proj")); err != nil {
				t.Fatal(err)
			}
			dir := follow(t, s, s.Path("proj"), "echo fix >fix.go", "shell-write")
			follow(t, s, dir, "git add fix.go", "")
			follow(t, s, dir, "git commit -m 'The fix' && git push -u origin HEAD", "")
			s.Sh(t, `git -C origin.git log --all --format=%s | grep 'The fix'`)
		})
	}
}

// fingerprint prints all that makes up a checkout's uncommitted work.
const fingerprint = `fingerprint() { (cd "$1"; git status --porcelain=v2 -z --no-renames -uall | tr '\0' '\n'
	git ls-files -zmo --exclude-standard | sort -zu | xargs -0r sh -c 'for f; do test -d "$f" || ! test -e "$f" -o -h "$f" || { stat -c "%A %N" "./$f"; test -h "$f" || cksum "./$f"; }; done' sh) }
`

var mixes = flag.Uint64("mixes", 12, "how many states TestRescueCarriesAnyMixOfChanges makes")

func TestRescueCarriesAnyMixOfChanges(t *testing.T) {
	t.Parallel()
	names := []string{"a", "b c", "d/e", "d/ü", "*", ":(glob)x", "-f", "line\nbreak"}
	changes := []string{
		`put`, `put; chmod 600 "./$f"`, `put; chmod +x "./$f"`, `put; printf 'a\r\nb\0' >>"./$f"`, `rm -rf "./$f"`, `put; rm "./$f"; ln -s nowhere "./$f"`,
		`put; git add -- "$f"`, `git add -A`, `git rm -qrf --cached --ignore-unmatch -- "$f"`, `put; git add -N -- "$f"`, `put; rm "./$f"; f="$f/below"; put`,
		`rm -rf d; f=d; put`,
	}
	for seed := range *mixes {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, random := newSandbox(t), rand.New(rand.NewPCG(seed, 6))
			lines := []string{`export GIT_LITERAL_PATHSPECS=1; n=0
				put() { test -d d || rm -f d; rm -rf "./$f"; mkdir -p "$(dirname "./$f")"; echo $((n += 1)) >"./$f"; }
				git init -q proj; cd proj; git config core.autocrlf input; git config core.safecrlf false
				for f in a 'b c' d/e '*'; do put; done; git add -A; git commit -qm first; f=always; put`}
			for range 10 {
				lines = append(lines, fmt.Sprintf("f='%s'; %s", names[random.IntN(len(names))], changes[random.IntN(len(changes))]))
			}
			script := strings.Join(lines, "\n")
			before := s.Sh(t, fingerprint+script+"\nfingerprint .")
			if after := s.Sh(t, fingerprint+`fingerprint "$(ccx worktree rescue x --repo proj)"; fingerprint proj`); after != before {
				t.Errorf("%s\nleft\n%s\nwhich became\n%s", script, before, after)
			}
		})
	}
}
