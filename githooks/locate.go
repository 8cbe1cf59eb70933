// Package githooks finds where git looks for hooks, shares that place with other tools, and runs the checks when git calls.
package githooks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Lookup is where git looks for hooks when it runs in one checkout.
type Lookup struct {
	Dir string // resolved
	// Cause and fix are set when core.hooksPath decides Dir.
	Cause, fix string
}

// configEntry is one value in git's config, as --show-scope and --show-origin give it.
type configEntry struct{ key, value, scope, origin string }

// explain says where the value is set, and gives the command that removes it.
func (e configEntry) explain(checkout string, env host.Env) (cause, fix string) {
	file, ok := strings.CutPrefix(e.origin, "file:")
	if !ok {
		cause = fmt.Sprintf("%s is %.80q in the environment", e.key, e.value)
		return cause, env.Unset("GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS").String()
	}
	file = disk.Resolve(disk.Join(checkout, file))
	cause = fmt.Sprintf("%s is %.200q in the %s config %s", e.key, e.value, e.scope, file)
	return cause, "git config --file " + text.Shell(file) + " --unset-all " + e.key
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
	entry := configEntry{key: "core.hooksPath", scope: fields[0], origin: fields[1], value: fields[2]}
	// git takes an empty value for the root of the file system.
	lookup := Lookup{Dir: disk.Resolve(disk.Join(checkout, cmp.Or(entry.value, "/")))}
	lookup.Cause, lookup.fix = entry.explain(checkout, env)
	return lookup, nil
}

// Gap is why a folder that ccx may not write in does not start it, and what a person can do about that.
type Gap struct {
	Cause, Fix string
	// Line starts ccx from a hook there. Fix ends in it, unless the folder is better not used at all.
	Line string
	// Advice is Fix, with its command marked.
	Advice text.Message
	// Unproven says that ccx may be started all the same.
	Unproven bool
}

// NewGap makes a gap that has no Line.
func NewGap(cause string, advice text.Message) Gap {
	return Gap{Cause: cause, Fix: advice.String(), Advice: advice}
}

func (g Gap) withLine(line string) Gap {
	g.Line = line
	return g
}

// Gap checks one hook. It returns the zero Gap if the hook has ccx's line.
func (l Lookup) Gap(hook git.Hook, checkout, binary string, env host.Env) Gap {
	slot := Slot{l.Dir, hook}
	cause, call := cmp.Or(l.Cause, "the hooks folder leads to "+l.Dir+", which may be tracked or shared"), line(hook, binary, env)
	add := fmt.Sprintf("add this line at the top of %s, below any #! line:", slot.Script())
	switch husky := slot.IsHusky() && disk.IsDir(filepath.Dir(l.Dir)); {
	case slot.CallsCcx(checkout, env):
		return slot.StubGap(checkout, env)
	case l.Dir == filepath.Dir(l.Dir) || disk.Exists(l.Dir) && !disk.IsDir(l.Dir):
		return NewGap(cause+", where no hook can be", text.Run("", l.fix))
	case husky && !Executable(slot.Path()):
		cause += ", where husky has put no hook"
		add = "run npx husky in " + checkout + ", and " + add
	case husky:
		cause += ", which is husky's"
	case !disk.Exists(l.Dir) && l.fix != "":
		return NewGap(cause+", and there is no such folder", text.Run("", l.fix)).withLine(call)
	case !disk.Exists(slot.Path()):
		add = fmt.Sprintf("make %s an executable file with #!/bin/sh and then this line:", slot.Path())
	case !slot.takesLine():
		add = fmt.Sprintf(`since %s is no shell script, rename it to %[1]s.real, `+
			`and make a new one that ends in exec "$0.real" "$@" and has, after #!/bin/sh, this line:`, slot.Path())
	case !Executable(slot.Path()):
		add = "make the hook executable, and " + add
	}
	return NewGap(cause, text.Run("use git "+ConfigHooksSince+" or later and run install again, or "+add+" ", call)).withLine(call)
}

// Site says where ccx can put a clone's hooks.
type Site struct {
	// Dir is the folder in which ccx may put them: the one that git uses, if that is inside the git dir. Any other
	// folder may be tracked or shared, so Dir is then the default one, or "" if that is a link to somewhere else.
	Dir    string
	Lookup Lookup // of the primary
	// Redirected says that some checkout has core.hooksPath, and Everywhere that every checkout uses Dir.
	Redirected, Everywhere bool
}

// Survey finds the site by asking git in the primary or, with all, in every checkout.
func Survey(clone repo.Clone, env host.Env, all bool) (site Site, err error) {
	if site.Lookup, err = Look(clone, clone.Name(), env); err != nil {
		return Site{}, err
	}
	for _, dir := range []string{disk.Resolve(filepath.Join(clone.CommonDir, "hooks")), site.Lookup.Dir} {
		if disk.Contains(clone.CommonDir, filepath.Dir(dir)) && (disk.IsDir(dir) || !disk.Exists(dir)) {
			site.Dir = dir
		}
	}
	site.Redirected = site.Lookup.Cause != ""
	site.Everywhere = site.Lookup.Dir == site.Dir
	if !all {
		return site, nil
	}
	for _, root := range clone.Checkouts() {
		if root == clone.Primary {
			continue
		}
		if lookup, err := Look(clone, root, env); err == nil { // verify reports one in which git fails
			site.Redirected = site.Redirected || lookup.Cause != ""
			site.Everywhere = site.Everywhere && lookup.Dir == site.Dir
		}
	}
	return site, nil
}
