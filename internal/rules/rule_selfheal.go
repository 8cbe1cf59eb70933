package rules

import (
	"errors"
	"fmt"

	"ccx/internal/client"
	"ccx/internal/hint"
	"ccx/internal/probe"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// Selfheal puts back a primary that an agent has moved.
const Selfheal ID = "selfheal"

func selfheal(s Start) *Ruling {
	if s.Call.Source != client.Startup {
		return nil
	}
	restored, err := s.Heal(s.Call.Cwd)
	if errors.Is(err, worktree.ErrAtHome) {
		return nil
	}
	found := fmt.Sprintf("an agent or the client had left %s, the primary checkout that sessions share, on %s.", s.Primary, restored.From)
	said := &Ruling{
		Deed: Repaired, ToUser: true, Gist: fmt.Sprintf("from %s to %s", restored.From, restored.To),
		Why: fmt.Sprintf("%s It is back on %s, and nothing is lost.", found, restored.To), Next: "Work in a worktree of your own.",
	}
	if restored.Kept != "" {
		said.Why += " The detached commits are kept as " + restored.Kept + "."
	}
	if err != nil {
		said.Deed, said.Gist = Noticed, "left on "+restored.From.String()
		said.Why = fmt.Sprintf("%s It belongs on %s, but ccx touched nothing, because %v.", found, restored.To, err)
		said.Next = "Tell the user. Once that is over, this puts it back: " + s.Command("", "restore").In(text.Sh)
		if next := hint.Of(err); next != "" {
			said.Details = []string{"To get there, " + next}
		}
	}
	if dead := s.DeadFolder(s.Call.Cwd); dead != "" {
		said.Details = append(said.Details, "This session's folder, "+dead+", has no .git, so it is part of the primary.")
	}
	return said
}

// selfhealProbes has the primary on the branch of a half-made worktree. Only a session that starts there may take that for an accident.
func selfhealProbes() probes {
	return probes{probe.Git(probe.Dead, "switch", "-C", "worktree-dead").ThenStart().PassesIn(probe.Primary)}
}
