package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent/sessions"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

func (a app) statusCommand() *cli.Command {
	return a.inRepo(anyPolicy, a.status, cli.Command{
		Name:        "status",
		Usage:       "show who is live, what each is changing, and what overlaps",
		Description: "Exits 2 if it may have missed a session.",
		UsageText:   "ccx status --json",
	})
}

func (a app) status(c *cli.Context, w openRepo) error {
	s := w.Status()
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			worktree.Status
		}{v1, s})
	} else {
		a.printStatus(s)
	}
	return a.incomplete(c, s.Gaps)
}

// printStatus keeps to one screen. The JSON has everything.
func (a app) printStatus(s worktree.Status) {
	switch p := s.Primary; {
	case p == nil:
		a.say("%s is bare, so it has no primary.", s.Repository)
	case p.MovedByAgent:
		lead := fmt.Sprintf("The primary, %s, is on %s, where an agent left it. It belongs on %s: ", s.Repository, p.At, p.Expected)
		a.sayRun(lead, a.Command()+" worktree restore")
	default:
		a.say("The primary, %s, is on %s, %s.", s.Repository, p.At, describeWork(s.Checkouts[0]))
	}
	var overlaps, claims []string
	for _, o := range s.Overlaps {
		if o.Shared {
			o.File += " (shared)"
		}
		overlaps = append(overlaps, o.File+": "+text.Some(o.In, 3))
	}
	for _, claim := range s.Claims {
		claims = append(claims, claim.Key+": "+claim.Holder())
	}
	summary := text.Count(len(s.Sessions), "session", "sessions") + " in " + text.Count(len(s.Checkouts), "checkout", "checkouts")
	active := a.activeCheckouts(s)
	if quiet := len(s.Checkouts) - len(active); quiet > 0 && len(active) > 0 {
		summary += fmt.Sprintf(" (%d not listed, with no session and no work)", quiet)
	}
	a.section(summary, active, 8)
	a.section(text.Count(len(s.Overlaps), "file overlaps", "files overlap"), overlaps, 4)
	a.section(text.Count(len(s.Claims), "claim", "claims"), claims, 4)
	if len(s.Corrupt) > 0 {
		a.section(text.Count(len(s.Corrupt), "record", "records")+" cannot be read", s.Corrupt, 2)
	}
}

// activeCheckouts has a line for each checkout with a session, and then for each with only work or notes.
func (a app) activeCheckouts(s worktree.Status) []string {
	var occupied, unoccupied []string
	for _, c := range s.Checkouts {
		who := a.whoIsIn(s, c)
		line := fmt.Sprintf("%s (%s): %s; %s", c.Path, cmp.Or(c.Branch, "detached"), cmp.Or(who, "nobody"), describeWork(c))
		if len(c.Files) > 0 {
			line += ": " + text.Some(c.Files, 3)
		}
		if c.Notes > 0 {
			line += "; " + text.Count(c.Notes, "note waits", "notes wait")
		}
		switch {
		case who != "":
			occupied = append(occupied, line)
		case len(c.Files) > 0 || c.Notes > 0 || c.Unreadable:
			unoccupied = append(unoccupied, line)
		}
	}
	return append(occupied, unoccupied...)
}

func describeWork(c worktree.Activity) string {
	state := "clean"
	if c.Unreadable {
		state = "missing or unreadable"
	} else if len(c.Files) > 0 {
		state = text.Count(len(c.Files), "file", "files") + " uncommitted"
	}
	if c.Operation != "" {
		return fmt.Sprintf("in a %s, %s", c.Operation, state)
	}
	return state
}

func (a app) whoIsIn(s worktree.Status, c worktree.Activity) string {
	var names []string
	for _, peer := range s.Sessions {
		switch {
		case !slices.Contains(peer.In, c.Path):
		case peer.ID != "" && peer.ID == a.caller().Session:
			names = append(names, peer.Label()+" (you)")
		case peer.State != sessions.Live:
			names = append(names, peer.Label()+" (unknown)")
		default:
			names = append(names, fmt.Sprintf("%s (pid %d)", peer.Label(), peer.PID))
		}
	}
	return text.Some(names, 3)
}

func (a app) section(heading string, lines []string, most int) {
	if len(lines) == 0 {
		a.say("%s.", heading)
		return
	}
	a.say("%s:", heading)
	if len(lines) > most {
		lines = append(lines[:most-1], fmt.Sprintf("and %d more; --json has them all", len(lines)-most+1))
	}
	for _, line := range lines {
		a.say("  %s", line)
	}
}
