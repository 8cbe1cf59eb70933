package git

import (
	"path/filepath"
	"runtime"
	"strings"

	"ccx/internal/sys/host"
)

// WithShell returns an environment in which sh and its usual commands are found, as they are for git's hooks and aliases.
// Git for Windows brings them along, but puts only git on PATH.
func WithShell(env host.Env) host.Env {
	if _, found := env.LookPath("sh"); found {
		return env
	}
	path := append(filepath.SplitList(env.Get("PATH")), "/usr/bin", "/bin")
	if runtime.GOOS == "windows" {
		// They come first, as in Git Bash, since Windows has a find and a sort of its own.
		programs, _ := In(".", env).Output("--exec-path") // ROOT/mingw64/libexec/git-core
		path = []string{filepath.Join(programs, "../../../usr/bin"), filepath.Join(programs, "../../bin"), env.Get("PATH")}
	}
	return append(env.Without("PATH"), "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}
