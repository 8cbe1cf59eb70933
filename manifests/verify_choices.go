package manifests

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// choices has a row for each rule that is off everywhere.
func (v *verifier) choices() {
	enabled := v.m.Enabled()
	for _, rule := range v.m.Rules.Where(func(r rules.Rule) bool { return !enabled.Has(r.ID) }) {
		r := report.Row(report.Wired, report.CheckRule, string(rule.ID))
		if choice, chosen := v.m.Choices[rule.ID]; chosen {
			v.add(r.Chosen("off by choice ("+choice.String()+")", v.enabling(rule.ID, "")))
		} else {
			v.add(r.Is(report.NotApplicable, "opt-in, and not enabled", ""))
		}
	}
}

// enabling is the command that turns a rule on.
func (v *verifier) enabling(id rules.ID, flags string) text.Message {
	command := v.repair
	command.Command += " --enable " + string(id) + flags
	return command
}

// modes has a row for each rule that a person or the policy treats differently in one repository.
func (v *verifier) modes(record Repository) (checks []report.Check) {
	pol, _ := policy.Load(record.Clone, v.host.Env) // a broken one has its own row
	setting := rules.Setting{Guards: v.m.guards()}  // and so has a pause
	for _, rule := range slices.Concat(rules.Table, rules.OfProject(record.ProjectHooks)) {
		r, in := report.Row(report.Wired, report.CheckMode, string(rule.ID)), " in "+record.Name()
		wanted, inPolicy := pol.Rules[rule.ID]
		choice, chosen := record.Off[rule.ID]
		switch standing := setting.StandingOf(rule, record.Clone, pol); {
		case chosen:
			undo := v.enabling(rule.ID, " --here --repo "+text.Shell(record.Name()))
			checks = append(checks, r.Chosen("off by choice"+in+" ("+choice.String()+")", undo))
		case standing.Source == rules.ByPolicy && (wanted == policy.Off || wanted == policy.Warn):
			detail := fmt.Sprintf("set to %s%s by its policy, so it refuses nothing there", wanted, in)
			checks = append(checks, r.Chosen(detail, text.Prose(fmt.Sprintf("remove %s from rules in %s", rule.ID, pol.Source))))
		case standing.Source == rules.ByPolicy:
			checks = append(checks, r.Remarks(fmt.Sprintf("set to %s%s by its policy", wanted, in)))
		case inPolicy && standing.Mode == policy.Off && wanted != policy.Off:
			detail := fmt.Sprintf("the policy sets it to %s%s, which has no effect while the rule is not enabled", wanted, in)
			checks = append(checks, r.Warns(detail, v.enabling(rule.ID, "")))
		}
	}
	return checks
}

// exceptions has a row for each pause, and for each call that may still go through once.
func (v *verifier) exceptions() {
	now := v.host.Now()
	for _, pause := range exceptions.Paused(v.home, now) {
		if pause.Repository.CommonDir == "" || slices.Contains(v.scanned.Repositories, pause.Repository.Name()) {
			reason := cmp.Or(pause.Reason, "no reason given")
			detail := fmt.Sprintf("the guards are paused until %s (%s: %s)", pause.Ends(now), pause.User, reason)
			v.add(report.Row(report.Wired, report.CheckPause, pause.Scope()).Chosen(detail, v.command("resume")))
		}
	}
	for _, a := range exceptions.Allowances(v.home, now) {
		left := a.Until.Sub(now).Round(time.Second)
		detail := fmt.Sprintf("one call of %s is allowed past %s, for another %s", a.Tool, text.List(a.Rules()), left)
		v.add(report.Row(report.Wired, report.CheckAllowance, a.Cwd).Is(report.NotApplicable, detail, ""))
	}
}
