package gate

import (
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
)

// listingLimit bounds the search for a refused call's other refusals, which only ccx allow needs.
const listingLimit = 2 * time.Second

// digest identifies a call by its session, its folder, its tool and its parameters.
func digest(e agent.Event) exceptions.Digest {
	return exceptions.DigestOf(e.Session, e.Cwd, string(e.Call.Tool), e.Call.Parameters())
}

// judgeWithAllowance judges a call and, if it is refused but a person has allowed it, judges it again without those rules.
// use reports whether this run has got the allowance.
func judgeWithAllowance(s rules.Session, use func(exceptions.Allowance) bool) judgement {
	result := judge(s)
	if !result.refused() || result.verdicts[0].Final() || s.IsProbe() {
		return result
	}
	allowance, found := exceptions.AllowanceFor(s.Home, digest(s.Event), s.Host.Now())
	if !found || !use(allowance) {
		return result
	}
	s.Allowed = allowance.Rules()
	result = judge(s)
	result.allowed = &allowance.Call
	return result
}

// recordRefusal saves a refused call for ccx allow, with every rule that objects to it, so that a person knows what they allow.
func recordRefusal(s rules.Session, result judgement) {
	first := result.verdicts[0]
	// An agent that tries the command itself must not displace the refusal that it wants the user to see.
	triesToAllow := slices.ContainsFunc(result.effects, func(e effects.Effect) bool { return e.By == effects.Allow })
	if s.IsProbe() || triesToAllow {
		return
	}
	call := exceptions.Call{
		Digest: digest(s.Event), Tool: string(s.Event.Call.Tool), Cwd: s.Event.Cwd, Session: s.Event.Session,
		Objections: []exceptions.Objection{first.Objection()},
	}
	if !first.Final() {
		s.Effects = result.effects
		for _, v := range within(listingLimit, func() judgement { return judgement{verdicts: s.OtherRefusals(first)} }).verdicts {
			if v.Refuses() {
				call.Objections = append(call.Objections, v.Objection())
			}
		}
	}
	exceptions.Refusal{Call: call, Time: s.Host.Now(), Final: first.Final()}.Record(s.Home)
}

// giveClearance tells the git hooks what has been let through in a call that goes ahead, in place of the agent's last one.
func giveClearance(s rules.Session, result judgement) {
	clearance := exceptions.Clearance{Allowed: result.allowed}
	for _, verdict := range result.verdicts {
		clearance.Passes = append(clearance.Passes, verdict.Passes...)
	}
	clearance.Give(s.Logs, s.Event.Session, s.Event.Subagent, s.Host.Now())
}
