package host

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/sys/disk"
)

// DirectPush is the variable by which a person lets one push to a protected ref through.
const DirectPush = "CCX_ALLOW_DIRECT_PUSH"

// Env is an environment, as NAME=value pairs.
type Env []string

// Lookup returns a variable's value. The last pair for a name wins.
func (e Env) Lookup(name string) (string, bool) {
	for _, pair := range slices.Backward(e) {
		if key, value, _ := strings.Cut(pair, "="); sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "" when it is unset.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// UserHome is the user's home directory, or "" when the environment names none.
func (e Env) UserHome() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// ShellHome is what ~ means to git and to sh. On Windows, programs get no HOME, and those two work one out.
func (e Env) ShellHome() string {
	if runtime.GOOS != "windows" {
		return e.Get("HOME")
	}
	// A service's HOMEPATH is the system's folder, which git passes over too.
	network := e.Get("HOMEDRIVE") + e.Get("HOMEPATH")
	if e.Get("HOME") == "" && disk.IsAbs(network) && disk.IsDir(network) && !strings.EqualFold(filepath.Base(network), "system32") {
		return network
	}
	if home := cmp.Or(e.Get("HOME"), e.UserHome()); home != "" {
		return disk.Join("", home)
	}
	return ""
}

// ConfigHome is where git and husky keep a user's own settings.
func (e Env) ConfigHome() string {
	return cmp.Or(e.Get("XDG_CONFIG_HOME"), filepath.Join(e.ShellHome(), ".config"))
}

// TempDir is where this user's throwaway files go.
func (e Env) TempDir() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(e.Get("TMP"), e.Get("TEMP"), e.UserHome())
	}
	return cmp.Or(e.Get("TMPDIR"), "/tmp")
}

// LookPath finds a program on PATH, then in the fallback folders. Relative
// entries are skipped: they would run code from whatever repository we stand in.
func (e Env) LookPath(program string, fallbacks ...string) (string, bool) {
	for _, dir := range append(filepath.SplitList(e.Get("PATH")), fallbacks...) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, true
		}
	}
	return "", false
}

// Find is LookPath for a bare name. A path is taken as it is.
func (e Env) Find(program string) (string, bool) {
	if strings.ContainsAny(program, `/\`) {
		return program, true
	}
	return e.LookPath(program)
}

// PowerShell is the program that runs .ps1 files: pwsh, or else the one that comes with Windows.
func (e Env) PowerShell() string {
	if _, found := e.LookPath("pwsh"); !found {
		if path, found := e.LookPath("powershell", filepath.Join(e.Get("SystemRoot"), "System32", "WindowsPowerShell", "v1.0")); found {
			return path
		}
	}
	return "pwsh"
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Bare is an environment with a throwaway home, which has only what a program needs of the user's in order to start.
func Bare(user Env, home string) (env Env) {
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+home)
	}
	for _, name := range []string{"PATH", "GIT_EXEC_PATH", "DEVELOPER_DIR", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value, set := user.Lookup(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
