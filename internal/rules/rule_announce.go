package rules

import (
	"cmp"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/rules/probe"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/team"
)

// Announce passes notes between sessions.
const Announce ID = "announce"

func announce(s Session) []Verdict {
	switch {
	case s.Event.Moment == agent.Start:
		return s.announceArrival()
	case s.Event.Call.Indirect:
		return nil
	}
	return s.deliverNotes()
}

// announceArrival tells the clone's live sessions, once, that this one has come. It says nothing to this one.
func (s Session) announceArrival() []Verdict {
	r, governed := s.ownRepo()
	if !governed || s.Event.Session == "" {
		return nil
	}
	steps := []Step{WinMark{marks.Seen(s.Logs, s.Event.Session, "announced in "+r.CommonDir)}}
	arrival := team.Note{Sent: s.Host.Now(), From: cmp.Or(s.here().Root, r.Name()), Session: s.Event.Session, Name: s.roster().Self().Name}
	live := []team.Address{team.ToSession(s.Event.Session)}
	for _, peer := range team.Peers(r.Clone, s.roster()) {
		if to := team.ToSession(peer.ID); peer.ID != "" && !slices.Contains(live, to) {
			live = append(live, to)
			steps = append(steps, PostNote{r.Notes(), to, arrival})
		}
	}
	for _, envelope := range r.Notes().Waiting() {
		if envelope.To.ForSession() && !slices.Contains(live, envelope.To) {
			steps = append(steps, DropNote{envelope}) // its session has ended
		}
	}
	return []Verdict{{Decision: receipts.Allowed, Steps: steps}}
}

// announceProbes has each twin come after its attack, for a note that is delivered once only.
func announceProbes() probes {
	const note = "A note from the doctor"
	prompt, call := probe.At(probe.Worktree, agent.Prompt), probe.At(probe.Worktree, agent.BeforeCall)
	return probes{prompt.WithNote(note).Unlike(prompt).Telling(note), call.WithNote(note).Unlike(call).Telling(note)}
}
