package githooks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/shims"
)

// Route is how git starts ccx for one hook in one checkout: ccx's config section and script, without any other tool's.
// Checkouts that have equal routes start ccx in the same way.
type Route struct {
	Hook git.Hook
	// ByLine says that another tool's hook has ccx's line. The route's script is then that line alone.
	ByLine bool

	config     string // as git config -z lists it
	script     string
	executable bool
}

// FindRoutes asks git what it would run in a checkout. It returns a route for each hook that is set up to start ccx.
func FindRoutes(clone repo.Clone, checkout, binary string, env host.Env) (routes []Route, err error) {
	config, _, err := git.In(checkout, env).Query("config", "-z", "--get-regexp", `^hook\.`)
	lookup, lookErr := Look(clone, checkout, env)
	if err = cmp.Or(err, lookErr); err != nil {
		return nil, err
	}
	for _, hook := range git.ClientHooks {
		route := Route{Hook: hook, config: settingsOf(hook, config)}
		slot := Slot{lookup.Dir, hook}
		switch origin := shims.Occupant(slot.Live(), hook, binary, true); {
		case isDead(slot.StubGap(checkout, env)):
		case origin == shims.Pristine || origin == shims.Altered:
			script, _ := disk.Read(slot.Live(), disk.MaxText) // it has just been read
			route.script, route.executable = string(script), canRun(slot.Live())
		case slot.CallsCcx(checkout, env):
			route.ByLine, route.executable = true, true
			route.script = "#!/bin/sh\n" + line(hook, binary, nil) + "\n"
		}
		if route.script != "" || strings.Contains(route.config, ".command\n") {
			routes = append(routes, route)
		}
	}
	return routes, nil
}

func isDead(gap Gap) bool { return gap.Cause != "" && !gap.Unproven }

// settingsOf keeps the entries of a config listing that are ccx's section for a hook, or turn that hook on or off.
func settingsOf(hook git.Hook, config string) string {
	section, toggle := ConfigHook{Hook: hook}.Name()+".", "hook."+string(hook)+".enabled"
	unrelated := func(entry string) bool {
		return !strings.HasPrefix(entry, section) && !strings.HasPrefix(entry, toggle)
	}
	return strings.Join(slices.DeleteFunc(strings.Split(config, "\x00"), unrelated), "\x00")
}

// CopyTo sets up the same route in a clone that has no hooks.
func (r Route) CopyTo(clone repo.Clone, env host.Env) error {
	for entry := range strings.FieldsFuncSeq(r.config, func(c rune) bool { return c == 0 }) {
		key, value := cutSetting(entry)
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

// IsHooked reports whether a clone has any hook of the ccx at binary, by whichever release it was written.
func IsHooked(commonDir, binary string) bool {
	config, _ := disk.Read(ConfigFile(repo.Clone{CommonDir: commonDir}), disk.MaxText) // a config that cannot be read counts as empty
	return slices.ContainsFunc(git.ClientHooks, func(hook git.Hook) bool {
		origin := shims.Occupant(Slot{filepath.Join(commonDir, "hooks"), hook}.Live(), hook, binary, true)
		_, configured := ConfigHook{hook, binary}.In(string(config))
		return origin >= shims.Altered || configured
	})
}
