package rules

import (
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
)

// Source is what has given a rule its mode in a repository.
type Source string

// The sources, the weakest first.
const (
	ByInstall   Source = "install" // the default, or a choice for every repository
	ByPolicy    Source = "policy"
	ByChoice    Source = "choice" // install --disable RULE --here
	ByPause     Source = "pause"
	ByAllowance Source = "allow" // for one call
)

// Standing is a rule's mode in a repository, and where that comes from.
type Standing struct {
	Mode   policy.Mode `json:"mode"`
	Source Source      `json:"setBy"`
}

// Cause says who has chosen the mode, to follow "because".
func (s Standing) Cause() string {
	switch s.Source {
	case ByPolicy:
		return fmt.Sprintf("%s sets the rule to %s", policy.FileName, s.Mode)
	case ByChoice:
		return "the user has turned the rule off in this repository"
	case ByPause:
		return "the user has paused the guards"
	case ByAllowance:
		return "the user has allowed it once"
	}
	return "of how ccx is installed"
}

// StandingOf returns a rule's mode in a clone. The zero clone stands for what lands in no governed repository.
// A policy can turn on a rule that is opt-in, but not one that a person has turned off.
func (s Setting) StandingOf(rule Rule, clone repo.Clone, pol policy.Policy) Standing {
	_, paused := s.Pauses.Covering(clone)
	mode, inPolicy := pol.Rules[rule.ID]
	switch enabled := s.isEnabled(rule); {
	case rule.Default == Always:
		return Standing{policy.Deny, ByInstall}
	case !enabled && (!inPolicy || !s.policyCanEnable(rule)):
		return Standing{policy.Off, ByInstall}
	case slices.Contains(s.Guards.OffIn[clone.CommonDir], rule.ID):
		return Standing{policy.Off, ByChoice}
	case paused && !rule.informs():
		return Standing{policy.Off, ByPause}
	case inPolicy && (rule.canRefuse() || mode == policy.Off):
		return Standing{mode, ByPolicy}
	}
	return Standing{policy.Deny, ByInstall}
}

// policyCanEnable reports whether a rule is opt-in, and the hooks of the enabled rules are all that it needs.
func (s Setting) policyCanEnable(rule Rule) bool {
	enabled := Enabled(s.Guards)
	wired := enabled.Wiring("", false).Origins
	return rule.Default == OptIn && rule.canRefuse() &&
		!slices.ContainsFunc(rule.own().origins, func(o agent.Origin) bool { return !slices.Contains(wired, o) }) &&
		!slices.ContainsFunc(rule.Hooks, func(h git.Hook) bool { return len(enabled.Needing(h)) == 0 })
}

// mayAct reports whether a rule is worth asking about an action in a clone. It reads no policy.
func (s Setting) mayAct(rule Rule, clone repo.Clone) bool {
	_, paused := s.Pauses.Covering(clone)
	return rule.Default == Always || !paused && (rule.Default == OptIn || s.isEnabled(rule))
}

func (s Setting) isEnabled(rule Rule) bool {
	return rule.ofProject || slices.Contains(s.Guards.Rules, rule.ID)
}

func (r Rule) canRefuse() bool { return r.ofProject || r.own().judge != nil || r.own().check != nil }

// informs reports whether a rule guards nothing, so that a pause leaves it on.
func (r Rule) informs() bool { return r.ID == Banner || r.ID == Announce }

// apply returns what becomes of a rule's verdict in this mode, if anything. canAsk says that a person is there to answer.
func (s Standing) apply(v *Verdict, canAsk bool) *Verdict {
	switch {
	case v == nil, s == Standing{policy.Off, ByInstall}:
		return nil
	case !v.Refuses() && s.Mode == policy.Off && v.Decision != receipts.Allowed:
		return nil
	case !v.Refuses(), s.Mode == policy.Deny:
		return v
	case s.Mode == policy.Ask && !canAsk:
		v.Reason = s.Cause() + ", and nobody can be asked here"
		v.Why += " (" + v.Reason + ".)"
		return v
	}
	v.Standing, v.Reason, v.Steps = s, s.Cause(), nil
	switch s.Mode {
	case policy.Ask:
		v.Decision = receipts.Asked
	case policy.Warn:
		v.Decision = receipts.Warned
	default:
		v.Decision, v.Silent = receipts.Escaped, s.Source != ByAllowance
	}
	return v
}

// allowedOnce is the standing of the rules that refused a call which a person has since allowed.
var allowedOnce = Standing{policy.Off, ByAllowance}

// IgnoredModes has a warning for each entry of a policy's "rules" that ccx ignores wherever it is installed.
func IgnoredModes(pol policy.Policy) (warnings []string) {
	for _, id := range pol.RuleIDs() {
		_, isHook := pol.Hooks[id]
		switch rule, known := Find(id); {
		case !known && isHook:
		case !known:
			warnings = append(warnings, "rules has the "+text.Unknown("rule", string(id), append(Table.IDs(), pol.HookNames()...)).Error())
		case rule.Default == Always && pol.Rules[id] != policy.Deny:
			warnings = append(warnings, fmt.Sprintf("rules sets %s to %s, but that rule cannot be changed", id, pol.Rules[id]))
		case !rule.canRefuse() && pol.Rules[id] != policy.Off:
			const useless = "rules sets %s to %s, but that rule refuses nothing, so only off changes it"
			warnings = append(warnings, fmt.Sprintf(useless, id, pol.Rules[id]))
		}
	}
	return warnings
}
