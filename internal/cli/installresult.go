package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/install"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// installResult is what install and uninstall report.
type installResult struct {
	Schema       int              `json:"schema"`
	Exit         int              `json:"exit"`
	DryRun       bool             `json:"dryRun"`
	Steps        []shownStep      `json:"steps"`
	Skipped      []skippedStep    `json:"skipped"`
	Warnings     []string         `json:"warnings"`
	Notes        []string         `json:"notes"`
	Repositories []string         `json:"repositories"`
	Rules        []rules.ID       `json:"rules"`
	Problems     []report.Check   `json:"problems"`
	Approved     []install.Review `json:"approved,omitempty"`

	plan     install.Plan
	missing  []missingLines
	softened []report.Check // the rules that are off in one repository, or paused
}

type shownStep struct {
	install.Step
	Diff string `json:"diff,omitempty"`
}

type skippedStep struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

func newInstallResult(plan install.Plan, dryRun bool) *installResult {
	o := &installResult{
		Schema: 1, DryRun: dryRun, plan: plan, Rules: plan.Manifest.Enabled().IDs(),
		Warnings: jsonfile.OrEmpty(plan.Warnings), Notes: jsonfile.OrEmpty(plan.Notes),
		Steps: []shownStep{}, Skipped: []skippedStep{}, Repositories: []string{}, Problems: []report.Check{},
	}
	for _, step := range plan.Steps {
		shown := shownStep{Step: step}
		if dryRun {
			shown.Diff = step.Diff()
		}
		o.Steps = append(o.Steps, shown)
	}
	for _, err := range plan.Skipped {
		o.Exit = exitFailed
		o.Skipped = append(o.Skipped, skippedStep{err.Error(), hint.Of(err)})
	}
	for _, record := range plan.Manifest.Repositories {
		o.Repositories = append(o.Repositories, record.Name())
	}
	return o
}

// addProblems copies the rows that are not healthy from a report. A repository that has vanished
// is worth a row, but is no failure of this install. Nor is a step that only the user can take next.
func (o *installResult) addProblems(r report.Report) {
	for _, check := range r.Checks {
		if check.Fails() || check.Status == report.Undetermined {
			o.Problems = append(o.Problems, check)
		}
		if check.ByChoice && check.ID != report.CheckRule {
			o.softened = append(o.softened, check)
		}
		if check.Fails() && check.ID != report.CheckRepository && !check.AwaitsUser() {
			o.Exit = exitFailed
		}
	}
}

// show prints the result. It returns false if it printed JSON, to which nothing may be added.
func (a app) show(c *cli.Context, o *installResult) (asText bool) {
	if !c.Bool("json") {
		o.missing = o.foldMissingLines()
	}
	for _, warning := range o.plan.WarningMessages() {
		a.warnOf(warning)
	}
	for _, err := range o.plan.Skipped {
		// A row further down says the same.
		hasRow := errors.Is(err, install.ErrHookNotRun) &&
			slices.ContainsFunc(o.Problems, func(p report.Check) bool { return p.ID == report.CheckHooksPath })
		if c.Bool("json") || !hasRow {
			a.complain(err)
		}
	}
	if c.Bool("json") {
		printJSON(a, o)
		return false
	}
	switch {
	case o.onlyLacksLines():
	case len(o.Steps) == 0:
		a.say("Nothing to change.")
	case o.DryRun:
		a.printPlanned(o.Steps)
	default:
		a.printDone(slices.DeleteFunc(slices.Clone(o.plan.Steps), install.Step.Routine))
	}
	for _, note := range o.Notes {
		a.say("%s", note)
	}
	if o.DryRun {
		a.explainMissingLines(o.missing, o.plan.Manifest)
		a.say("This was a dry run: nothing was changed.")
	}
	return true
}

// printDone gives one line to all of ccx's own files, and one to the steps in a row that do the same in any other folder.
func (a app) printDone(steps []install.Step) {
	dir, _ := home.Find(a.Host) // the run has just used it
	isOwn := func(s install.Step) bool { return disk.Contains(string(dir), s.Path) }
	if own := slices.DeleteFunc(slices.Clone(steps), func(s install.Step) bool { return !isOwn(s) }); len(own) > 2 {
		a.say("%-6s %s%c (ccx's own files)", own[len(own)-1].Op, dir, filepath.Separator)
		steps = slices.DeleteFunc(steps, isOwn)
	}
	for len(steps) > 0 {
		first := steps[0]
		dir := filepath.Dir(first.Path)
		var names []string
		for len(steps) > 0 && steps[0].Op == first.Op && steps[0].What == first.What && filepath.Dir(steps[0].Path) == dir {
			names = append(names, filepath.Base(steps[0].Path))
			steps = steps[1:]
		}
		if len(names) == 1 {
			a.say("%-6s %s (%s)", first.Op, first.Path, first.What)
		} else {
			a.say("%-6s in %s%c (%s: %s)", first.Op, dir, filepath.Separator, first.What, text.List(names))
		}
	}
}

// printPlanned shows one shim's text and no more. They differ in the hook's name alone, and would bury the changes to the user's own files.
func (a app) printPlanned(steps []shownStep) {
	shown := false
	for _, step := range steps {
		if !step.IsPlainShim() || !shown {
			a.say("%-6s %s (%s)", step.Op, step.Path, step.What)
			a.print(step.Diff)
		} else {
			a.say("%-6s %s (%s, as above)", step.Op, step.Path, step.What)
		}
		shown = shown || step.IsPlainShim()
	}
}
