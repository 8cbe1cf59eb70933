package rules

import (
	"cmp"
	"fmt"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/team"
	"ccx/internal/worktree"
)

// Banner tells a new session where it stands.
const Banner ID = "banner"

// banner tells a session where it stands. With what selfheal may say, it stays under twenty lines.
func banner(s Session) []Verdict {
	if s.Event.Moment != agent.Start {
		return s.tips()
	}
	r, governed := s.ownRepo()
	if !governed {
		return nil
	}
	ccx := text.Program(s.Home.Binary())
	said := Verdict{
		Decision: receipts.Noticed, Routine: true, Target: r.Name(),
		Why: s.whereabouts(r), Next: "To see who is changing what: " + ccx + " status",
	}
	if s.Guards.Repositories.IsPrimary(s.here()) {
		said.Next = "Before you change anything, go to a worktree of your own."
		s.way(r).toWorktree(&said)
	}
	company, peers := s.whoElse(r)
	said.Details = slices.Concat(company, []string{s.claims(r), s.way(r).finish()})
	said.Reason = text.Count(peers, "other session", "other sessions")
	if drift := s.Drift(s.here()); len(drift) > 0 {
		problems := text.Count(len(drift), "problem", "problems")
		said.ToUser = true
		said.Reason += ", and the wiring has drifted"
		said.Details = append(said.Details,
			fmt.Sprintf("WARNING: ccx's wiring has drifted, with %s. %s: %s", problems, drift[0].Subject, drift[0].Detail),
			"Tell the user to run, at a plain terminal: "+ccx+" verify")
	}
	return append([]Verdict{said}, s.tips()...)
}

func (s Session) whereabouts(r worktree.Repo) string {
	branch := cmp.Or(r.Branch(s.here()), "a detached HEAD")
	if dead := r.DeadFolder(disk.Resolve(s.Event.Cwd)); dead != "" {
		return fmt.Sprintf("you are in %s, which has no .git and so is part of the primary checkout, on %s. Other sessions share that.",
			dead, branch)
	}
	if s.Guards.Repositories.IsPrimary(s.here()) {
		return fmt.Sprintf("you are in %s, on %s. It is the primary checkout that other sessions share.", s.here().Root, branch)
	}
	return fmt.Sprintf("you are in %s, a worktree of %s, on %s.", cmp.Or(s.here().Root, s.here().GitDir), r.Name(), branch)
}

// whoElse has a line for each of the first few peers.
func (s Session) whoElse(r worktree.Repo) (lines []string, count int) {
	const mostNamed = 3
	roster := s.roster()
	peers := team.Peers(r.Clone, roster)
	for _, peer := range peers[:min(mostNamed, len(peers))] {
		lines = append(lines, fmt.Sprintf("Also here: %s, in %s.", peer.Session, text.Some(peer.In, 2)))
	}
	if len(peers) > mostNamed {
		lines[mostNamed-1] += fmt.Sprintf(" And %d more.", len(peers)-mostNamed)
	}
	if damaged := roster.Damaged(); len(damaged) > 0 {
		lines = append(lines, "The list of sessions is incomplete: there is "+damaged[0].String()+".")
	} else if len(peers) == 0 {
		lines = append(lines, "No other session is live in this repository.")
	}
	return lines, len(peers)
}

func (s Session) claims(r worktree.Repo) string {
	claims, faults := r.Claims().List()
	var held []string
	for _, claim := range claims {
		holder := claim.Worktree
		if claim.HeldBy(s.here().Root) {
			holder = "this checkout"
		}
		held = append(held, fmt.Sprintf("%.40q by %s", claim.Key, holder))
	}
	line := "Nothing is claimed."
	if len(held) > 0 {
		line = "Claimed: " + text.Some(held, 4) + "."
	}
	if len(faults) > 0 {
		line += fmt.Sprintf(" %s cannot be read (%v).", text.Count(len(faults), "claim", "claims"), faults[0])
	}
	return line
}

func bannerProbes() probes {
	return probes{probe.At(probe.Worktree, agent.Start).PassesIn(probe.Ungoverned).Telling(probe.Peer)}
}
