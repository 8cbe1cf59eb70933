package e2e

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"ccx/internal/e2e/testenv"
)

// newSandbox has the built binaries, and $H, $S and $HOOKS for the ccx home, the settings and proj's hooks.
// A test that takes one is skipped under -short.
func newSandbox(t testing.TB) testenv.Sandbox {
	t.Helper()
	testenv.Slow(t)
	return smokeSandbox(t)
}

// smokeSandbox is newSandbox for the few tests that also run under -short.
func smokeSandbox(t testing.TB) testenv.Sandbox {
	t.Helper()
	testenv.Needs(t, testenv.UnixPaths)
	return withShorthands(testenv.New(t, binDir))
}

func withShorthands(s testenv.Sandbox) testenv.Sandbox {
	return s.With("H="+s.Path("home/.local/share/ccx"), "S="+s.Path("home/.claude/settings.json"), "HOOKS="+s.Path("proj/.git/hooks"))
}

// installed is a sandbox in which ccx governs proj.
func installed(t testing.TB) testenv.Sandbox {
	t.Helper()
	return prepared(t, testenv.Project+"ccx install --repo proj")
}

// idle holds the prepared sandboxes that no test is using, by the script that prepared them.
var idle = struct {
	sync.Mutex
	sandboxes map[string][]testenv.Sandbox
}{sandboxes: map[string][]testenv.Sandbox{}}

// prepared is newSandbox after a script that many tests start with. Copying back what the script made is much cheaper than running it again.
// What it made holds absolute paths, so the copy goes to the same folder, which tests use one after another.
func prepared(t testing.TB, script string) testenv.Sandbox {
	t.Helper()
	testenv.Slow(t)
	testenv.Needs(t, testenv.UnixPaths)
	s, ok := takeIdle(script)
	if !ok {
		s = prepare(t, script)
	}
	// Even the first test gets a copy, so that none depends on its turn. Git's index must learn the copies' new inodes.
	if r := s.Script(filepath.Dir(s.Root), "-ec", `rm -rf work; cp -RPp saved work
		for link in work/*/.git work/*/*/.git; do test ! -e "$link" || git -C "${link%/.git}" update-index -q --refresh; done`); r.Exit != 0 {
		t.Fatal(r)
	}
	t.Cleanup(func() {
		idle.Lock()
		defer idle.Unlock()
		if !t.Failed() { // a test that failed may have left a process running there
			idle.sandboxes[script] = append(idle.sandboxes[script], s)
		}
	})
	return s
}

func takeIdle(script string) (s testenv.Sandbox, ok bool) {
	idle.Lock()
	defer idle.Unlock()
	waiting := idle.sandboxes[script]
	if len(waiting) == 0 {
		return s, false
	}
	idle.sandboxes[script] = waiting[1:]
	return waiting[0], true
}

func prepare(t testing.TB, script string) testenv.Sandbox {
	t.Helper()
	dir, err := os.MkdirTemp(runDir, "prepared") //nolint:usetesting // later tests use it too
	if err != nil {
		t.Fatal(err)
	}
	s, err := testenv.At(filepath.Join(dir, "work"), binDir)
	if err != nil {
		t.Fatal(err)
	}
	s = withShorthands(s)
	s.Sh(t, script)
	if err := os.Rename(s.Root, filepath.Join(dir, "saved")); err != nil {
		t.Fatal(err)
	}
	return s
}
