package claude

import (
	"errors"
	"io/fs"
	"slices"

	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/report"
)

func (v verifier) Project(dir string) ([]report.Check, []string) {
	return v.layers(settings.ProjectSettings(dir), false)
}

// layers checks settings files that lie over the user's, the weakest first.
func (v verifier) layers(paths []string, managed bool) (checks []report.Check, files []string) {
	var disabledBy, shadowedBy string
	live := slices.Clone(v.wanted)
	for _, path := range paths {
		if !disk.Exists(path) {
			continue
		}
		files = append(files, path)
		doc, unusable := v.layer(path, managed)
		if doc == nil {
			checks = append(checks, unusable)
			continue
		}
		if off, set := doc.DisableAllHooks(); off {
			disabledBy = path
		} else if set && (managed || doc.Flaw() == nil) { // a file that the client may ignore undoes nothing
			disabledBy = ""
		}
		if key, only := doc.ManagedHooksOnly(); only && managed {
			checks = append(checks, v.silenced(path, key))
		}
		checks = append(checks, v.CheckEnv(path, doc.Env())...)
		if len(settings.Shadows(v.wanted, doc.Entries())) > 0 {
			shadowedBy = path
		}
		live = append(live, doc.Entries()...)
	}
	if disabledBy != "" {
		checks = append(checks, v.silenced(disabledBy, "disableAllHooks"))
	}
	for _, drift := range settings.Shadows(v.wanted, live) {
		checks = append(checks, report.Row(report.Wired, report.CheckOverride, shadowedBy).Is(report.Red,
			"ccx's entry is shadowed: the client goes by this file's duplicate, which "+drift.Why, "remove ccx's entry from "+shadowedBy))
	}
	return checks, files
}

// layer returns a file that the client would load, or else the row that says why not.
func (v verifier) layer(path string, managed bool) (*settings.Doc, report.Check) {
	r := report.Row(report.Wired, report.CheckOverride, path)
	doc, _, err := settings.Load(path)
	if err == nil {
		flaw := doc.Flaw()
		// What the client does with a flawed managed file is not known, so its keys count.
		if flaw == nil || managed || !flaw.Counts(v.Program) {
			return doc, report.Check{}
		}
		err = flaw
	}
	if managed || errors.Is(err, fs.ErrPermission) {
		return nil, r.Is(report.Undetermined, "it may silence ccx's hook, but cannot be read: "+err.Error(), "make the file readable JSON")
	}
	return nil, r.Is(report.NotApplicable, "the client ignores this file, which does not affect ccx: "+err.Error(), "")
}
