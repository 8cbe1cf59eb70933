package cli

import (
	"slices"
	"strings"

	"ccx/internal/agent/clients"
	"ccx/internal/rules"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

// summarise says what is now protected, what is not, and the one next step. ccx is a command that outlives this run.
func (a app) summarise(before manifests.Manifest, result *installResult, ccx string) {
	if a.Command() == "ccx" {
		ccx = "ccx"
	}
	m, problems := result.plan.Manifest, report.ByCause(result.Problems)
	if result.onlyLacksLines() {
		for _, review := range result.Approved {
			a.say("Your approval of the hooks of %s is on record.", review.Repository)
		}
		a.say("ccx %s now guards the tool calls of %s.", m.Version, text.List(clients.Titles(m.Clients())))
		a.sayUnwired(m, ccx)
		a.explainMissingLines(result.missing, m)
		return
	}
	a.say("")
	switch {
	case len(m.Repositories) == 0:
		a.say("ccx %s is installed, but guards no repository yet.", m.Version)
	case len(problems)+len(result.missing) > 0:
		a.say("ccx %s now guards %s, except as listed below.", m.Version, text.Some(result.Repositories, 3))
	default:
		a.say("ccx %s now guards %s.", m.Version, text.Some(result.Repositories, 3))
	}
	if before.Version != "" && before.Version != m.Version {
		a.say("It replaces ccx %s, in running sessions too.", before.Version)
	}
	if len(m.Repositories) > 0 {
		a.sayProtected(m)
	}
	a.sayChoices(m, result.softened)
	a.sayUnwired(m, ccx)
	if before.Version == "" {
		a.sayRun("You can remove all of this with: ", ccx+" uninstall")
	}
	if len(problems) > 0 {
		heading := "Not proven:"
		if slices.ContainsFunc(problems, report.Check.Fails) {
			heading = "NOT ENFORCED:"
		}
		a.print("\n" + heading + "\n" + report.Rows(problems, a.screen()))
	}
	a.say("")
	switch {
	case len(result.missing) > 0:
		a.explainMissingLines(result.missing, m)
	case slices.ContainsFunc(problems, report.Check.Fails):
		a.sayRun("Next, apply the fix above. Then check it with: ", ccx+" doctor")
	case len(m.Repositories) == 0:
		a.sayRun("Next, add one: ", ccx+" install --repo PATH")
	default:
		a.sayRun("Next, prove that it works: ", ccx+" doctor")
	}
}

// sayProtected puts the rules that are on in plain words.
func (a app) sayProtected(m manifests.Manifest) {
	enabled, agents := m.Enabled(), "Agents ("+text.List(clients.Titles(m.Clients()))+")"
	if acts := whileOn(enabled, []phrase{
		{rules.PrimaryWrite, "edit files"}, {rules.PrimaryCommit, "commit"},
		{rules.PrimaryHead, "switch branches"}, {rules.PrimaryDiscard, "discard work"},
	}); acts != "" {
		a.say("  - %s cannot %s in the main checkout. They are sent to a worktree instead.", agents, acts)
		agents = "They"
	}
	if acts := whileOn(enabled, []phrase{{rules.Collision, "overwrite"}, {rules.WorktreeRemove, "delete"}}); acts != "" {
		a.say("  - %s cannot %s another session's work.", agents, acts)
	}
	if enabled.Has(rules.Push) {
		once := a.Env.WithVariable(host.DirectPush+"=1", "git push")
		a.sayRun("  - Nobody can push straight to a protected branch, such as main. That includes you. To do it once: ", once)
	}
	for _, record := range m.Repositories {
		if names := record.ProjectHooks.Names(); len(names) > 0 {
			a.say("  - These hooks of %s are approved: %s.", record.Name(), text.Some(names, 10))
		}
	}
	if m.FailClosed {
		a.say("  - Fail-closed: if ccx cannot run, tool calls are blocked, in any repository.")
	}
}

// phrase is what a rule keeps an agent from doing.
type phrase struct {
	rule  rules.ID
	words string
}

// whileOn joins the phrases of the rules that are on with "or".
func whileOn(enabled rules.Set, phrases []phrase) string {
	var all []string
	for _, p := range phrases {
		if enabled.Has(p.rule) {
			all = append(all, p.words)
		}
	}
	if len(all) < 2 {
		return strings.Join(all, "")
	}
	return text.List(all[:len(all)-1]) + " or " + all[len(all)-1]
}

// sayChoices lists the rules that a person has turned off, and those that a policy has softened.
func (a app) sayChoices(m manifests.Manifest, softened []report.Check) {
	for _, id := range m.Rules.IDs() {
		if choice := m.Choices[id]; choice.Kind == manifests.Disable {
			a.say("Off by choice: %s (%s)", id, choice)
		}
	}
	for _, row := range report.ByCause(softened) {
		a.say("Not enforced: %s (%s)", row.Subject, row.Detail)
	}
}
