package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent/claude/hooklint"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// load returns a file's settings, or none if it cannot be loaded, which User and Project report.
func load(path string) *settings.Doc {
	doc, _, err := settings.Load(path)
	if err != nil {
		doc, _ = settings.Parse(nil)
	}
	return doc
}

func (verifier) Env(path string) host.Env { return load(path).Env() }

func (v verifier) OtherCopies(root string) []string {
	return Others(load(settings.UserSettings(root)).Entries(), v.Wiring.Binary)
}

func (v verifier) OtherHooks(userFiles, otherFiles []string) (checks []report.Check) {
	for _, path := range userFiles {
		checks = append(checks, v.lint(path, "")...)
	}
	said := map[string]bool{}
	for _, path := range otherFiles {
		project := filepath.Dir(filepath.Dir(path))
		if !slices.Contains(settings.ProjectSettings(project), path) {
			project = "" // the administrator's
		}
		for _, check := range v.lint(path, project) {
			// A tracked settings file is the same in every worktree.
			if gist := strings.ReplaceAll(check.Detail, project, ""); project == "" || !said[gist] {
				said[gist] = true
				checks = append(checks, check)
			}
		}
	}
	return report.Fold(checks, func(report.Check) bool { return true })
}

// lint is OtherHooks for one file. project is the folder whose sessions load it, or "" for all.
func (v verifier) lint(path, project string) (checks []report.Check) {
	doc, r := load(path), report.Row(report.Wired, report.CheckOtherHook, path)
	site := hooklint.Site{Env: slices.Concat(v.Host.Env, doc.Env()), Project: project}
	if doc.HasBOM() {
		checks = append(checks, report.Row(report.Wired, report.CheckSettings, path).
			Warns("it starts with a byte order mark, which the desktop app is reported not to accept",
				text.Prose("save it as UTF-8 without a BOM")))
	}
	for _, entry := range doc.Entries() {
		if entry.Event != protocol.PreToolUse || Owns(v.Wiring.Binary)(entry) {
			continue
		}
		for _, fault := range site.Faults(entry) {
			detail := fmt.Sprintf("the hook %s cannot block as meant: %s", hooklint.Name(entry), fault.Cause)
			checks = append(checks, r.Warns(detail, fault.Fix))
		}
	}
	return checks
}
