package githooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/shims"
)

// Route is all that is ccx's on git's way to one hook in one checkout, and nothing of any other tool's.
// Checkouts that have equal routes start ccx alike.
type Route struct {
	Hook rules.GitHook
	// ByLine says that another tool's hook has ccx's line, for which a hook with the line alone stands in.
	ByLine bool

	config     string // as git config -z lists it
	script     string
	executable bool
}

// Trace asks git what it would run in a checkout.
func Trace(clone repo.Clone, checkout string, hook rules.GitHook, binary string, env host.Env) (Route, error) {
	config, _, err := git.In(checkout, env).Query("config", "-z", "--get-regexp", fmt.Sprintf(`^hook\.(ccx-%s\..*|%[1]s\.enabled)$`, hook))
	if err != nil {
		return Route{}, err
	}
	lookup, err := Look(clone, checkout, env)
	route, slot := Route{Hook: hook, config: config}, Slot{lookup.Dir, hook}
	switch origin := shims.Occupant(slot.Live(), hook, binary, true); {
	case err != nil:
	case origin == shims.Pristine || origin == shims.Altered:
		var script []byte
		script, err = disk.Read(slot.Live(), disk.MaxText)
		route.script, route.executable = string(script), canRun(slot.Live())
	case slot.CallsCcx(checkout, env) && (!slot.isHusky() || huskyOff(env) == ""):
		route.ByLine, route.script, route.executable = true, "#!/bin/sh\n"+Line(hook, binary, nil)+"\n", true
	}
	return route, err
}

// Exists reports whether anything of ccx's is on the way.
func (r Route) Exists() bool { return r.script != "" || strings.Contains(r.config, ".command\n") }

// Lay copies the route into a clone that has no hooks.
func (r Route) Lay(clone repo.Clone, env host.Env) error {
	for entry := range strings.FieldsFuncSeq(r.config, func(c rune) bool { return c == 0 }) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if _, err := git.In(clone.Name(), env).Output("config", "--add", key, value); err != nil {
			return err
		}
	}
	if r.script == "" {
		return nil
	}
	path, mode := filepath.Join(clone.CommonDir, "hooks", string(r.Hook)), os.FileMode(0o600)
	if r.executable {
		mode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := disk.WriteScript(path, []byte(r.script), mode); err != nil {
		return err
	}
	if r.executable && !canRun(path) {
		return fmt.Errorf("the system will not run a script in %s", filepath.Dir(path))
	}
	return nil
}

func canRun(path string) bool { return Executable(path) && !disk.NoExec(path) }
