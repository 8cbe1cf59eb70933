package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

func (a app) printListing(l worktree.Listing) {
	table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "BRANCH\tAHEAD\tBEHIND\tCHANGES\tMERGED\tSESSIONS\tCLAIMS\tPATH")
	cell := func(s string) string { return cmp.Or(text.Line(s), "-") }
	for _, w := range l.Worktrees {
		var who []string
		for _, s := range w.Sessions {
			if who = append(who, s.Label()); s.State != sessions.Live {
				who[len(who)-1] += "?"
			}
		}
		merged := map[bool]string{true: "yes", false: "no"}[w.Merged]
		if w.Primary || l.Trunk == "" {
			merged = ""
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\t%s\t%s\t%s\n", cell(cmp.Or(w.Branch, fmt.Sprintf("(%.7s)", w.Head))), w.Ahead, w.Behind, w.Changes,
			cell(merged), cell(strings.Join(who, ",")), cell(strings.Join(w.Claims, ",")), cell(w.Path+remarks(w)))
	}
	_ = table.Flush()
	if l.Trunk == "" {
		a.say("There is no trunk to compare with; name one as \"trunk\" in ccx.config.json.")
	} else {
		a.say("Compared with %s.", l.Trunk)
	}
}

func remarks(w worktree.Info) string {
	var all []string
	for _, remark := range []struct {
		holds bool
		text  string
	}{{w.Primary, "primary"}, {w.Missing, "missing"}, {w.Locked, "locked"}, {w.Operation != "", string(w.Operation) + " in progress"}} {
		if remark.holds {
			all = append(all, remark.text)
		}
	}
	if len(all) == 0 {
		return ""
	}
	return " (" + text.List(all) + ")"
}

func (a app) printPruned(all []worktree.Pruned, applied bool) {
	counts := map[worktree.Fate]int{}
	for _, p := range all {
		counts[p.Fate]++
		a.say("%-12s %s: %s", strings.ReplaceAll(string(p.Fate), "-", " "), p.Path, p.Reason)
		if p.BranchDeleted {
			a.say("%12s Deleted its branch, %s.", "", p.Branch)
		}
		if p.Removed != nil && len(p.Removed.Refs) > 0 {
			a.say("%12s Its own commits are kept as %s.", "", text.List(p.Removed.Refs))
		}
	}
	switch {
	case applied:
		a.say("Removed %d of %s.", counts[worktree.WasRemoved], text.Count(len(all), "worktree", "worktrees"))
	case counts[worktree.WouldRemove] > 0:
		a.say("This was a dry run. To remove %s, add --apply.", text.Count(counts[worktree.WouldRemove], "worktree", "worktrees"))
	default:
		a.say("Nothing to remove.")
	}
}
