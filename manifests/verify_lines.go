package manifests

import (
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// unreadyCheckout is the one row for a checkout whose hooks are tracked files, and that needs no line of its own added:
// it lacks the primary's version of those files, or husky has not been run in it.
func (v *verifier) unreadyCheckout(record Repository, root string, lookup githooks.Lookup) (check report.Check, unready bool) {
	folder, inside := disk.Within(root, lookup.Dir)
	if !inside || v.hasConfigHooks() {
		return check, false
	}
	hooks := slices.DeleteFunc(v.enabledHooks(record), v.m.EnabledIn(record).CanDoWithout)
	var behind, needsHusky bool
	var scripts string
	var dead []git.Hook
	for _, hook := range hooks {
		own := githooks.Slot{Dir: lookup.Dir, Hook: hook}
		primary := githooks.Slot{Dir: filepath.Join(record.Name(), folder), Hook: hook}
		lacksLine := false
		switch {
		case own.StartsWithLine(v.home.Binary(), v.host.Env) || own.CallsCcx(root, v.host.Env):
		case primary.StartsWithLine(v.home.Binary(), v.host.Env):
			lacksLine = true
		default:
			return check, false
		}
		lacksStub := own.IsHusky() && !githooks.Executable(own.Path())
		if lacksLine || lacksStub {
			behind, needsHusky, dead = behind || lacksLine, needsHusky || lacksStub, append(dead, hook)
		}
		scripts, _ = disk.Within(root, filepath.Dir(own.Script()))
	}
	cause := "its copy of " + scripts + " lacks the lines that start ccx"
	fix := text.Prose("commit " + scripts + " in the primary, and merge that commit here")
	switch {
	case behind && needsHusky:
		fix = text.Run(fix.String()+"; then run ", "npx husky").Suffix(" here")
	case needsHusky:
		cause, fix = "husky has not been set up there, so git runs no hook", text.Run("run ", "npx husky").Suffix(" there")
		fix = fix.Suffix(", or install the project's packages, which usually does that")
	}
	detail := report.Unwired(text.List(v.m.EnabledIn(record).At(dead...).IDs()), cause)
	return report.Row(report.Wired, report.CheckHooksPath, root).Advises(report.Off, detail, fix), behind || needsHusky
}
