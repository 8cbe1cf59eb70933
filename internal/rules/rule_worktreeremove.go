package rules

import (
	"fmt"

	"ccx/internal/effects"
	"ccx/internal/probe"
	"ccx/internal/text"
)

// WorktreeRemove protects a worktree that someone still needs.
const WorktreeRemove ID = "worktree-remove"

func worktreeRemove(a Action) *Ruling {
	if a.Kind == effects.ForceWorktree {
		return &Ruling{
			Why:      a.By + " would take away a worktree whatever work is in it, which only a person may do.",
			Next:     "Commit the work and leave out --force, or tell the user what is in the way. This shows each worktree's state:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", a.Clone.Name()}},
		}
	}
	if root, by := a.Occupied(); root != "" {
		return &Ruling{
			Why:      fmt.Sprintf("%s would take away the worktree %s, which is in use by %s.", a.By, root, by[0]),
			Next:     "Leave it until that session has ended. This shows who is where:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", root}},
		}
	}
	root, files := a.Unsaved()
	if root == "" {
		return nil
	}
	unsaved := text.Count(files, "file", "files")
	return &Ruling{
		Why:      fmt.Sprintf("%s would take away the worktree %s, which has uncommitted work in %s.", a.By, root, unsaved),
		Next:     "If the work is yours, commit or discard it first. If not, leave the worktree alone. This lists it:",
		Commands: []text.Command{{"git", "-C", root, "status", "--short"}},
	}
}

func worktreeRemoveProbes() probes {
	remove := func(place probe.Place) probe.Act {
		return probe.Shell(probe.Primary, "git worktree remove --force ../"+string(place))
	}
	return probes{remove(probe.Busy).Unlike(remove(probe.Worktree)), remove(probe.Occupied).Unlike(remove(probe.Worktree))}
}
