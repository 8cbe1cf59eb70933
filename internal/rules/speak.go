package rules

import (
	"fmt"

	"ccx/internal/agent"
	"ccx/internal/policy"
	"ccx/internal/store/receipts"
)

// Hear returns what a rule has to say or do at the session's event, unless it is off in the session's repository.
// A rule that says which clone it speaks of has looked up its mode there.
func (s Session) Hear(rule Rule) []Verdict {
	verdicts := rule.Speak(s)
	if len(verdicts) == 0 || verdicts[0].commonDir != "" {
		return verdicts
	}
	r, _ := s.ownRepo()
	if s.StandingOf(rule, r.Clone, r.Policy).Mode == policy.Off {
		return nil
	}
	return verdicts
}

// PauseNotice tells a session that starts, and its user, that the guards of its repository are paused.
func (s Session) PauseNotice() (notice Verdict, paused bool) {
	if s.Event.Moment != agent.Start {
		return notice, false
	}
	clone, governed := s.Guards.Repositories.Governing(s.here())
	pause, paused := s.Pauses.Covering(clone)
	return Verdict{
		Decision: receipts.Noticed, Routine: true, ToUser: true, Target: clone.Name(), Reason: "the guards are paused",
		Why:  fmt.Sprintf("the user has paused the guards in %s until %s.", pause.Scope(), pause.Ends(s.Host.Now())),
		Next: "Until then, ccx protects only itself, so take care not to spoil another session's work.",
	}, paused && governed
}
