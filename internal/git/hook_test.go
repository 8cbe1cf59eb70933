package git_test

import (
	"slices"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

func TestWithoutHooksTurnsOffEachHookInTheConfig(t *testing.T) {
	t.Parallel()
	s := testenv.New(t)
	s.UseGit(t, testenv.NewGit)
	s.Sh(t, testenv.Project+`for name in plain 'a=b.c'; do
		git -C proj config "hook.$name.command" 'touch "$WORK/ran" #'; git -C proj config "hook.$name.event" post-checkout; done`)
	g := git.In(s.Path("proj"), s.Env)
	if err := g.WithoutHooks().Run("switch", "feature"); err != nil || disk.Exists(s.Path("ran")) {
		t.Errorf("a hook ran, or git failed: %v", err)
	}
	if err := g.Run("switch", "main"); err != nil || !disk.Exists(s.Path("ran")) {
		t.Errorf("no hook runs as a rule either: %v", err)
	}
}

func TestUnlikeGoesOnPastAFileThatGitCannotRead(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.AnyFileName)
	s := testenv.New(t)
	id := s.Sh(t, `git init -q .; echo x | tee a '"b' "$(printf 'c\nd')" z >/dev/null; echo y >e; git hash-object a`)
	got := git.In(s.Root, s.Env).Unlike(map[string]string{"a": id, `"b`: id, "c\nd": id, "e": id, "missing": id, "z": id})
	if !slices.Equal(got, []string{"e", "missing"}) {
		t.Errorf("got %q", got)
	}
}
