package main

import (
	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/hint"
	"ccx/internal/report"
	"ccx/internal/rules"
)

// outcome is what install and uninstall report.
type outcome struct {
	Schema       int            `json:"schema"`
	Exit         int            `json:"exit"`
	DryRun       bool           `json:"dryRun"`
	Steps        []shownStep    `json:"steps"`
	Skipped      []skipped      `json:"skipped"`
	Warnings     []string       `json:"warnings"`
	Notes        []string       `json:"notes"`
	Repositories []string       `json:"repositories"`
	Rules        []rules.ID     `json:"rules"`
	Problems     []report.Check `json:"problems"`

	plan install.Plan
}

type shownStep struct {
	install.Step
	Diff string `json:"diff,omitempty"`
}

type skipped struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

func newOutcome(plan install.Plan, dryRun bool) *outcome {
	o := &outcome{
		Schema: 1, DryRun: dryRun, plan: plan, Rules: plan.Manifest.Enabled().IDs(),
		Warnings: report.OrEmpty(plan.Warnings), Notes: report.OrEmpty(plan.Notes),
		Steps: []shownStep{}, Skipped: []skipped{}, Repositories: []string{}, Problems: []report.Check{},
	}
	for _, step := range plan.Steps {
		shown := shownStep{Step: step}
		if dryRun {
			shown.Diff = step.Diff()
		}
		o.Steps = append(o.Steps, shown)
	}
	for _, err := range plan.Skipped {
		o.Exit, o.Skipped = exitFailed, append(o.Skipped, skipped{err.Error(), hint.Of(err)})
	}
	for _, record := range plan.Manifest.Repositories {
		o.Repositories = append(o.Repositories, record.Name())
	}
	return o
}

// addProblems takes over a report's bad rows. A repository that has vanished
// is worth a row, but is no failure of this install.
func (o *outcome) addProblems(r report.Report) {
	for _, check := range r.Checks {
		if check.Fails() || check.Status == report.Undetermined {
			o.Problems = append(o.Problems, check)
		}
		if check.Fails() && check.ID != report.CheckRepository {
			o.Exit = exitFailed
		}
	}
}

// show prints an outcome, and reports whether it did so as text, to which more may be added.
func (a app) show(c *cli.Context, o *outcome) (asText bool) {
	for _, warning := range o.Warnings {
		a.warn(warning)
	}
	for _, err := range o.plan.Skipped {
		a.complain(err)
	}
	if c.Bool("json") {
		printJSON(a, o)
		return false
	}
	for _, step := range o.Steps {
		if o.DryRun || !step.Routine() {
			a.say("%-6s %s (%s)", step.Op, step.Path, step.What)
			a.print(step.Diff)
		}
	}
	if len(o.Steps) == 0 {
		a.say("Nothing to change.")
	}
	for _, note := range o.Notes {
		a.say("%s", note)
	}
	if o.DryRun {
		a.say("This was a dry run: nothing was changed.")
	}
	return true
}
