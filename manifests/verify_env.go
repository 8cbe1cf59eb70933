package manifests

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccx/githooks"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// hookEnv is the environment in which hook scripts are followed.
func (v *verifier) hookEnv() host.Env { return slices.Concat(v.host.Env, v.sessionEnv) }

// sessionEnvironment checks the whole way from git to ccx once more, with the "env" that a settings file gives to a session's commands.
func (v *verifier) sessionEnvironment(path string, env host.Env) []report.Check {
	env = slices.DeleteFunc(env, func(pair string) bool { return slices.Contains(v.host.Env, pair) })
	records := v.m.Repositories
	isUsers := slices.ContainsFunc(v.m.Settings, func(s Settings) bool { return s.Path == path })
	if i := v.m.Governing(filepath.Dir(path)); i >= 0 && !isUsers {
		records = records[i : i+1]
	}
	for _, record := range records {
		if len(env) == 0 || !record.Present() {
			continue
		}
		check, broken := v.brokenBy(env, record, isUsers)
		if !broken {
			continue
		}
		culprit, groups := "the variable that does so", byEffect(env)
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			if _, alone := v.brokenBy(groups[name], record, isUsers); alone {
				culprit = name
				break
			}
		}
		lead := "its env makes a session's git skip ccx's hooks: "
		if check.Status == report.Undetermined {
			lead = "its env may make a session's git skip ccx's hooks: "
		}
		check.Subject, check.Line = path, ""
		return []report.Check{check.Is(check.Status, lead+check.Detail, "remove "+culprit+" from env in "+path)}
	}
	return nil
}

// byEffect names each variable, or each group that only works together.
func byEffect(env host.Env) map[string]host.Env {
	groups := map[string]host.Env{}
	for _, pair := range env {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "GIT_CONFIG") {
			name = "the GIT_CONFIG variables"
		}
		groups[name] = append(groups[name], pair)
	}
	return groups
}

// brokenBy returns a check that only fails with some more variables. Git gets just those that choose its config,
// since a project's settings must not decide what verify runs. The user's own may choose the git too.
func (v *verifier) brokenBy(env host.Env, record Repository, isUsers bool) (check report.Check, broken bool) {
	inSession := *v
	inSession.sessionEnv = env
	inSession.host.Env = slices.Concat(v.host.Env, slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !strings.HasPrefix(name, "GIT_CONFIG") && name != "HOME" && name != "XDG_CONFIG_HOME" && (name != "PATH" || !isUsers)
	}))
	theirs, _ := inSession.hookEnv().LookPath("git")
	if ours, _ := v.host.Env.LookPath("git"); theirs != "" && theirs != ours && len(record.ConfigHooks) > 0 {
		if !isUsers {
			detail := "sessions run " + theirs + ", which may be older than " + githooks.ConfigHooksSince
			return report.Row(report.Wired, report.CheckConfigHook, "").Is(report.Undetermined, detail, ""), true
		}
		inSession.hasConfigHooks = sync.OnceValue(func() bool { return githooks.HasConfigHooks(inSession.host.Env) })
	}
	failing := func(v *verifier) []report.Check {
		all := slices.Concat(v.gitHooks(record), v.routes(record, record.Name()))
		return slices.DeleteFunc(all, func(c report.Check) bool { return !c.Fails() })
	}
	if failed := failing(&inSession); len(failed) > 0 {
		anyway := failing(v)
		for _, check := range failed {
			if !slices.Contains(anyway, check) {
				return check, true
			}
		}
	}
	return check, false
}
