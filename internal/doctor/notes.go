package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/shims"
)

// These rows come from reading alone, and never change the exit code.

func (d *doctor) lastFired() (checks []report.Check) {
	if len(d.enabled) == 0 {
		return nil
	}
	if err := disk.Writable(d.home.Receipts()); err != nil {
		checks = append(checks, report.Row(report.Invoked, report.CheckFired, "the logs").
			Warns("hooks leave no record: "+err.Error(),
				text.Prose("make "+filepath.Dir(d.home.Receipts())+" a folder that you can write in")))
	}
	now := d.host.Now()
	hooks := shims.Hooks()
	for _, clone := range d.clones {
		for _, hook := range rules.OfProject(d.setting.ProjectHooks(clone)).GitHooks() {
			if !slices.Contains(hooks, string(hook)) {
				hooks = append(hooks, string(hook))
			}
		}
	}
	for _, t := range d.targets[1:] {
		hooks = append(hooks, clients.Label(t.client, t.hookAt(agent.BeforeCall)))
	}
	for _, hook := range hooks {
		r := report.Row(report.Invoked, report.CheckFired, hook)
		detail := "has not fired since it was installed"
		if last := marks.Fired(d.home, hook).Time(); !last.IsZero() {
			r.Time = last.UTC()
			detail = fmt.Sprintf("last fired %s, at %s", text.Ago(now.Sub(last)), last.In(now.Location()).Format(time.DateTime))
		}
		checks = append(checks, r.Is(report.NotApplicable, detail, ""))
	}
	return checks
}

func (d *doctor) escapeVariables() (checks []report.Check) {
	look := func(env host.Env, where string, fix func(name string) text.Message) {
		for _, rule := range rules.Table {
			if value, set := env.Lookup(rule.Hatch()); set && rule.Hatch() != "" {
				detail := fmt.Sprintf("it is set in %s, which lets a person past [%s]; the probes ran without it", where, rule.ID)
				if value != "1" {
					detail = fmt.Sprintf("it is set to %.40q in %s, though only 1 lets a person past [%s]", value, where, rule.ID)
				}
				r := report.Row(report.Effective, report.CheckHatch, rule.Hatch())
				checks = append(checks, r.Warns(detail, fix(rule.Hatch())))
			}
		}
	}
	look(d.host.Env, "this environment", func(name string) text.Message { return d.host.Env.Unset(name) })
	for _, path := range slices.Concat(d.userSettings(), d.otherSettings()) {
		remove := func(name string) text.Message { return text.Prose("remove " + name + " from env there") }
		look(d.verifier().Env(path), path, remove)
	}
	return checks
}

// policies warns of a real repository in which a rule that works has nothing to act on.
func (d *doctor) policies() []report.Check {
	return slices.Concat(parallel.Map(d.clones, d.policy)...)
}

func (d *doctor) policy(clone repo.Clone) (checks []report.Check) {
	const branchAndTarget = "--format=%(refname:lstrip=3) %(symref:lstrip=3)"
	pol, err := policy.Load(clone, d.host.Env)
	refs, refsErr := git.In(clone.Name(), d.host.Env).Output("for-each-ref", branchAndTarget, "refs/remotes")
	if err != nil || refsErr != nil {
		return nil // verify has said so
	}
	r := report.Row(report.Effective, report.CheckPolicy, clone.Name())
	if d.enabled.Has(rules.PrimaryWrite) && pol.AllowsWrite("any-file") {
		checks = append(checks, r.Warns("allowPrimaryWrites lets agents write any file in this primary",
			text.Prose("narrow it in "+pol.Source)))
	}
	var defaults []string
	for line := range strings.Lines(refs) {
		if fields := strings.Fields(line); len(fields) == 2 {
			defaults = append(defaults, fields[1])
		}
	}
	protected := func(branch string) bool { return pol.Protects("refs/heads/"+branch, defaults) }
	if d.enabled.Has(rules.Push) && refs != "" && !slices.ContainsFunc(strings.Fields(refs), protected) {
		checks = append(checks, r.Warns("no branch of its remotes is protected, so every push passes",
			text.Run("name one in protectedRefs in "+policy.FileName+", or run ", "git remote set-head origin --auto")))
	}
	return checks
}
