package manifests

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/settings"
)

// overrides checks the project settings that a session launched in a checkout would load.
func (v *verifier) overrides(root string) findings {
	launchDirs := []string{root}
	// A folder with settings of its own counts for the sessions that are launched there.
	tracked, _ := git.In(root, v.host.Env).Paths("ls-files", "-z", "--", "*/.claude/settings.json", "*/.claude/settings.local.json")
	for _, name := range tracked {
		launchDirs = append(launchDirs, filepath.Dir(filepath.Dir(filepath.Join(root, name))))
	}
	if here, _ := repo.Find(v.here); here.Root == root {
		launchDirs = append(launchDirs, v.here)
	}
	slices.Sort(launchDirs)
	var f findings
	for _, dir := range slices.Compact(launchDirs) {
		f.absorb(v.layers(client.ProjectSettings(dir), false))
	}
	if !slices.ContainsFunc(f.checks, func(c report.Check) bool { return c.Status != report.NotApplicable }) {
		f.checks = append(f.checks, report.Row(report.Wired, report.CheckOverride, root).OK("no project setting silences ccx"))
	}
	return f
}

// layers checks settings files that lie over the user's, the weakest first.
func (v *verifier) layers(paths []string, managed bool) findings {
	var f findings
	var disabledBy, shadowedBy string
	live := slices.Clone(v.m.Entries)
	for _, path := range paths {
		if !disk.Exists(path) {
			continue
		}
		f.settingsFiles = append(f.settingsFiles, path)
		doc, unusable := v.layer(path, managed)
		if doc == nil {
			f.checks = append(f.checks, unusable)
			continue
		}
		if off, set := doc.DisableAllHooks(); off {
			disabledBy = path
		} else if set {
			disabledBy = ""
		}
		if key, only := doc.ManagedHooksOnly(); only && managed {
			f.checks = append(f.checks, v.silenced(path, key))
		}
		f.checks = append(f.checks, v.gitEnvironment(path, doc)...)
		if len(settings.Shadows(v.m.Entries, doc.Entries())) > 0 {
			shadowedBy = path
		}
		live = append(live, doc.Entries()...)
	}
	if disabledBy != "" {
		f.checks = append(f.checks, v.silenced(disabledBy, "disableAllHooks"))
	}
	for _, drift := range settings.Shadows(v.m.Entries, live) {
		f.checks = append(f.checks, report.Row(report.Wired, report.CheckOverride, shadowedBy).Is(report.Red,
			"ccx's entry is shadowed: the client goes by this file's duplicate, which "+drift.Why, "remove ccx's entry from "+shadowedBy))
	}
	return f
}

// layer returns a file that the client would load, or else the row that says why not.
func (v *verifier) layer(path string, managed bool) (*settings.Doc, report.Check) {
	r := report.Row(report.Wired, report.CheckOverride, path)
	doc, _, err := settings.Load(path)
	if err == nil {
		flaw := doc.Flaw()
		// What the client does with a flawed managed file is not known, so its keys count.
		if flaw == nil || managed || !flaw.Certain(v.client) {
			return doc, report.Check{}
		}
		err = flaw
	}
	if managed || errors.Is(err, fs.ErrPermission) {
		return nil, r.Is(report.Undetermined, "it may silence ccx's hook, but cannot be read: "+err.Error(), "make the file readable JSON")
	}
	return nil, r.Is(report.NotApplicable, "the client ignores this file, which does not affect ccx: "+err.Error(), "")
}

// gitEnvironment checks whether a file's "env", which every command of a session gets, sends git elsewhere for its hooks.
func (v *verifier) gitEnvironment(path string, doc *settings.Doc) []report.Check {
	env := slices.DeleteFunc(doc.Env(), func(pair string) bool { return !strings.HasPrefix(pair, "GIT_CONFIG") })
	for _, record := range v.m.Repositories {
		if len(env) == 0 || !record.Present() {
			continue
		}
		inSession := *v
		inSession.host.Env = slices.Concat(v.host.Env, env)
		plain := v.routes(record, record.Name())
		for _, check := range inSession.routes(record, record.Name()) {
			if check.Fails() && !slices.Contains(plain, check) {
				check.Subject, check.Line = path, ""
				check.Fix = "remove the GIT_CONFIG variables from env in " + path
				check.Detail = "its env makes a session's git skip ccx's hooks: " + check.Detail
				return []report.Check{check}
			}
		}
	}
	return nil
}
