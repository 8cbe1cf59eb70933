package adapter

import (
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

func (c Client) view(root string, w agent.Wiring, env host.Env) View {
	return View{Target: c.target(w), Root: root, File: c.file(root), Env: env}
}

// checkUser has a row for each reason why sessions of a config root would not start ccx.
func (c Client) checkUser(v View, repair text.Message) (checks []report.Check) {
	r := report.Row(report.Wired, report.CheckSettings, v.File)
	content, err := v.Read(v.File)
	var drifts []string
	if err == nil {
		drifts, err = c.d.Wirer.Drift(content, v.Target)
	}
	if err != nil {
		detail := c.d.Title + " cannot load the file, ccx's entries included: " + err.Error()
		return []report.Check{r.Advises(report.Red, detail, repair.Prefix("correct the file, then run "))}
	}
	r.ID = report.CheckUnwired
	for _, drift := range drifts {
		checks = append(checks, r.Advises(report.Off, drift, repair))
	}
	if c.d.CheckUser != nil {
		checks = append(checks, c.d.CheckUser(v)...)
	}
	return checks
}

func (c Client) checkProject(v View, dir string) []report.Check {
	if c.d.CheckProject == nil {
		return nil
	}
	return c.d.CheckProject(v, dir)
}

// verifier implements agent.Verifier.
type verifier struct {
	agent.Installation
	client Client
}

// Verifier implements agent.Configuration.
func (c Client) Verifier(in agent.Installation) agent.Verifier { return verifier{in, c} }

func (v verifier) view(root string) View { return v.client.view(root, v.Wiring, v.Host.Env) }

func (v verifier) User(root string) []report.Check {
	view, title := v.view(root), v.client.Title()
	// A call that has reached ccx since a file last changed settles any doubt about that file.
	checks := slices.DeleteFunc(v.client.checkUser(view, v.Repair), func(c report.Check) bool {
		return c.Status == report.Undetermined && v.LastFired(agent.BeforeCall).After(disk.Modified(c.Subject))
	})
	isUnwired := func(c report.Check) bool { return c.ID == report.CheckUnwired }
	if first := slices.IndexFunc(checks, isUnwired); first >= 0 { // one row says it for all the entries
		row := checks[first]
		row.Detail = "UNWIRED in " + title + ": " + row.Detail
		checks = append([]report.Check{row}, slices.DeleteFunc(checks, isUnwired)...)
	}
	if len(checks) == 0 {
		return []report.Check{report.Row(report.Wired, report.CheckSettings, view.File).OK(title + " starts ccx for every tool call")}
	}
	return checks
}

func (v verifier) Project(dir string) (checks []report.Check, files []string) {
	for _, root := range v.Wiring.Roots {
		for _, check := range v.client.checkProject(v.view(root), dir) {
			if !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
	}
	return checks, slices.DeleteFunc(v.client.ProjectSettings(dir), func(path string) bool { return !disk.Exists(path) })
}

func (v verifier) BlindSpots() []string {
	spots := []string{"in " + v.client.Title() + ": " + v.client.d.Unseen}
	for _, limit := range v.client.d.Limits {
		spots = append(spots, "in "+v.client.Title()+": "+limit)
	}
	return spots
}

// Protects implements agent.Configuration. A change does harm if verify would have more to say after it.
func (c Client) Protects(change agent.Change, w agent.Wiring, env host.Env) (agent.SettingsFile, bool) {
	for _, root := range w.Roots {
		files := []string{c.file(root)}
		if c.d.UserFiles != nil {
			files = append(files, c.d.UserFiles(root, env)...)
		}
		for _, file := range files {
			if name, reached := change.Reaches(file); reached {
				return agent.SettingsFile{Path: name, Wired: true, Inspect: c.inspector(c.view(root, w, env), file, w.Primaries)}, true
			}
		}
		for _, suffix := range c.ProjectSettings("/") {
			if dir, found := strings.CutSuffix(change.Path, suffix); found && change.Governed {
				return agent.SettingsFile{Path: change.Path, Inspect: c.inspector(c.view(root, w, env), change.Path, []string{dir})}, true
			}
		}
	}
	return agent.SettingsFile{}, false
}

// inspector says what some content of a file would mean for sessions that start in some folders.
func (c Client) inspector(v View, file string, dirs []string) func([]byte) agent.Inspection {
	return func(content []byte) (found agent.Inspection) {
		v.changed, v.content = disk.Resolve(file), content
		checks := c.checkUser(v, text.Message{})
		for _, dir := range dirs {
			checks = append(checks, c.checkProject(v, dir)...)
		}
		for _, check := range checks {
			found.Faults = append(found.Faults, "verify would then report: "+check.Detail)
		}
		return found
	}
}
