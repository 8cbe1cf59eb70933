// Package githooks knows where git looks for hooks, and holds the checks that git runs.
package githooks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Lookup is where git looks for hooks when it runs in one checkout.
type Lookup struct {
	Dir string // resolved
	// Cause and Fix are set when core.hooksPath decides Dir.
	Cause, Fix string
}

// Look asks git, so that every scope, include and per-worktree file counts.
func Look(clone repo.Clone, checkout string, env host.Env) (Lookup, error) {
	out, set, err := git.In(checkout, env).Query("config", "-z", "--show-scope", "--show-origin", "--type=path", "--get", "core.hooksPath")
	if !set {
		return Lookup{Dir: disk.Resolve(filepath.Join(clone.CommonDir, "hooks"))}, err
	}
	fields := strings.Split(out, "\x00")
	if len(fields) < 3 {
		return Lookup{}, fmt.Errorf("git config gave the unexpected answer %q", out)
	}
	scope, origin, value := fields[0], fields[1], fields[2]
	lookup := Lookup{
		// git takes an empty value for the root of the file system.
		Dir:   disk.Resolve(disk.Join(checkout, cmp.Or(value, "/"))),
		Cause: fmt.Sprintf("core.hooksPath is %q in the environment", value),
		Fix:   "unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS",
	}
	if file, ok := strings.CutPrefix(origin, "file:"); ok {
		file = disk.Resolve(disk.Join(checkout, file))
		lookup.Cause = fmt.Sprintf("core.hooksPath is %q in the %s config %s", value, scope, file)
		lookup.Fix = "git config --file " + text.Shell(file) + " --unset-all core.hooksPath"
	}
	return lookup, nil
}

// Dir returns the folder in which ccx may put a clone's hooks, and where git
// looks for them. The two are the same if git's lies in the clone's git dir. A folder
// anywhere else may be tracked or shared, so the hooks then wait in the default place.
func Dir(clone repo.Clone, env host.Env) (string, Lookup, error) {
	lookup, err := Look(clone, clone.Name(), env)
	if err != nil {
		return "", lookup, err
	}
	standard := filepath.Join(clone.CommonDir, "hooks")
	for _, dir := range []string{lookup.Dir, disk.Resolve(standard)} {
		if disk.Contains(clone.CommonDir, dir) && (disk.IsDir(dir) || !disk.Exists(dir)) {
			return dir, lookup, nil
		}
	}
	return "", lookup, fmt.Errorf("%s leads to %s, which is not a folder of this clone's own", standard, disk.Resolve(standard))
}
