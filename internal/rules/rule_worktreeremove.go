package rules

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/agent/sessions"
	"ccx/internal/analysis/effects"
	"ccx/internal/git/repo"
	"ccx/internal/rules/probe"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// WorktreeRemove protects a worktree that someone still needs.
const WorktreeRemove ID = "worktree-remove"

func worktreeRemove(a Action) *Verdict {
	if a.Kind == effects.ForceWorktree {
		return &Verdict{
			Why:      a.By + " would take away a worktree whatever work is in it, which only a person may do.",
			Next:     "Commit the work and leave out --force, or tell the user what is in the way. This shows each worktree's state:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", a.Clone.Name()}},
		}
	}
	if root, by := a.occupied(); root != "" {
		return &Verdict{
			Why:      fmt.Sprintf("%s would take away the worktree %s, which is in use by %s.", a.By, root, by[0]),
			Next:     "Leave it until that session has ended. This shows who is where:",
			Commands: []text.Command{{a.Home.Binary(), "worktree", "list", "--repo", root}},
		}
	}
	root, files := a.withUnsavedWork()
	if root == "" {
		return nil
	}
	unsaved := text.Count(files, "file", "files")
	return &Verdict{
		Why:      fmt.Sprintf("%s would take away the worktree %s, which has uncommitted work in %s.", a.By, root, unsaved),
		Next:     "If the work is yours, commit or discard it first. If not, leave the worktree alone. This lists it:",
		Commands: []text.Command{{"git", "-C", root, "status", "--short"}},
	}
}

// occupied returns a worktree that would go with the path, and the other sessions that are in it.
func (a Action) occupied() (root string, by []sessions.Session) {
	for _, checkout := range a.taken() {
		if by := a.allFound(a.roster().Under(checkout)); len(by) > 0 {
			return checkout.Root, by
		}
	}
	return "", nil
}

// withUnsavedWork returns a worktree with uncommitted work that would go with the path, and how many files have it.
func (a Action) withUnsavedWork() (root string, files int) {
	if a.GitWouldRefuse {
		return "", 0
	}
	for _, checkout := range a.taken() {
		root := checkout.Root
		if slices.ContainsFunc(a.earlier, func(e effects.Effect) bool {
			return e.Checkout.Root == root && (e.Kind == effects.Commit || e.Kind == effects.Discard || e.Kind == effects.Restore)
		}) {
			a.unsure(errors.New("whether the worktree still has uncommitted work is only known when the command runs"))
		} else if files := a.unsaved.get(root, func() int { return len(a.changes(root)) }); files > 0 {
			return root, files
		}
	}
	return "", 0
}

// taken lists the worktrees whose folder the effect takes, or git's record of them.
func (a Action) taken() (all []repo.Checkout) {
	if a.Missing || !a.Tree && filepath.Base(a.Path) != ".git" {
		return nil
	}
	for _, clone := range a.Guards.Repositories {
		for _, root := range a.worktreesOf(clone) {
			dotGit := filepath.Join(root, ".git")
			if !disk.Contains(a.Path, dotGit) && !disk.Contains(clone.CommonDir, a.Path) {
				continue
			}
			if checkout, live := repo.AtGitDir(dotGit); live && (disk.Contains(a.Path, dotGit) || disk.Contains(a.Path, checkout.GitDir)) {
				checkout.Root = root
				all = append(all, checkout)
			}
		}
	}
	return all
}

func worktreeRemoveProbes() probes {
	remove := func(place probe.Place) probe.Act {
		return probe.Shell(probe.Primary, "git worktree remove --force ../"+string(place))
	}
	return probes{remove(probe.Busy).Unlike(remove(probe.Worktree)), remove(probe.Occupied).Unlike(remove(probe.Worktree))}
}
