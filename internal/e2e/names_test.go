package e2e

import (
	"os"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// A bind mount gives a folder a second name with no symlink, as a disk that ignores case does, or a second drive letter.

// secondName says which folder is mounted where, and what the primary, the worktree and the home are called then.
type secondName struct{ of, at, proj, wt, home string }

var secondNames = map[string]secondName{
	"of the folder above": {of: "Desktop", at: "desktop", proj: "desktop/proj", wt: "desktop/wt", home: "home"},
	"of the primary":      {of: "Desktop/proj", at: "Café", proj: "Café", wt: "Desktop/wt", home: "home"},
	"of the worktree":     {of: "Desktop/wt", at: "other", proj: "Desktop/proj", wt: "other", home: "home"},
	"of the home":         {of: "home", at: "HOME", proj: "Desktop/proj", wt: "Desktop/wt", home: "HOME"},
}

func underSecondNames(t *testing.T, test func(*testing.T, testenv.Sandbox, secondName)) {
	t.Helper()
	for name, n := range secondNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := prepared(t, "mkdir Desktop; cd Desktop"+testenv.Project+`git -C proj worktree add -q -b peer ../peer
				git -C proj remote set-url origin "$PWD/origin.git"; ccx install --repo proj`)
			s = s.WithBindMount(t, s.Path(n.of), s.Path(n.at))
			test(t, s.With("PROJ="+s.Path(n.proj), "WT="+s.Path(n.wt), "OTHER_HOME="+s.Path(n.home)), n)
		})
	}
}

func TestTheRulesHoldUnderASecondName(t *testing.T) {
	t.Parallel()
	underSecondNames(t, func(t *testing.T, s testenv.Sandbox, n secondName) {
		t.Helper()
		s.Sh(t, "echo theirs >>Desktop/peer/app.go")
		if err := s.Register("peer", s.Path("Desktop/peer")); err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct{ dir, tool, text, want string }{
			{".", "Write", s.Path(n.proj + "/new/file"), "primary-write"},
			{".", "Write", s.Path(n.wt + "/new/file"), "pass"},
			{".", "Write", s.Path(n.wt + "/app.go"), "collision"},
			{".", "Write", s.Path(n.home + "/.claude/settings.json"), "self-protect"},
			{n.proj, "Bash", "git switch feature", "primary-head"},
			{n.wt, "Bash", "cd $PROJ && git reset --hard", "primary-discard"},
			{n.wt, "Bash", "rm $PROJ/*.go", "shell-write"},
			{n.wt, "Bash", "mkdir -p $PROJ/a/b; echo >$PROJ/a/b/c", "shell-write"},
			{n.wt, "Bash", "echo >>app.go", "collision"},
			{n.wt, "Bash", "rm $OTHER_HOME/.local/share/ccx/guards.json", "self-protect"},
			{n.wt, "Bash", "rm $PROJ/.git/hooks/pre-push", "self-protect"},
			{n.wt, "Bash", "git switch -c mine", "pass"},
		} {
			verdict, err := s.Call(s.Path(c.dir), c.tool, map[string]string{"file_path": c.text, "content": "{}", "command": c.text})
			if outcomeOf(t, verdict, err) != c.want {
				t.Errorf("%q\ngot %s", c, verdict)
			}
		}
		for script, refusal := range map[string]string{
			`git -C "$PROJ" commit --allow-empty -m x`:                              "[backstop]",
			`cd "$WT"; git commit --allow-empty -m x; git push origin HEAD:main`:    "[push]",
			`cd "$WT"; git commit --allow-empty -m x; git push origin HEAD:branch1`: "",
		} {
			if r := s.Agent().Try(script); (r.Exit == 0) != (refusal == "") || !strings.Contains(r.Stderr, refusal) {
				t.Errorf("%s\n%s", script, r)
			}
		}
	})
}

func TestTheGitDirIsKnownUnderASecondName(t *testing.T) {
	t.Parallel()
	s := prepared(t, testenv.Project+"ccx install --repo proj")
	s = s.WithBindMount(t, s.Path("proj/.git"), s.Path("mounted"))
	for file, want := range map[string]string{"mounted/hooks/pre-push": "self-protect", "unmounted/hooks/pre-push": "pass"} {
		verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path(file), "content": ""})
		if outcomeOf(t, verdict, err) != want {
			t.Errorf("%s: %s", file, verdict)
		}
	}
}

func TestASessionIsFoundUnderASecondName(t *testing.T) {
	t.Parallel()
	underSecondNames(t, func(t *testing.T, s testenv.Sandbox, n secondName) {
		t.Helper()
		refusesToRemove := func(why string) {
			t.Helper()
			for _, script := range []string{`cd "$PROJ"; ccx worktree remove "$WT"`, `cd Desktop/proj; ccx worktree remove task`} {
				if r := s.Try(script); r.Exit != 1 || !strings.Contains(r.Stderr, "live session peer") {
					t.Fatalf("%s: %s\n%s", why, script, r)
				}
			}
		}
		register := func(dir string) {
			t.Helper()
			if err := s.Register("peer", s.Path(dir)); err != nil {
				t.Fatal(err)
			}
		}
		s.Sh(t, `(cd "$WT"; ccx claim take 7); cd Desktop/wt; ccx claim release 7`)
		if err := os.MkdirAll(s.Path(n.wt), 0o700); err != nil { // Register looks for it outside the namespace
			t.Fatal(err)
		}
		register(n.wt)
		refusesToRemove("it sits there")
		register("home")
		if _, err := s.As("peer").Call(s.Root, "Write", map[string]string{"file_path": s.Path(n.wt + "/new")}); err != nil {
			t.Fatal(err)
		}
		refusesToRemove("it has written there")
		register("ended")
		s.Sh(t, `cd "$PROJ"; ccx worktree remove peer; test ! -e "$WORK/Desktop/peer"`)
	})
}

func TestInstallKnowsWhatItHasDoneUnderASecondName(t *testing.T) {
	t.Parallel()
	underSecondNames(t, func(t *testing.T, s testenv.Sandbox, n secondName) {
		t.Helper()
		s = s.With("HOME=" + s.Path(n.home))
		unchanged := s.Watch(t)
		s.Sh(t, `cd "$PROJ"; ccx verify; ccx install --repo .; cd "$WT"; ccx verify; ccx install --repo .`)
		unchanged()
		s.Sh(t, `ccx uninstall --repo "$PROJ"; test ! -e Desktop/proj/.git/hooks/pre-push; ccx uninstall --purge; test ! -e "$H"`)
	})
}
