package gate

import (
	"cmp"
	"fmt"

	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/manifests"
)

// banner tells a session where it stands. With what selfheal may say, it stays under twenty lines.
func banner(s start) *rules.Refusal {
	said := &rules.Refusal{Deed: rules.Reports, Next: "To see who is changing what: " + text.Shell(s.Home.Binary()) + " status"}
	branch := cmp.Or(s.repo.Branch(s.checkout), "a detached HEAD")
	switch dead := s.repo.DeadFolder(s.call.Cwd); {
	case dead != "":
		said.Why = fmt.Sprintf("you are in %s, which has no .git and so is part of the primary checkout, on %s. Other sessions share that.", dead, branch)
	case s.Guards.Repositories.IsPrimary(s.checkout):
		said.Why = fmt.Sprintf("you are in %s, on %s. It is the primary checkout that other sessions share.", s.checkout.Root, branch)
	default:
		said.Why = fmt.Sprintf("you are in %s, a worktree of %s, on %s.", cmp.Or(s.checkout.Root, s.checkout.GitDir), s.repo.Name(), branch)
	}
	if s.Guards.Repositories.IsPrimary(s.checkout) {
		if suggestion, ok := s.repo.Suggest(s.call.Session); ok {
			said.Next = "Before you change anything, get a worktree of your own:"
			said.Commands = []text.Command{s.repo.Command(s.call.Cwd, "new", suggestion.Name)}
		}
	}
	var peers int
	said.Details, peers = s.company()
	said.Details = append(said.Details, s.claims())
	said.Gist = text.Count(peers, "other session", "other sessions")
	if drift := manifests.Glance(s.host, s.Home, s.checkout); len(drift) > 0 {
		said.ToUser, said.Gist = true, said.Gist+", and the wiring has drifted"
		said.Details = append(said.Details,
			fmt.Sprintf("WARNING: ccx's wiring has drifted, with %s. %s: %s", text.Count(len(drift), "problem", "problems"), drift[0].Subject, drift[0].Detail),
			"Tell the user to run, at a plain terminal: "+text.Shell(s.Home.Binary())+" verify")
	}
	return said
}

// company has a line for each of the first few peers.
func (s start) company() (lines []string, count int) {
	const mostNamed = 3
	roster := s.roster()
	peers := s.repo.Peers(roster)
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

func (s start) claims() string {
	claims, faults := s.repo.Claims().List()
	var held []string
	for _, claim := range claims {
		holder := claim.Worktree
		if claim.HeldBy(s.checkout.Root) {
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
