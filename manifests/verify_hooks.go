package manifests

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/shims"
)

// enabledHooks lists the git hooks that a repository needs.
func (v *verifier) enabledHooks(record Repository) []git.Hook {
	return v.m.EnabledIn(record).GitHooks()
}

func (v *verifier) unwired(record Repository, hook git.Hook) string {
	return "UNWIRED " + v.m.EnabledIn(record).Lost(hook) + ": "
}

func (v *verifier) configHook(hook git.Hook) githooks.ConfigHook {
	return githooks.ConfigHook{Hook: hook, Binary: v.home.Binary()}
}

// gitHooks checks what install wrote in a clone. Whether each checkout gets there is for routes.
func (v *verifier) gitHooks(record Repository) (checks []report.Check) {
	for _, hook := range v.enabledHooks(record) {
		if slices.Contains(record.ConfigHooks, hook) {
			checks = append(checks, v.section(record, hook))
		} else if record.HooksDir != "" {
			checks = append(checks, v.slot(record, githooks.Slot{Dir: record.HooksDir, Hook: hook}))
		}
	}
	return checks
}

func (v *verifier) section(record Repository, hook git.Hook) report.Check {
	path := githooks.ConfigFile(record.Clone)
	config, _ := disk.Read(path, disk.MaxText) // git has just read it
	r, name := report.Row(report.Installed, report.CheckConfigHook, path), v.configHook(hook).Name()
	switch present, intact := v.configHook(hook).In(string(config)); {
	case !present:
		return r.Advises(report.Red, v.unwired(record, hook)+"the section "+name+" is missing", v.repair)
	case !intact:
		return r.Advises(report.Red, v.unwired(record, hook)+"the section "+name+" has been edited or disabled", v.repair)
	case !v.hasConfigHooks():
		r.Layer = report.Wired
		cause := "this git is older than " + githooks.ConfigHooksSince + ", and skips " + name + " in silence"
		return r.Advises(report.Off, v.unwired(record, hook)+cause, v.repair)
	}
	return r.OK("ccx's hooks, as recorded; warning: a git older than " + githooks.ConfigHooksSince + " would skip them")
}

func (v *verifier) slot(record Repository, slot githooks.Slot) report.Check {
	i := slices.IndexFunc(record.Hooks, func(f File) bool { return slices.Contains(slot.Places(), f.Path) })
	path := slot.Live()
	r := report.Row(report.Wired, report.CheckGitHook, path)
	foreign := shims.Occupant(path, slot.Hook, v.home.Binary(), i >= 0) == shims.Foreign
	content, _ := disk.Read(path, disk.MaxText)
	if i < 0 || foreign {
		if lookup, err := githooks.Look(record.Clone, record.Name(), v.host.Env); err == nil && lookup.Dir != slot.Dir {
			return r.Is(report.NotApplicable, "git looks for its hooks elsewhere", "")
		}
	}
	switch manager := githooks.ManagerOf(slot.Path()); {
	case foreign && (shims.IsSigned(content) || disk.IsDir(path)):
		return r.Advises(report.Off, v.unwired(record, slot.Hook)+"a folder or another ccx's shim has this place", v.moveAway(path))
	case i < 0:
		return r.Advises(report.Off, v.unwired(record, slot.Hook)+"the hook is not installed", v.repair)
	case foreign, path != record.Hooks[i].Path && path != slot.Path() && !disk.Exists(path):
		r.Layer = report.Installed
		return r.Advises(report.Red, v.unwired(record, slot.Hook)+string(manager)+" has replaced ccx's hook", v.repair)
	}
	file, healthy := record.Hooks[i], "ccx's shim, as recorded"
	file.Path = path
	binaries := shims.Binaries(string(content))
	if slices.Contains(binaries, v.home.Binary()) && bytes.Equal(content, shims.SharedScript(slot.Hook, binaries)) {
		file.SHA256 = disk.Sum(content) // another machine's ccx may have joined or left since install
	}
	if path != slot.Path() {
		if gap := slot.StubGap(record.Name(), v.hookEnv()); gap.Cause != "" {
			return v.gapRow(r, record, slot.Hook, gap)
		}
		healthy += ", which pre-commit has moved aside and runs"
	}
	chainedDirs, _ := slot.ChainedDirs()
	for _, chained := range chainedDirs {
		if githooks.Executable(chained.Chained()) {
			healthy += fmt.Sprintf("; it then runs %s from %s", githooks.ManagerOf(chained.Chained()), filepath.Base(chained.Folder))
		}
	}
	return v.inspect(report.CheckGitHook, file, healthy)
}

// routes checks that git, run in one checkout, would start ccx for each hook.
func (v *verifier) routes(record Repository, root string) (checks []report.Check) {
	hooks := v.enabledHooks(record)
	if len(hooks) == 0 {
		return nil
	}
	r := report.Row(report.Wired, report.CheckHooksPath, root)
	unknown := func(err error) []report.Check {
		return []report.Check{r.Is(report.Undetermined, "cannot tell which hooks git would run: "+err.Error(), "get git to work there")}
	}
	lookup, err := githooks.Look(record.Clone, root, v.host.Env)
	if err != nil {
		return unknown(err)
	}
	looksElsewhere := record.HooksDir == "" || !disk.Same(lookup.Dir, disk.Resolve(record.HooksDir))
	if check, unready := v.unreadyCheckout(record, root, lookup); looksElsewhere && len(record.ConfigHooks) == 0 && unready {
		return []report.Check{check}
	}
	healthy := "git looks where ccx's hooks are"
	for _, hook := range hooks {
		var gap githooks.Gap
		switch {
		case slices.Contains(record.ConfigHooks, hook):
			r.ID, healthy = report.CheckConfigHook, "no config turns ccx's hooks off"
			if gap, err = v.configGap(record, hook, root); err != nil {
				return unknown(err)
			}
		case looksElsewhere:
			r.ID, healthy = report.CheckHooksPath, "the hooks in "+lookup.Dir+" start ccx"
			gap = v.folderGap(record, hook, root, lookup)
		}
		if gap.Cause != "" && !v.m.EnabledIn(record).CanDoWithout(hook) {
			check := v.gapRow(r, record, hook, gap)
			check.Line, check.Repository, check.Hook = gap.Line, record.Name(), string(hook)
			checks = append(checks, check)
		}
	}
	if len(checks) == 0 {
		return []report.Check{r.OK(healthy)}
	}
	return checks
}

func (v *verifier) gapRow(r report.Check, record Repository, hook git.Hook, gap githooks.Gap) report.Check {
	if gap.Unproven {
		return r.Advises(report.Undetermined, gap.Cause, gap.Advice)
	}
	return r.Advises(report.Off, v.unwired(record, hook)+gap.Cause, gap.Advice)
}

// configGap is what turns off, in one checkout, a hook that git starts from its config. A broken section has its own row.
func (v *verifier) configGap(record Repository, hook git.Hook, root string) (gap githooks.Gap, err error) {
	if v.section(record, hook).Fails() {
		return gap, nil
	}
	cause, command, err := v.configHook(hook).Silenced(root, v.host.Env)
	return githooks.NewGap(cause, text.Run("", command)), err
}

// folderGap is why a folder without ccx's shims does not start it. Where install can repair that, a person need not.
func (v *verifier) folderGap(record Repository, hook git.Hook, root string, lookup githooks.Lookup) githooks.Gap {
	gap := lookup.Gap(hook, root, v.home.Binary(), v.hookEnv())
	if gap.Cause == "" {
		return gap
	}
	// Install follows the primary: it puts shims in that folder if it may, and otherwise it can add lines there.
	site, err := githooks.Survey(record.Clone, v.host.Env, false)
	if installWouldMove := err == nil && site.Dir == lookup.Dir; !v.hasConfigHooks() && !installWouldMove {
		canAdd := gap.Line != "" && lookup.Dir == site.Lookup.Dir && githooks.Slot{Dir: lookup.Dir, Hook: hook}.CanAddLine(record.Name())
		if canAdd {
			gap.Advice = gap.Advice.Prefix("install with --add-lines, or ")
		}
		return gap
	}
	cause := cmp.Or(lookup.Cause, "git looks in "+lookup.Dir) + ", so git skips ccx's hook"
	if manager := githooks.ManagerOf(filepath.Join(lookup.Dir, string(hook))); manager != githooks.Script {
		cause += " and runs " + string(manager)
	}
	return githooks.NewGap(cause, v.repair)
}

// foldRoutes keeps one row for a setting that silences a hook in many checkouts.
func foldRoutes(checks []report.Check) []report.Check {
	return report.Fold(checks, func(c report.Check) bool {
		return (c.ID == report.CheckHooksPath || c.ID == report.CheckConfigHook) && c.Fails()
	})
}

// moveAway is the advice for something that is in a hook's place.
func (v *verifier) moveAway(path string) text.Message {
	if !v.host.Env.HasSh() {
		return text.Run("give it another name, then run: ", v.repair.Command)
	}
	return text.Run(v.repair.Before, fmt.Sprintf("mv -i %s %s && %s", text.Shell(path), text.Shell(path+".off"), v.repair.Command))
}
