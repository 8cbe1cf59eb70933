package e2e

import (
	"ccx/githooks"
	"ccx/install"
	"ccx/manifests"
	"ccx/shims"
)

// This file uses every name that release 0.1.0 exported, fields and methods too, so the tests stop compiling if one goes.
// Never take a name out of it: leave an alias in the package instead.

func use(...any) {}

var _ = []any{
	githooks.ConfigFile, githooks.ConfigHooksSince, githooks.Executable, githooks.HasConfigHooks, githooks.Husky,
	githooks.IsHooked, githooks.Lefthook, githooks.Look, githooks.ManagerOf, githooks.MirrorAll, githooks.Script,
	githooks.Serve, githooks.Survey, githooks.Trace, githooks.UsesLFS,
	func(v githooks.Annex) { use(v.Slot, v.Folder, v.Chained, v.Unlinked, v.Mirror, v.Clear) },
	func(v githooks.ConfigHook) {
		use(v.Hook, v.Binary, v.Name, v.In, v.Other, v.Without, v.With, v.Silenced)
	},
	func(v githooks.Gap) { use(v.Cause, v.Fix, v.Line) },
	func(v githooks.Lookup) { use(v.Dir, v.Cause, v.Gap) },
	new(githooks.Manager),
	func(v githooks.Route) { use(v.Hook, v.ByLine, v.Lay) },
	func(v githooks.Site) { use(v.Dir, v.Lookup, v.Redirected, v.Everywhere) },
	func(v githooks.Slot) {
		use(v.Dir, v.Hook, v.Annexes, v.Script, v.CallsCcx, v.Path, v.Live, v.Places, v.Renamed)
	},
}

var _ = []any{
	install.Install, install.Uninstall,
	new(install.Op),
	func(v install.Plan) { use(v.Steps, v.Skipped, v.Warnings, v.Notes, v.Manifest) },
	func(v install.Removal) { use(v.Repo, v.Purge, v.DryRun) },
	func(v install.Request) { use(v.Wishes, v.DryRun, v.Then) },
	func(v install.Step) { use(v.Op, v.Path, v.What, v.Routine, v.IsPlainShim, v.Diff) },
}

var _ = []any{
	manifests.Disable, manifests.Downgrade, manifests.Enable, manifests.ErrNewer, manifests.Glance, manifests.Load,
	manifests.LoadJournal, manifests.Uninstall, manifests.Verify,
	func(v manifests.Before) { use(v.Absent, v.SHA256, v.Mode, v.Backup, v.Placeholders) },
	func(v manifests.Event) {
		use(
			v.Schema, v.Kind, v.Rule, v.Time, v.User, v.Reason, v.Version, v.From, v.Repository, v.CreatedDirs, v.Line, v.String,
		)
	},
	func(v manifests.File) { use(v.Path, v.SHA256, v.Mode, v.Drift) },
	func(v manifests.Journal) {
		use(
			v.Schema, v.Verb, v.Started, v.Wishes, v.Release, v.Previous, v.CreatedDirs, v.Folders, v.Bytes,
		)
	},
	new(manifests.Kind),
	func(v manifests.Manifest) {
		use(
			v.Schema, v.Version, v.FailClosed, v.Rules, v.Choices, v.Files, v.Entries, v.Repositories, v.Settings, v.CreatedDirs,
			v.Bytes, v.Whole, v.Enabled, v.Guards, v.Roots, v.Governing,
		)
	},
	func(v manifests.Mode) { use(v.MarshalText, v.UnmarshalText) },
	func(v manifests.Repository) { use(v.Clone, v.HooksDir, v.Hooks, v.ConfigHooks) },
	func(v manifests.Scope) { use(v.Repo, v.Strict, v.ManagedDir, v.Client) },
	func(v manifests.Settings) { use(v.Path, v.Roots, v.Before) },
	func(v manifests.Wishes) {
		use(v.Repos, v.ConfigDirs, v.Disable, v.Enable, v.Reason, v.FailClosed, v.AllowDowngrade)
	},
}

var _ = []any{
	shims.Altered, shims.Entries, shims.Events, shims.Foreign, shims.Gate, shims.Hooks, shims.IsSigned, shims.Occupant,
	shims.Others, shims.Owns, shims.Pristine, shims.Script, shims.Vacant,
	new(shims.Origin),
}
