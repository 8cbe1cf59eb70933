package rules

import (
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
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

// MovedNotice tells a session, and its user, that its clone has ccx's hooks but is not governed, as after a move.
// It is said at each start, and once to a session that is already running.
func (s Session) MovedNotice() (notice Verdict, moved bool) {
	here := s.ownCheckout()
	if _, governed := s.Guards.Repositories.Governing(here); governed || here.Root == "" {
		return notice, false
	}
	isGone := func(clone repo.Clone) bool { return !disk.Exists(clone.CommonDir) }
	mayHaveMoved := s.Event.Moment == agent.Start || !s.Event.Call.Indirect && slices.ContainsFunc(s.Guards.Repositories, isGone)
	if !mayHaveMoved || !s.IsHooked(here) {
		return notice, false
	}
	var once Step = WinMark{marks.Moved(s.Logs, s.Event.Session, here.CommonDir)}
	if s.Event.Moment == agent.Start {
		once = SetMark{marks.Moved(s.Logs, s.Event.Session, here.CommonDir)}
	}
	return Verdict{
		Decision: receipts.Noticed, ToUser: true, Target: here.Root, Reason: "the clone is not governed", Steps: []Step{once},
		Why:  "the guards are OFF in " + here.Root + ". It has ccx's git hooks but is not governed, as if it had been moved or copied.",
		Next: "Tell the user to run, at a plain terminal: " + text.Command{s.Home.Binary(), "install", "--repo", here.Root}.String(),
	}, true
}
