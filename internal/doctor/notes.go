package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hooklint"
	"ccx/internal/host"
	"ccx/internal/marks"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/settings"
	"ccx/internal/text"
	"ccx/shims"
)

// These rows come from reading alone, and never change the exit code.

func (e *exam) lastFired() (checks []report.Check) {
	if len(e.enabled) == 0 {
		return nil
	}
	if err := disk.Writable(e.home.Receipts()); err != nil {
		checks = append(checks, report.Row(report.Invoked, report.CheckFired, "the logs").
			Warns("hooks leave no record: "+err.Error(), "make "+filepath.Dir(e.home.Receipts())+" a folder that you can write in"))
	}
	now := e.host.Now()
	for _, hook := range shims.Hooks() {
		r := report.Row(report.Invoked, report.CheckFired, hook)
		detail := "has not fired since it was installed"
		if last := marks.Fired(e.home, hook).Time(); !last.IsZero() {
			r.Time = last.UTC()
			detail = fmt.Sprintf("last fired %s, at %s", text.Ago(now.Sub(last)), last.In(now.Location()).Format(time.DateTime))
		}
		checks = append(checks, r.Is(report.NotApplicable, detail, ""))
	}
	return checks
}

func (e *exam) hatches() (checks []report.Check) {
	look := func(env host.Env, where, fix string) {
		for _, rule := range rules.Table {
			if value, set := env.Lookup(rule.Hatch()); set && rule.Hatch() != "" {
				detail := fmt.Sprintf("it is set in %s, which lets a person past [%s]; the probes ran without it", where, rule.ID)
				if value != "1" {
					detail = fmt.Sprintf("it is set to %.40q in %s, though only 1 lets a person past [%s]", value, where, rule.ID)
				}
				r := report.Row(report.Effective, report.CheckHatch, rule.Hatch())
				checks = append(checks, r.Warns(detail, fmt.Sprintf(fix, rule.Hatch())))
			}
		}
	}
	look(e.host.Env, "this environment", "unset %s")
	for _, path := range e.settingsFiles() {
		if doc, _, err := settings.Load(path); err == nil {
			look(doc.Env(), path, "remove %s from env there")
		}
	}
	return checks
}

// settingsFiles lists the user's settings, and then the projects' and the administrator's.
func (e *exam) settingsFiles() []string {
	paths := e.userSettings()
	for _, path := range e.verified.Scanned.SettingsFiles {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// otherHooks warns of the PreToolUse hooks, other than ccx's, that can never block.
func (e *exam) otherHooks() (checks []report.Check) {
	said := map[string]bool{}
	for _, path := range e.settingsFiles() {
		project := e.projectOf(path)
		for _, check := range e.lint(path, project) {
			// A tracked settings file is the same in every worktree.
			gist := strings.ReplaceAll(check.Detail, project, "")
			if project == "" || !said[gist] {
				said[gist] = true
				checks = append(checks, check)
			}
		}
	}
	return report.Fold(checks, func(report.Check) bool { return true })
}

// projectOf returns the folder whose sessions load a settings file, or "" for the user's and the administrator's.
func (e *exam) projectOf(path string) string {
	project := filepath.Dir(filepath.Dir(path))
	if !slices.Contains(client.ProjectSettings(project), path) || slices.Contains(e.userSettings(), path) {
		return ""
	}
	return project
}

// lint is otherHooks for one settings file.
func (e *exam) lint(path, project string) (checks []report.Check) {
	doc, _, err := settings.Load(path)
	if err != nil {
		return nil // verify has said so
	}
	r := report.Row(report.Wired, report.CheckOtherHook, path)
	site := hooklint.Site{Env: slices.Concat(e.host.Env, doc.Env()), Project: project}
	isOurs := shims.Owns(e.home.Binary())
	for _, entry := range doc.Entries() {
		if entry.Event != client.PreToolUse || isOurs(entry) {
			continue
		}
		for _, fault := range site.Faults(entry) {
			detail := fmt.Sprintf("the hook %s cannot block as meant: %s", hooklint.Name(entry), fault.Cause)
			checks = append(checks, r.Warns(detail, fault.Fix))
		}
	}
	return checks
}

// policies warns of a real repository in which a rule that works has nothing to act on.
func (e *exam) policies() []report.Check {
	return slices.Concat(parallel.Map(e.clones, e.policy)...)
}

func (e *exam) policy(clone repo.Clone) (checks []report.Check) {
	const branchAndTarget = "--format=%(refname:lstrip=3) %(symref:lstrip=3)"
	policy, err := config.Load(clone, e.host.Env)
	refs, refsErr := git.In(clone.Name(), e.host.Env).Output("for-each-ref", branchAndTarget, "refs/remotes")
	if err != nil || refsErr != nil {
		return nil // verify has said so
	}
	r := report.Row(report.Effective, report.CheckPolicy, clone.Name())
	if e.enabled.Has(rules.PrimaryWrite) && policy.AllowsWrite("any-file") {
		checks = append(checks, r.Warns("allowPrimaryWrites lets agents write any file in this primary", "narrow it in "+policy.Source))
	}
	var defaults []string
	for line := range strings.Lines(refs) {
		if fields := strings.Fields(line); len(fields) == 2 {
			defaults = append(defaults, fields[1])
		}
	}
	protected := func(branch string) bool { return policy.Protects("refs/heads/"+branch, defaults) }
	if e.enabled.Has(rules.Push) && refs != "" && !slices.ContainsFunc(strings.Fields(refs), protected) {
		checks = append(checks, r.Warns("no branch of its remotes is protected, so every push passes",
			"name one in protectedRefs in "+config.FileName+", or run git remote set-head origin --auto"))
	}
	return checks
}
