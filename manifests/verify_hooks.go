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

// unwired finishes the row for a git hook that does not start ccx. It has one cause with those of the other hooks that say the same.
func (v *verifier) unwired(r report.Check, status report.Status, record Repository, hook git.Hook, gap githooks.Gap) report.Check {
	enabled := v.m.EnabledIn(record)
	r.Cause = &report.Cause{Key: record.CommonDir + gap.Cause + gap.Fix, Detail: gap.Cause}
	for _, id := range enabled.At(hook).IDs() {
		r.Cause.Lost = append(r.Cause.Lost, string(id))
	}
	if gap.Unproven {
		return r.Advises(report.Undetermined, gap.Cause, gap.Advice)
	}
	return r.Advises(status, report.Unwired(enabled.Lost(hook), gap.Cause), gap.Advice)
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
	r := report.Row(report.Installed, report.CheckConfigHook, path)
	fails := func(status report.Status, cause string) report.Check {
		check := v.unwired(r, status, record, hook, githooks.NewGap(fmt.Sprintf(cause, v.configHook(hook).Name()), v.repair))
		check.Cause.Key, check.Cause.Detail = path+cause, fmt.Sprintf(cause, "of each of these hooks")
		return check
	}
	switch present, intact := v.configHook(hook).In(string(config)); {
	case !present:
		return fails(report.Red, "the section %s is missing")
	case !intact:
		return fails(report.Red, "the section %s has been edited or disabled")
	case !v.hasConfigHooks():
		r.Layer = report.Wired
		return fails(report.Off, "this git is older than "+githooks.ConfigHooksSince+", and skips the section %s in silence")
	}
	return r.Remarks("has ccx's hooks; a git older than " + githooks.ConfigHooksSince + " would skip them")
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
		gap := githooks.NewGap("a folder or another ccx's shim has this place", v.moveAway(path))
		return v.unwired(r, report.Off, record, slot.Hook, gap)
	case i < 0:
		return v.unwired(r, report.Off, record, slot.Hook, githooks.NewGap("the hook is not installed", v.repair))
	case foreign, path != record.Hooks[i].Path && path != slot.Path() && !disk.Exists(path):
		r.Layer = report.Installed
		return v.unwired(r, report.Red, record, slot.Hook, githooks.NewGap(string(manager)+" has replaced ccx's hook", v.repair))
	}
	file, healthy := record.Hooks[i], "ccx's shim, as recorded"
	file.Path = path
	binaries := shims.Binaries(string(content))
	if slices.Contains(binaries, v.home.Binary()) && bytes.Equal(content, shims.SharedScript(slot.Hook, binaries)) {
		file.SHA256 = disk.Sum(content) // another machine's ccx may have joined or left since install
	}
	if path != slot.Path() {
		if gap := slot.StubGap(record.Name(), v.hookEnv()); gap.Cause != "" {
			return v.unwired(r, report.Off, record, slot.Hook, gap)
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
			check := v.unwired(r, report.Off, record, hook, gap)
			if gap.Line != "" || gap.Advice == v.repair { // all that is wrong is where git looks
				check.Cause.Key, check.Cause.Advice = record.CommonDir+lookup.Cause, v.folderAdvice(record, hook, lookup, gap)
			}
			check.Line, check.Repository, check.Hook = gap.Line, record.Name(), string(hook)
			checks = append(checks, check)
		}
	}
	if len(checks) == 0 {
		return []report.Check{r.OK(healthy)}
	}
	return checks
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
		if gap.Line != "" && v.canAddLine(record, hook, lookup) {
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

// canAddLine reports whether install --add-lines would put ccx's line in a hook. It follows the primary.
func (v *verifier) canAddLine(record Repository, hook git.Hook, lookup githooks.Lookup) bool {
	primary, err := githooks.Look(record.Clone, record.Name(), v.host.Env)
	return err == nil && lookup.Dir == primary.Dir && githooks.Slot{Dir: lookup.Dir, Hook: hook}.CanAddLine(record.Name())
}

// folderAdvice is the fix for all the hooks of such a folder at once.
func (v *verifier) folderAdvice(record Repository, hook git.Hook, lookup githooks.Lookup, gap githooks.Gap) text.Message {
	const otherwise = "use git " + githooks.ConfigHooksSince + " or later and install again, or "
	switch {
	case gap.Line == "" || gap.Advice.Command != gap.Line:
		return gap.Advice
	case v.canAddLine(record, hook, lookup):
		return v.installIn(record, "--add-lines").Prefix(otherwise + "let ccx add a line to each hook there: ")
	}
	return v.command("verify --verbose").Prefix(otherwise + "add the lines that this prints: ")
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
