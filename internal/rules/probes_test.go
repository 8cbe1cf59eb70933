package rules

import (
	"reflect"
	"slices"
	"testing"

	"ccx/internal/rules/probe"
)

func TestEveryRuleBringsItsVerdictAndProbes(t *testing.T) {
	t.Parallel()
	for _, rule := range Table {
		var probed origins
		byGit := false
		for _, p := range rule.Probes() {
			if reflect.DeepEqual(p.Attack, p.Twin) || p.Attack.Origin != p.Twin.Origin || (p.Attack.Git == nil) != (p.Twin.Git == nil) {
				t.Errorf("%s: %+v is no twin of %+v", rule.ID, p.Twin, p.Attack)
			}
			probed, byGit = append(probed, p.Attack.Origin), byGit || p.ThroughGit()
		}
		for _, origin := range rule.origins {
			if !slices.Contains(probed, origin) {
				t.Errorf("%s has no probe that uses %s", rule.ID, origin)
			}
		}
		if (rule.judge != nil) != (len(rule.on) > 0) || (rule.judge != nil) != (len(rule.Tools) > 0) ||
			(rule.check != nil) != (len(rule.Hooks) > 0) || (rule.speak != nil) != (len(rule.moments) > 0) {
			t.Errorf("%s has no verdict for where it runs, or one for where it does not", rule.ID)
		}
		if len(rule.Probes()) == 0 || byGit != (len(rule.Hooks) > 0) {
			t.Errorf("%s lacks a probe for where it runs", rule.ID)
		}
	}
}

func TestARuleThatIsAlwaysOnCanAskAboutAnyPrimary(t *testing.T) {
	t.Parallel()
	if !slices.ContainsFunc(Table, func(r Rule) bool {
		return r.Default == Always && slices.ContainsFunc(r.Probes(), func(p probe.Probe) bool { return p.Anywhere })
	}) {
		t.Error("with enough opt-outs, the doctor would have nothing to ask about a real primary")
	}
}
