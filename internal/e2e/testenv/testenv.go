// Package testenv gives tests a throwaway machine: its own HOME, its own
// repositories and an environment built from nothing.
package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Sandbox is one throwaway machine. Scripts know its root as $WORK.
type Sandbox struct {
	Root string
	Env  host.Env
}

// New makes a sandbox that the test removes, with binDirs at the front of its PATH.
func New(t testing.TB, binDirs ...string) Sandbox {
	t.Helper()
	s, err := At(t.TempDir(), binDirs...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// At makes a sandbox in a folder. Its git is the first on PATH.
func At(root string, binDirs ...string) (Sandbox, error) {
	dependOnSource()
	root = disk.Resolve(root)
	git, err := exec.LookPath("git")
	if err != nil {
		return Sandbox{}, err
	}
	// git is linked in alone, since its own folder may hold a real claude or ccx.
	bin, home := filepath.Join(root, "bin"), filepath.Join(root, "home")
	const gitconfig = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
	err = errors.Join(os.MkdirAll(bin, 0o700), os.MkdirAll(home, 0o700), os.Symlink(git, filepath.Join(bin, "git")),
		os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o600))
	s := Sandbox{root, host.Env{
		"WORK=" + root, "HOME=" + home, "USER=dev", "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + strings.Join(slices.Concat([]string{bin}, binDirs, []string{"/usr/bin", "/bin"}), ":"),
	}}
	if detectsRaces() {
		s = s.With("GORACE=atexit_sleep_ms=0") // by default each process waits a second before it exits
	}
	return s, err
}

// Path is a path in the sandbox.
func (s Sandbox) Path(rel string) string { return filepath.Join(s.Root, rel) }

// With returns the same sandbox with more variables.
func (s Sandbox) With(pairs ...string) Sandbox {
	s.Env = slices.Concat(s.Env, pairs)
	return s
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Exit           int // -1 if it never started
	// CPU is the processor time of the program and of all that it waited for.
	CPU time.Duration
}

func (r Result) String() string { return fmt.Sprintf("exit %d\n%s%s", r.Exit, r.Stdout, r.Stderr) }

// Exec runs a program in a folder with nothing but the sandbox's environment.
func (s Sandbox) Exec(dir string, stdin []byte, program string, args ...string) Result {
	if path, ok := s.Env.LookPath(program); ok && !filepath.IsAbs(program) {
		program = path
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append([]string{}, s.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{Stderr: err.Error(), Exit: -1}
	}
	ended := cmd.ProcessState
	return Result{stdout.String(), stderr.String(), ended.ExitCode(), ended.UserTime() + ended.SystemTime()}
}

// Try runs a shell script in the root.
func (s Sandbox) Try(script string) Result { return s.Exec(s.Root, nil, "/bin/sh", "-ec", script) }

// Sh is Try for a script that must succeed. It returns the script's output.
func (s Sandbox) Sh(t testing.TB, script string) string {
	t.Helper()
	r := s.Try(script)
	if r.Exit != 0 {
		t.Fatalf("%s\n%s", script, r)
	}
	return strings.TrimSpace(r.Stdout)
}

// Project is a script that makes proj, with a commit, a feature branch, the
// linked worktree wt and the remote origin.git.
const Project = `
git init -q proj
git init -q --bare origin.git
(
	cd proj
	echo 'package app' >app.go
	echo build/ >.gitignore
	git add .
	git commit -qm first
	git branch feature
	git remote add origin ../origin.git
	git push -qu origin main
	git worktree add -q -b task ../wt
)
`
