package rules

import (
	"cmp"
	"fmt"
	"slices"

	"ccx/internal/client"
	"ccx/internal/probe"
	"ccx/internal/text"
)

// Banner tells a new session where it stands.
const Banner ID = "banner"

// banner tells a session where it stands. With what selfheal may say, it stays under twenty lines.
func banner(s Start) *Ruling {
	ccx := text.Shell(s.Home.Binary())
	said := &Ruling{Deed: Reports, Why: s.whereabouts(), Next: "To see who is changing what: " + ccx + " status"}
	if s.InPrimary {
		if suggestion, ok := s.Suggest(s.Call.Session); ok {
			said.Next = "Before you change anything, get a worktree of your own:"
			said.Commands = []text.Command{s.Command(s.Call.Cwd, "new", suggestion.Name)}
		}
	}
	company, peers := s.company()
	said.Details = slices.Concat(company, []string{s.claims()})
	said.Gist = text.Count(peers, "other session", "other sessions")
	if drift := s.Drift(); len(drift) > 0 {
		problems := text.Count(len(drift), "problem", "problems")
		said.ToUser = true
		said.Gist += ", and the wiring has drifted"
		said.Details = append(said.Details,
			fmt.Sprintf("WARNING: ccx's wiring has drifted, with %s. %s: %s", problems, drift[0].Subject, drift[0].Detail),
			"Tell the user to run, at a plain terminal: "+ccx+" verify")
	}
	return said
}

func (s Start) whereabouts() string {
	branch := cmp.Or(s.Branch(s.Checkout), "a detached HEAD")
	if dead := s.DeadFolder(s.Call.Cwd); dead != "" {
		return fmt.Sprintf("you are in %s, which has no .git and so is part of the primary checkout, on %s. Other sessions share that.",
			dead, branch)
	}
	if s.InPrimary {
		return fmt.Sprintf("you are in %s, on %s. It is the primary checkout that other sessions share.", s.Checkout.Root, branch)
	}
	return fmt.Sprintf("you are in %s, a worktree of %s, on %s.", cmp.Or(s.Checkout.Root, s.Checkout.GitDir), s.Name(), branch)
}

// company has a line for each of the first few peers.
func (s Start) company() (lines []string, count int) {
	const mostNamed = 3
	roster := s.Roster()
	peers := s.Peers(roster)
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

func (s Start) claims() string {
	claims, faults := s.Claims().List()
	var held []string
	for _, claim := range claims {
		holder := claim.Worktree
		if claim.HeldBy(s.Checkout.Root) {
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
	return probes{probe.At(probe.Worktree, client.SessionStart).PassesIn(probe.Ungoverned).Telling(probe.Peer)}
}
