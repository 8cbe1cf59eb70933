package e2e

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// busyPrimary is a governed project in whose primary a person has left every kind of uncommitted work.
const busyPrimary = testenv.Project + `cd proj
seq 20 >long.txt; mkdir lib; echo one >lib/one.go; echo two >lib/two.go; ln -s app.go link; echo crlf.txt eol=crlf >.gitattributes
printf 'a\r\nb\r\n' >crlf.txt; echo '{"allowPrimaryWrites": ["notes/**"]}' >ccx.config.json
git add .; git commit -qm more; git push -q; git -C ../wt merge -q main; git branch -f feature
echo mine >>long.txt; echo staged >>lib/one.go; git add lib/one.go; echo unstaged >>lib/one.go; echo draft >draft.txt
ccx install`

// filesAndHead is all that undo must bring back.
const filesAndHead = `cd proj; git symbolic-ref -q HEAD || :; git rev-parse HEAD main; git ls-files -s; git status --porcelain -uall
find . -name .git -prune -o -type f -exec cksum {} + -o -type l -exec readlink {} + | sort; find . -name .git -prune -o -type f -perm -100 -print`

// unseen is a call of a script that the gate cannot read.
func unseen(t *testing.T, s testenv.Sandbox, cwd, script string) testenv.ShellCall {
	t.Helper()
	s.With("SCRIPT="+script).Sh(t, `printf '#!/bin/sh\n%s\n' "$SCRIPT" >tool; chmod +x tool`)
	return testenv.ShellCall{Sandbox: s, ID: "call-1", Cwd: s.Path(cwd), Command: "../tool"}
}

func mustMake(t *testing.T, call testenv.ShellCall) (notice string) {
	t.Helper()
	verdict, err := call.Make()
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Notice
}

func TestWatchReportsAndUndoes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, want string }{
		"a clean file":            {"echo x >>app.go", "Changed: app.go."},
		"a file with a filter":    {"echo x >crlf.txt", "Changed: crlf.txt."},
		"an edited file":          {"echo x >long.txt", "Changed: long.txt."},
		"the same size":           {"echo drift >draft.txt", "Changed: draft.txt."},
		"a staged file":           {"echo x >lib/one.go; git add lib", "Changed: lib/one.go."},
		"only the index":          {"git reset -q", "Changed: lib/one.go."},
		"a new file":              {"mkdir -p a/b; echo x >'a/b/c d'", "Changed: a/b/c d."},
		"a deleted folder":        {"rm -r lib draft.txt", "draft.txt, lib/one.go, lib/two.go"},
		"a folder for a file":     {"rm app.go; mkdir app.go; echo x >app.go/in", "app.go, app.go/in"},
		"a mode and a link":       {"chmod +x app.go; ln -sf long.txt link", "app.go, link"},
		"a command that fails":    {"echo x >app.go; exit 3", "Changed: app.go."},
		"a reset and a clean":     {"git reset -q --hard; git clean -qfd", "draft.txt, lib/one.go, long.txt"},
		"a commit without hooks":  {"git -c core.hooksPath=/dev/null commit -qam x", "HEAD moved from main"},
		"a switch without hooks":  {"git symbolic-ref HEAD refs/heads/feature", "to feature"},
		"a move to other commits": {"git -c core.hooksPath=/dev/null checkout -qf --detach HEAD~", "to no branch"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := prepared(t, busyPrimary)
			before := s.Sh(t, filesAndHead)
			notice := mustMake(t, unseen(t, s, "proj", c.script))
			if !strings.Contains(notice, "[watch]") || !strings.Contains(notice, c.want) || !strings.Contains(notice, "Nothing was reverted") {
				t.Fatalf("the notice lacks %q:\n%s", c.want, notice)
			}
			after := s.Sh(t, filesAndHead)
			if log := s.Sh(t, "ccx log --json"); after == before || !strings.Contains(log, `"watch"`) {
				t.Fatalf("the change is gone, or has no receipt:\n%s", log)
			}
			undo := testenv.ShellCall{Sandbox: s, ID: "call-2", Cwd: s.Path("proj"), Command: testenv.Advice(notice)[0] + " >../said"}
			if notice := mustMake(t, undo); notice != "" || s.Sh(t, filesAndHead) != before {
				t.Fatalf("after undo: %s\n%s\nwant:\n%s", notice, s.Sh(t, filesAndHead), before)
			}
			s.Sh(t, `cd proj; eval "$(sed -n 's/.*get them back: //p' ../said)"`)
			if again := s.Sh(t, filesAndHead); again != after {
				t.Errorf("after undoing the undo:\n%s\nwant:\n%s", again, after)
			}
		})
	}
}

func TestWatchIsSilentAboutTheExpected(t *testing.T) {
	t.Parallel()
	const ahead = "cd wt; echo new >new.go; git add .; git commit -qm new; "
	for name, c := range map[string]struct{ setup, cwd, script string }{
		"no change":             {"", "proj", "touch app.go long.txt draft.txt; git status"},
		"an ignored file":       {"", "proj", "mkdir build; echo x >build/out"},
		"allowPrimaryWrites":    {"", "proj", "mkdir notes; echo x >notes/today.md"},
		"a worktree":            {"", "wt", "echo x >app.go"},
		"a new worktree":        {"", "proj", "ccx worktree new fresh"},
		"a fast-forward pull":   {ahead + "git push -q --no-verify origin task:main", "proj", "git pull -q --ff-only"},
		"another session lands": {ahead, "proj", "cd ../wt; env -u CLAUDECODE ccx worktree land"},
		"the rule is off":       {"ccx install --repo proj --disable watch", "proj", "echo x >app.go"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := prepared(t, busyPrimary)
			s.Sh(t, c.setup)
			notice := mustMake(t, unseen(t, s, c.cwd, "set -e; "+c.script+"; touch $WORK/ran"))
			if left := s.Sh(t, "test -f ran; find $H -path '*/snapshots/*.json'"); notice != "" || left != "" {
				t.Errorf("said %q, and left %q", notice, left)
			}
		})
	}
}

func TestWatchFollowsACallFromAWorktree(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		`perl -e 'open F, ">", "../proj/long.txt"'`, `../tool "$WORK/proj/long.txt"`, "cd ../proj && ../tool long.txt",
		"TARGET=../proj/long.txt ../tool", "git -C ../proj checkout -- long.txt", "git -C ../proj restore long.txt",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := prepared(t, busyPrimary)
			before, call := s.Sh(t, filesAndHead), unseen(t, s, "wt", `echo x >"${1:-$TARGET}"`)
			call.Command = command
			notice := mustMake(t, call)
			if !strings.Contains(notice, "Changed: long.txt.") {
				t.Fatal(notice)
			}
			if s.Agent().Sh(t, "cd wt; "+testenv.Advice(notice)[0]); s.Sh(t, filesAndHead) != before {
				t.Error("undo did not bring the edit back")
			}
		})
	}
}

func TestWatchChecksABackgroundCommandLater(t *testing.T) {
	t.Parallel()
	s := prepared(t, busyPrimary)
	call := unseen(t, s, "proj", "echo x >long.txt")
	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		if verdict, err := call.Fire(event, "task-1"); err != nil || verdict != (testenv.Verdict{}) {
			t.Fatal(verdict, err)
		}
	}
	next := func(s testenv.Sandbox) string {
		verdict, err := s.Call(s.Path("wt"), "Bash", map[string]string{"command": "ls"})
		if err != nil {
			t.Fatal(err)
		}
		return verdict.Notice
	}
	early := next(s)
	s.Sh(t, "cd proj; ../tool")
	if others, told, again := next(s.As("another")), next(s), next(s); early+others+again != "" || !strings.Contains(told, "long.txt") {
		t.Fatalf("early: %q\nto another session: %q\nthen: %q\nagain: %q", early, others, told, again)
	}
	s.Agent().Sh(t, "cd proj; ccx undo; grep -q mine long.txt")
}

func TestUndoOfAWatchedChangeSparesNewerWork(t *testing.T) {
	t.Parallel()
	s := prepared(t, busyPrimary)
	mustMake(t, unseen(t, s, "proj", "echo x >app.go; echo x >long.txt"))
	said := s.Sh(t, "cd proj; echo newer >long.txt; ccx undo")
	if got := s.Sh(t, "cat proj/app.go proj/long.txt"); got != "package app\nnewer" || !strings.Contains(said, "changed since: long.txt") {
		t.Errorf("undo left %q, and said:\n%s", got, said)
	}
	s.Sh(t, "grep -rqx mine proj/.git") // the earlier version is still kept
}

func TestUndoMovesAWatchedChangeToAWorktree(t *testing.T) {
	t.Parallel()
	s := prepared(t, busyPrimary)
	before := s.Sh(t, filesAndHead)
	mustMake(t, unseen(t, s, "proj", "sed 1s/1/first/ long.txt >t; mv t long.txt; echo new >new.go; rm lib/two.go"))

	s.Sh(t, "cd wt; sed 1s/1/other/ long.txt >t; mv t long.txt")
	state := filesAndHead + "; git -C ../wt diff; git -C ../wt status --porcelain"
	conflicting := s.Sh(t, state)
	if r := s.Agent().Try("cd wt; ccx undo --to ."); r.Exit != 1 || !strings.Contains(r.Stderr, "long.txt") || s.Sh(t, state) != conflicting {
		t.Fatalf("with a conflict: %s", r)
	}

	s.Agent().Sh(t, "cd wt; seq 20 | sed 10s/10/tenth/ >long.txt; ccx undo --to .")
	const want = " D lib/two.go\n M long.txt\n?? new.go\nfirst\ntenth"
	if got := s.Sh(t, "cd wt; echo .; git status --porcelain; grep '[a-z]' long.txt"); got != ".\n"+want || s.Sh(t, filesAndHead) != before {
		t.Errorf("the worktree has:\n%s\nthe primary:\n%s", got, s.Sh(t, filesAndHead))
	}
}

// A hook that waited for the lock, or took it, would get in the way of the person's own git.
func TestWatchTakesNoLock(t *testing.T) {
	t.Parallel()
	s := prepared(t, busyPrimary)
	index := s.Sh(t, "cd proj; touch app.go .git/index.lock; cksum .git/index")
	if notice := mustMake(t, unseen(t, s, "proj", "echo x >long.txt")); !strings.Contains(notice, "Changed: long.txt.") {
		t.Error(notice)
	}
	if s.Sh(t, "cd proj; test -f .git/index.lock; cksum .git/index") != index {
		t.Error("the index was written")
	}
}

func TestUninstallLeavesNoSnapshot(t *testing.T) {
	t.Parallel()
	s := prepared(t, busyPrimary)
	if _, err := unseen(t, s, "proj", "").Fire("PreToolUse", ""); err != nil {
		t.Fatal(err)
	}
	s.Sh(t, "grep -rqx mine $H; ccx uninstall --purge; test ! -e $H")
}
