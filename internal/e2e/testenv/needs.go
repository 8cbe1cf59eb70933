package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// Slow skips a test under -short.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Git is a kind of git. The kinds differ in how ccx shares a hook with another tool.
type Git string

const (
	// OldGit runs hooks only from the hooks folder, so ccx chains the hook that it finds there.
	OldGit Git = "a git without config-based hooks (before 2.54)"
	// NewGit also runs hooks from its config, so ccx leaves a taken or redirected hooks folder alone.
	NewGit Git = "a git with config-based hooks (2.54 or later)"
)

// UseGit gives the sandbox a git of one kind in place of the first on PATH.
// It is a capability that the test Needs.
func (s Sandbox) UseGit(t testing.TB, kind Git) {
	t.Helper()
	found, err := gits()
	if err != nil {
		t.Fatal(err)
	}
	Needs(t, Having(string(kind)+" on PATH, in /usr/bin or in .tools/managers", found[kind] != ""))
	if onWindows { // where gits looks at the sandbox's own alone
		return
	}
	if err := errors.Join(os.Remove(s.Path("bin/git")), os.Symlink(found[kind], s.Path("bin/git"))); err != nil {
		t.Fatal(err)
	}
}

// gits finds the first git of each kind. It tries a hook in each, and so shares no mistake with ccx, which reads the version.
var gits = sync.OnceValues(func() (map[Git]string, error) {
	dir, err := os.MkdirTemp("", "ccx-gits")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	s, err := At(dir)
	if err != nil {
		return nil, err
	}
	const try = `rm -rf repo; "$GIT" init -q repo; cd repo
		"$GIT" -c hook.try.event=pre-commit -c hook.try.command='touch ran' commit -q --allow-empty -m try; ls`
	found := map[Git]string{}
	folders := slices.Concat(filepath.SplitList(os.Getenv("PATH")), []string{"/usr/bin", toolPath("managers/bin")})
	if onWindows {
		folders = GitOnlyPath()
	}
	for _, folder := range folders {
		git, err := exec.LookPath(filepath.Join(folder, "git"))
		if err != nil || !filepath.IsAbs(git) {
			continue
		}
		r, kind := s.With("GIT="+git).Try(try), OldGit
		if r.Stdout == "ran\n" {
			kind = NewGit
		}
		if r.Exit == 0 && found[kind] == "" {
			found[kind] = git
		}
	}
	return found, nil
})
