package githooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/shims"
)

// ConfigHooksSince is the first git that runs hooks from its config. An older one ignores them in silence.
const ConfigHooksSince = "2.54"

// HasConfigHooks reports whether the git on PATH is that one or a later.
func HasConfigHooks(env host.Env) bool {
	out, _ := git.In("/", env).Output("version") // if git fails, treat it as old
	version, err := semver.NewVersion(regexp.MustCompile(`\d+\.\d+`).FindString(out))
	return err == nil && !version.LessThan(semver.MustParse(ConfigHooksSince))
}

// ConfigFile is the file, behind any symlink, that all of a clone's checkouts read.
func ConfigFile(clone repo.Clone) string {
	return disk.Resolve(filepath.Join(clone.CommonDir, "config"))
}

// ConfigHook is the section of a clone's config by which git starts the ccx at Binary for a hook.
type ConfigHook struct {
	Hook   git.Hook
	Binary string
}

// Name is the section's, as git config takes it.
func (c ConfigHook) Name() string { return "hook.ccx-" + string(c.Hook) }

// find returns the lines that are the section's header and its keys, wherever git has put them.
func (c ConfigHook) find(lines []string) (found []int) {
	inside := false
	for i, line := range lines {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); strings.HasPrefix(key, "[") {
			inside = key == `[hook "ccx-`+string(c.Hook)+`"]`
		}
		if inside && (strings.HasPrefix(key, "[") || slices.Contains([]string{"command", "event", "enabled", "parallel"}, key)) {
			found = append(found, i)
		}
	}
	return found
}

// Binaries lists the copies of ccx that the section in a config chooses from.
func (c ConfigHook) Binaries(config string) []string {
	lines := strings.Split(config, "\n")
	for _, i := range c.find(lines) {
		if quoted, found := strings.CutPrefix(strings.TrimSpace(lines[i]), `command = "`); found {
			return shims.Binaries(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t").Replace(quoted))
		}
	}
	return nil
}

// isStartedBy reports whether a command is just as ccx writes it, and has this copy of ccx among its choices.
func (c ConfigHook) isStartedBy(command string) bool {
	binaries := shims.Binaries(command)
	return slices.Contains(binaries, c.Binary) && command == shims.Command(c.Hook, binaries)
}

func (c ConfigHook) lines(binaries []string) []string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(shims.Command(c.Hook, binaries))
	return []string{`[hook "ccx-` + string(c.Hook) + `"]`, "\tcommand = \"" + quoted + `"`, "\tevent = " + string(c.Hook)}
}

// In reports whether a config has the section at all, and whether that is just as ccx writes it.
func (c ConfigHook) In(config string) (present, intact bool) {
	lines := strings.Split(config, "\n")
	found := c.find(lines)
	sameLine := func(i int, want string) bool { return strings.TrimSpace(lines[i]) == strings.TrimSpace(want) }
	binaries := c.Binaries(config)
	return len(found) > 0, slices.Contains(binaries, c.Binary) && slices.EqualFunc(found, c.lines(binaries), sameLine)
}

// Other returns the ccx of another home, if the section starts one that still exists.
func (c ConfigHook) Other(clone repo.Clone, env host.Env) string {
	command, _, _ := git.In(clone.CommonDir, env).Query("config", "--file", ConfigFile(clone), "--get", c.Name()+".command")
	return shims.Rival(shims.Binaries(command), c.Binary)
}

// Without returns a config that lacks the section. It gives back exactly what With was given.
func (c ConfigHook) Without(config string) string {
	lines := strings.Split(config, "\n")
	for _, i := range slices.Backward(c.find(lines)) {
		lines = slices.Delete(lines, i, i+1)
	}
	return strings.Join(lines, "\n")
}

// With returns a config that has the section intact.
func (c ConfigHook) With(config string) string { return c.WithOnly(config, []string{c.Binary}) }

// WithOnly returns a config whose section chooses from just some copies of ccx. Given none, it has no section.
func (c ConfigHook) WithOnly(config string, binaries []string) string {
	if len(binaries) == 0 {
		return c.Without(config)
	}
	if _, intact := (ConfigHook{c.Hook, binaries[0]}).In(config); intact && slices.Equal(c.Binaries(config), binaries) {
		return config
	}
	lines := strings.Split(c.Without(config), "\n")
	end := len(lines)
	if lines[end-1] == "" { // before the last line end, if there is one
		end--
	}
	return strings.Join(slices.Insert(lines, end, c.lines(binaries)...), "\n")
}

// Silenced asks git, in one checkout, whether any config turns the hook off. It returns the cause and the command that removes it.
func (c ConfigHook) Silenced(checkout string, env host.Env) (cause, fix string, err error) {
	out, _, err := git.In(checkout, env).Query("config", "-z", "--show-scope", "--show-origin", "--get-regexp", `^hook\.`)
	last := map[string]configEntry{}
	fields := strings.Split(out, "\x00")
	for ; len(fields) >= 3; fields = fields[3:] {
		key, value := cutSetting(fields[2])
		if key != c.Name()+".event" || value == "" || value == string(c.Hook) { // an empty one clears the list of events
			last[key] = configEntry{key, value, fields[0], fields[1]}
		}
	}
	for _, key := range []string{c.Name() + ".enabled", "hook." + string(c.Hook) + ".enabled", c.Name() + ".event", c.Name() + ".command"} {
		entry, set := last[key]
		if set && (isOff(entry.value) || strings.HasSuffix(key, ".command") && !c.isStartedBy(entry.value)) {
			cause, fix = entry.explain(checkout, env)
			return cause, fix, nil
		}
	}
	return "", "", err
}

// cutSetting reads one entry as git config -z lists it. A key that stands alone is true.
func cutSetting(entry string) (key, value string) {
	key, value, hasValue := strings.Cut(entry, "\n")
	if !hasValue {
		value = "true"
	}
	return key, value
}

// isOff reports whether git takes a value for false: by a word, by being empty, or as a zero with any sign, base or unit.
func isOff(value string) bool {
	value = strings.ToLower(value)
	return slices.Contains([]string{"false", "no", "off"}, value) || strings.Trim(value, "+-0xkmg") == ""
}
