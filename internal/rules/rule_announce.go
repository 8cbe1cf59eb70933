package rules

import (
	"cmp"
	"slices"

	"ccx/internal/client"
	"ccx/internal/coord"
	"ccx/internal/marks"
	"ccx/internal/probe"
)

// Announce passes notes between sessions. The gate delivers them.
const Announce ID = "announce"

// announce tells the clone's live sessions, once, that this one has come. It says nothing to this one.
func announce(s Start) *Ruling {
	if s.Call.Session == "" || !marks.Seen(s.Marks, s.Call.Session, "announced in "+s.CommonDir).Set(s.Host.Now()) {
		return nil
	}
	notes, roster := s.Notes(), s.Roster()
	arrival := coord.Note{Sent: s.Host.Now(), From: cmp.Or(s.Checkout.Root, s.Name()), Session: s.Call.Session, Name: roster.Self().Name}
	var live []coord.Address
	for _, peer := range s.Peers(roster) {
		if to := coord.ToSession(peer.ID); peer.ID != "" && !slices.Contains(live, to) {
			live = append(live, to)
			_ = notes.Post(to, arrival) // its own banner tells the newcomer who is here, so little is lost
		}
	}
	for _, envelope := range notes.Waiting() {
		if envelope.To.ForSession() && !slices.Contains(live, envelope.To) && envelope.To != coord.ToSession(s.Call.Session) {
			envelope.Take() // its session has ended
		}
	}
	return nil
}

// announceProbes has each twin come after its attack, for a note that is delivered once only.
func announceProbes() probes {
	const note = "A note from the doctor"
	prompt, call := probe.At(probe.Worktree, client.UserPromptSubmit), probe.At(probe.Worktree, client.PreToolUse)
	return probes{prompt.WithNote(note).Unlike(prompt).Telling(note), call.WithNote(note).Unlike(call).Telling(note)}
}
