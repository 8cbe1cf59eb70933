// Package testenv gives tests a throwaway machine: its own HOME, its own
// repositories and an environment built from nothing.
package testenv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/sys/child"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Sandbox is one throwaway machine. Scripts know its root as $WORK.
type Sandbox struct {
	Root string
	Env  host.Env
	// through is a command that every program is started by.
	through []string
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
	bin, home := filepath.Join(root, "bin"), filepath.Join(root, "home")
	const gitconfig = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
	err = errors.Join(os.MkdirAll(bin, 0o700), os.MkdirAll(home, 0o700),
		os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o600))
	s := Sandbox{Root: root}.With("WORK="+filepath.ToSlash(root), "HOME="+filepath.ToSlash(home), "USER=dev", "GIT_CONFIG_NOSYSTEM=1")
	if onWindows {
		s = s.With("USERPROFILE="+home, "TMP="+os.TempDir(), "SHELL=sh",
			"SystemRoot="+os.Getenv("SystemRoot"), "ComSpec="+os.Getenv("ComSpec"))
	} else { // git is linked in alone, since its own folder may hold a real claude or ccx
		err = errors.Join(err, os.Symlink(git, filepath.Join(bin, "git")))
	}
	s = s.WithPath(slices.Concat([]string{bin}, binDirs, systemPath())...)
	if detectsRaces() {
		s = s.With("GORACE=atexit_sleep_ms=0") // by default each process waits a second before it exits
	}
	return s, err
}

// WithPath returns the same sandbox with only some folders on its PATH.
func (s Sandbox) WithPath(dirs ...string) Sandbox {
	return s.With("PATH=" + strings.Join(dirs, string(filepath.ListSeparator)))
}

// WithBindMount returns the same sandbox, in which each program sees a folder under a second name too.
func (s Sandbox) WithBindMount(t testing.TB, dir, second string) Sandbox {
	t.Helper()
	Needs(t, Mounts)
	if err := os.MkdirAll(second, 0o700); err != nil {
		t.Fatal(err)
	}
	const script = `mount --bind "$1" "$2"; cd "$3"; shift 3; exec "$@"`
	s.through = []string{"unshare", "--mount", "--map-root-user", "sh", "-ec", script, "sh", dir, second}
	return s
}

// SeenAt returns a sandbox whose programs see this one's root at another path. Only they can reach the files by that path.
func (s Sandbox) SeenAt(t testing.TB, root string) Sandbox {
	t.Helper()
	seen := s.WithBindMount(t, s.Root, root).With("WORK="+root, "HOME="+root+"/home")
	seen.Root = root
	return seen
}

// Path is a path in the sandbox.
func (s Sandbox) Path(rel string) string { return filepath.Join(s.Root, rel) }

// Short writes the paths in a text with slashes, and with a replacement for the root.
func (s Sandbox) Short(text, root string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(s.Root), root)
}

// Relative is Short with the paths relative to the root.
func (s Sandbox) Relative(text string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(s.Root)+"/", "")
}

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
	if s.through != nil {
		program, args = s.through[0], slices.Concat(s.through[1:], []string{dir, program}, args)
	}
	var stdout, stderr bytes.Buffer
	cmd := child.Command(context.Background(), program, args...)
	cmd.Env = append([]string{}, s.Env...)
	if s.through == nil {
		cmd.Dir = dir
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{Stderr: err.Error(), Exit: -1}
	}
	ended := cmd.ProcessState
	return Result{stdout.String(), stderr.String(), ended.ExitCode(), ended.UserTime() + ended.SystemTime()}
}

// Try runs a shell script in the root.
func (s Sandbox) Try(script string) Result { return s.Script(s.Root, "-ec", script) }

// Script runs a shell script in a folder.
func (s Sandbox) Script(dir, options, script string) Result {
	return s.Exec(dir, nil, Shell(), options, script)
}

// Sh is Try for a script that must succeed. It returns the script's output.
func (s Sandbox) Sh(t testing.TB, script string) string {
	t.Helper()
	NeedsFor(t, script)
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
