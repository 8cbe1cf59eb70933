package rules

import (
	"errors"
	"fmt"

	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/worktree"
)

// Selfheal puts back a primary that an agent has moved.
const Selfheal ID = "selfheal"

func selfheal(s Session) []Verdict {
	if !s.Event.Fresh {
		return nil
	}
	r, governed := s.ownRepo()
	cwd := disk.Resolve(s.Event.Cwd)
	if !governed || !r.IsAstray(cwd) {
		return nil
	}
	report := func(restored worktree.Restored, err error) *Verdict { return reportRepair(r, cwd, restored, err) }
	return []Verdict{{Decision: receipts.Allowed, Target: r.Name(), Steps: []Step{RestorePrimary{r, cwd, report}}}}
}

func reportRepair(r worktree.Repo, cwd string, restored worktree.Restored, err error) *Verdict {
	if errors.Is(err, worktree.ErrNothingToRepair) {
		return nil
	}
	found := fmt.Sprintf("an agent or the client had left %s, the primary checkout that sessions share, on %s.", r.Primary, restored.From)
	said := &Verdict{
		Decision: receipts.Repaired, ToUser: true, Reason: fmt.Sprintf("from %s to %s", restored.From, restored.To),
		Why: fmt.Sprintf("%s It is back on %s, and nothing is lost.", found, restored.To), Next: "Work in a worktree of your own.",
	}
	if restored.Kept != "" {
		said.Why += " The detached commits are kept as " + restored.Kept + "."
	}
	if err != nil {
		said.Decision, said.Reason = receipts.Noticed, "left on "+restored.From.String()
		said.Why = fmt.Sprintf("%s It belongs on %s, but ccx touched nothing, because %v.", found, restored.To, err)
		if worktree.IsPartlyChanged(err) {
			said.Why = fmt.Sprintf("%s It belongs on %s, but ccx failed to put it back: %v.", found, restored.To, err)
		}
		said.Next = "Tell the user. Once that is over, this puts it back: " + r.Command("", "restore").String()
		if next := hint.Of(err); next != "" {
			said.Details = []string{"To get there, " + next}
		}
	}
	if dead := r.DeadFolder(cwd); dead != "" {
		said.Details = append(said.Details, "This session's folder, "+dead+", has no .git, so it is part of the primary.")
	}
	if restored.Undo != "" {
		said.Details = append(said.Details, "The user can reverse this with: "+r.UndoCommand(restored.Undo))
	}
	return said
}

// selfhealProbes has the primary on the branch of a half-made worktree. Only a session that starts there may take that for an accident.
func selfhealProbes() probes {
	return probes{probe.Git(probe.Dead, "switch", "-C", "worktree-dead").ThenStart().PassesIn(probe.Primary)}
}
