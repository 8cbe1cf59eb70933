package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const onWindows = runtime.GOOS == "windows"

// Exe is the name of a program's file on this system.
func Exe(name string) string {
	if onWindows {
		return name + ".exe"
	}
	return name
}

// systemPath lists the folders of sh and its usual commands and, on Windows, those of git and of the system.
var systemPath = sync.OnceValue(func() []string {
	if !onWindows {
		return []string{"/usr/bin", "/bin"}
	}
	return filepath.SplitList(git.WithShell(host.Env{"PATH=" + strings.Join(GitOnlyPath(), ";")}).Get("PATH"))
})

// GitOnlyPath lists the folders of git and of Windows, which is all that Git for Windows leaves on PATH.
func GitOnlyPath() []string {
	program, _ := exec.LookPath("git") // At reports that there is none
	return []string{filepath.Dir(program), filepath.Join(os.Getenv("SystemRoot"), "System32")}
}

// AsNative returns the sandbox with another home, and with the environment that a program gets outside any sh.
// On Windows that has no HOME, and of Git for Windows it has only git on PATH.
func (s Sandbox) AsNative(home string, binDirs ...string) Sandbox {
	if !onWindows {
		return s.With("HOME=" + home)
	}
	s.Env = s.Env.Without("HOME", "SHELL")
	return s.With("USERPROFILE=" + home).WithPath(append(binDirs, GitOnlyPath()...)...)
}

// Begin starts a program that waits for its input, and returns a function that lets it end.
func (s Sandbox) Begin(t testing.TB, program string, args ...string) (finish func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.Root, s.Env
	stdin, err := cmd.StdinPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	return func() {
		t.Helper()
		if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
			t.Error(err)
		}
	}
}

// Shell is the path of sh.
func Shell() string {
	path, _ := host.Env{}.LookPath("sh", systemPath()...)
	return path
}

// Capability is something that a test needs, and that not every system has.
type Capability struct {
	what string
	has  func() bool
	// sign matches the scripts that need it.
	sign *regexp.Regexp
}

// The capabilities.
var (
	Symlinks    = Capability{"links", isUnix, regexp.MustCompile(`\b(ln|readlink) `)}
	Permissions = Capability{"Unix permissions", isUnix, regexp.MustCompile(`\b(chmod (-R )?([0-7]|[ugoa]*-|[go])|chown |umask )`)}
	Signals     = Capability{"Unix signals", isUnix, regexp.MustCompile(`\bkill -`)}
	NamedPipes  = Capability{"named pipes among its files", isUnix, regexp.MustCompile(`\bmkfifo `)}
	CopiedTimes = Capability{"touch -r", isUnix, regexp.MustCompile(`\btouch -r `)}
	AnyFileName = Capability{"file names with any character in them", isUnix, nil}
	UnixPaths   = Capability{"paths that are written as on Unix", isUnix, nil}
	WrappedGit  = Capability{"a script that can stand in for git", isUnix, regexp.MustCompile(`>\s*bin/git\b`)}
	GNU         = Capability{"the GNU and Linux versions of the usual commands", func() bool { return runtime.GOOS == "linux" },
		regexp.MustCompile(`\b(sed -i|stat -c|script -\w*c|date -d|touch -d ['"]|` +
			`find .* -printf|setpriv |setsid |timeout \d|flock )|/proc/`)}
	Go         = Capability{"the go command", func() bool { _, err := exec.LookPath("go"); return err == nil }, nil}
	Submodules = Capability{"git submodule", hasSubmodules,
		regexp.MustCompile(`\bsubmodule `)}
	Mounts = Capability{"bind mounts in a private namespace", sync.OnceValue(func() bool {
		return exec.Command("unshare", "--mount", "--map-root-user", "mount", "--rbind", "/", "/").Run() == nil
	}), nil}
)

func hasSubmodules() bool {
	programs, _ := git.In(".", host.Env{"PATH=" + os.Getenv("PATH")}).Output("--exec-path")
	return disk.Exists(filepath.Join(programs, "git-submodule"))
}

func isUnix() bool { return !onWindows }

// Having is a capability that a test has looked for itself.
func Having(what string, has bool) Capability {
	return Capability{what: what, has: func() bool { return has }}
}

// Program is the capability of having one of the usual commands.
func Program(name string) Capability {
	has := func() bool { _, found := (host.Env{}).LookPath(name, systemPath()...); return found }
	return Capability{"the program " + name, has, regexp.MustCompile(`(^|[\s;&|(])` + name + ` `)}
}

// Needs skips a test on a system that lacks some capability, and says which. CI on Linux has them all, so there the test fails.
func Needs(t testing.TB, all ...Capability) {
	t.Helper()
	for _, c := range all {
		switch {
		case c.has():
		case os.Getenv("CI") != "" && runtime.GOOS == "linux":
			t.Fatalf("this test needs %s", c.what)
		default:
			t.Skipf("this test needs %s", c.what)
		}
	}
}

// NeedsFor is Needs for what the text of a script shows that it uses.
func NeedsFor(t testing.TB, script string) {
	t.Helper()
	Needs(t, slices.DeleteFunc(slices.Clone(missing()), func(c Capability) bool { return !c.sign.MatchString(script) })...)
}

var missing = sync.OnceValue(func() []Capability {
	all := []Capability{Symlinks, Permissions, Signals, NamedPipes, CopiedTimes, GNU, Submodules, WrappedGit}
	for name := range strings.FieldsSeq("awk cut dd diff paste rmdir sed tar truncate") {
		all = append(all, Program(name))
	}
	return slices.DeleteFunc(all, func(c Capability) bool { return c.has() })
})
