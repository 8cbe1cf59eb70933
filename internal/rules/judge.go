package rules

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/receipts"
)

// judging is the state of judging one call.
type judging struct {
	Session
	cache
	started   time.Time
	unchecked []Verdict // at most one: the first reason why something could not be judged
	notices   []Verdict
	bent      []Verdict // objections that a mode or a person has let through
	// objected has the rules that have objected in each repository. One objection is enough there.
	objected map[ruleIn]bool
}

type ruleIn struct {
	rule      ID
	commonDir string
}

// Judge works out the effects of the session's call, and puts them before the rules. If the call is refused,
// that is the only verdict. Otherwise they say which rules are bent for it, what could not be checked, and what else to know.
func (s Session) Judge() ([]effects.Effect, []Verdict) {
	shared := func(c repo.Checkout) bool { return len(s.roster().In(c)) > 0 }
	setting := effects.Setting{Env: s.Host.Env, Clones: s.Guards.Repositories, ProjectHooks: s.Guards.ProjectHooks, Shared: shared}
	analysis := effects.Of(s.Event.Call, s.Event.Cwd, setting)
	s.Effects = analysis.Effects
	for _, e := range s.Effects {
		slog.Debug("effect", "kind", e.Kind, "by", e.By, "path", e.Shown(), "checkout", e.Checkout.Root)
	}
	j := &judging{Session: s, started: s.Host.Now(), objected: map[ruleIn]bool{}}
	for refusal := range j.refusals {
		return s.Effects, []Verdict{refusal}
	}
	if len(s.Guards.Repositories) > 0 {
		j.cannotCheck("", "", analysis.Unchecked)
	}
	return s.Effects, slices.Concat(j.bent, j.unchecked, j.notices)
}

// OtherRefusals lists what else would refuse the call, which Judge has found to have the session's Effects.
func (s Session) OtherRefusals(first Verdict) []Verdict {
	j := &judging{Session: s, started: s.Host.Now(), objected: map[ruleIn]bool{{first.Rule, first.commonDir}: true}}
	return slices.Collect(j.refusals)
}

// refusals puts the effects before the rules. The graver rules see all the effects first,
// so that following one refusal does not lead to a worse one. The slow rules come last, so that they cannot use up the others' time.
func (j *judging) refusals(yield func(Verdict) bool) {
	type tier struct {
		byDefault Default
		slow      bool
	}
	for _, t := range []tier{{Always, false}, {On, false}, {OptIn, false}, {On, true}} {
		set := Table.Where(func(r Rule) bool { return t == tier{r.Default, r.slow} })
		for i, e := range j.Effects {
			asked := set
			if e.Kind == effects.Match && t == (tier{On, false}) {
				asked = j.guardOf(e)
			}
			for _, rule := range asked {
				if refusal := j.refusal(rule, i); refusal != nil && !yield(*refusal) {
					return
				}
			}
		}
	}
}

// refusal puts one effect before one rule, and keeps any verdict that is no refusal.
func (j *judging) refusal(rule Rule, index int) *Verdict {
	effect, clones := j.Effects[index], j.Guards.Repositories
	if !slices.Contains(rule.on, effect.Kind) || !slices.Contains(rule.origins, effect.Origin) {
		return nil
	}
	a := Action{Effect: effect, judging: j, InPrimary: clones.IsPrimary(effect.Checkout), rule: rule, earlier: j.Effects[:index]}
	a.Clone, _ = clones.Governing(effect.Checkout)
	place := ruleIn{rule.ID, a.landsIn().CommonDir}
	if j.objected[place] || !j.mayAct(rule, a.landsIn()) {
		return nil
	}
	if effect.Path == "" && !effect.Global {
		if !rule.placedOnly && len(clones) > 0 {
			a.unsure(fmt.Errorf("where %s acts is only known when the command runs", effect.By))
		}
		return nil
	}
	verdict := rule.sign(rule.judge(a))
	if verdict == nil {
		return nil
	}
	verdict.Effect, verdict.Target = effect.By, effect.Shown()
	verdict.commonDir, j.objected[place] = place.commonDir, verdict.Refuses()
	switch verdict = a.standing().apply(verdict, j.Event.CanAsk); {
	case verdict == nil:
	case verdict.Refuses():
		return verdict
	case verdict.Standing != Standing{}:
		verdict.Passes = a.passes()
		j.bent = append(j.bent, *verdict)
	default:
		j.keep(*verdict)
	}
	return nil
}

// landsIn is the repository whose modes apply to the action. If its place is unknown, that is the session's own.
func (a Action) landsIn() (clone repo.Clone) {
	switch {
	case a.Global:
	case a.Path == "":
		clone, _ = a.Guards.Repositories.Governing(a.here())
	default:
		clone = a.Clone
	}
	return clone
}

// standing is the mode of the action's rule. It reads the policy, so it is asked only once the rule has something to say.
func (a Action) standing() Standing {
	rule := a.rule
	if rule.Default != Always && slices.Contains(a.Allowed, rule.ID) {
		return allowedOnce
	}
	var pol policy.Policy
	if a.Clone = a.landsIn(); a.governed() && rule.Default != Always {
		pol = a.policy()
	}
	return a.StandingOf(rule, a.Clone, pol)
}

// passes lists what the git hooks must let through if the action's rule does: each such commit, switch or push of the call.
func (a Action) passes() (passes []exceptions.Pass) {
	ends, hasTwin := map[ID]git.Hook{PrimaryCommit: git.PostCommit, PrimaryHead: git.PostCheckout, Push: git.PrePush}[a.rule.ID]
	for _, e := range a.Effects {
		isSamePlace := e.Checkout == a.Checkout || e.Kind == effects.Push && e.Checkout.CommonDir == a.Checkout.CommonDir
		if hasTwin && e.Kind == a.Kind && isSamePlace {
			passes = append(passes, exceptions.Pass{Ends: ends, GitDir: e.Checkout.GitDir})
		}
	}
	return passes
}

// keep takes the first few notices, one for each target.
func (j *judging) keep(notice Verdict) {
	const most = 3
	told := slices.ContainsFunc(j.notices, func(v Verdict) bool { return v.Target == notice.Target })
	if len(j.notices) < most && !told && notice.Decision != receipts.Allowed {
		j.notices = append(j.notices, notice)
	}
}

func (j *judging) cannotCheck(rule ID, target string, cause error) {
	if cause != nil && len(j.unchecked) == 0 {
		j.unchecked = []Verdict{Unchecked(rule, target, cause)}
	}
}
