package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ccx/internal/agent/sessions"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

func (a app) printListing(l worktree.Listing) {
	rows := [][]string{{"BRANCH", "AHEAD", "BEHIND", "CHANGES", "MERGED", "SESSIONS", "CLAIMS", "PATH"}}
	for _, w := range l.Worktrees {
		var who []string
		for _, s := range w.Sessions {
			label := s.Label()
			if s.State != sessions.Live {
				label += "?"
			}
			who = append(who, label)
		}
		merged := "yes"
		switch {
		case w.Primary || l.Trunk == "":
			merged = ""
		case w.New:
			merged = "new"
		case !w.Merged:
			merged = "no"
		case w.Changes > 0:
			merged = "partly"
		}
		rows = append(rows, []string{
			cmp.Or(w.Branch, fmt.Sprintf("(%.7s)", w.Head)), strconv.Itoa(w.Ahead), strconv.Itoa(w.Behind), strconv.Itoa(w.Changes),
			merged, strings.Join(who, ","), strings.Join(w.Claims, ","), w.Path + remarks(w),
		})
	}
	a.table(rows)
	if l.Trunk == "" {
		a.say("There is no trunk to compare with; name one as \"trunk\" in ccx.config.json.")
	} else {
		a.say("Compared with %s.", l.Trunk)
	}
}

func (a app) printLanded(w openRepo, l worktree.Landed) {
	switch {
	case l.Commits == 0:
		a.say("Nothing to land: %s already has all the work of %s.", l.Trunk, l.Path)
	case l.Checked:
		a.say("Landed %s on %s, which is now at %.12s. The check passed.", text.Count(l.Commits, "commit", "commits"), l.Trunk, l.To)
	default:
		a.say("Landed %s on %s, which is now at %.12s. No land.check is set.", text.Count(l.Commits, "commit", "commits"), l.Trunk, l.To)
	}
	if l.Removed != nil {
		a.printRemoved(w, *l.Removed)
	}
	if l.Commits > 0 {
		a.sayRun("To reverse the land: ", w.UndoCommand(l.Undo))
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

func (a app) printPruned(w openRepo, all []worktree.Pruned, applied bool) {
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
		if p.Removed != nil {
			a.sayRun(fmt.Sprintf("%12s It is set aside %s. To get it back: ", "", howLong(p.Removed.Keep)), w.UndoCommand(p.Removed.Undo))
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
