package rules

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/analysis/effects"
	"ccx/internal/git/repo"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// losesOnlyCopy refuses to delete a worktree that holds something git does not have. Uncommitted work is for worktree-remove.
func (a Action) losesOnlyCopy() *Verdict {
	if a.Kind == effects.RemoveWorktree && a.Operands[0] == "move" {
		return nil
	}
	for _, checkout := range a.taken() {
		a.Clone, _ = a.Guards.Repositories.Governing(checkout)
		if lost := a.lostWith(checkout); len(lost) > 0 {
			return a.refuseLoss(checkout, lost)
		}
	}
	return nil
}

func (a Action) refuseLoss(checkout repo.Checkout, lost []worktree.OnlyCopy) *Verdict {
	var names []string
	v := &Verdict{
		Next:     "Move or delete that first, or let ccx remove the worktree. It sets everything aside, so that the removal can be undone:",
		Commands: []text.Command{a.ownClone().Command(a.Event.Cwd, "remove", checkout.Root)},
	}
	for _, only := range lost {
		names = append(names, string(only.Kind)+" "+only.Name)
		if only.Kind == worktree.SubmoduleCommits || only.Kind == worktree.InnerRepository {
			v.Next = "Push that repository's work to its remote, or ask the user if it is not wanted. " +
				"Then let ccx remove the worktree. It sets everything aside, so that the removal can be undone:"
		}
	}
	v.Why = fmt.Sprintf("%s would delete the worktree %s, which has the only copy of %s.", a.By, checkout.Root, text.Some(names, 3))
	if disk.Contains(checkout.Root, a.here().Root) {
		v.Commands = slices.Insert(v.Commands, 0, text.Command{"cd", a.Clone.Name()})
	}
	return v
}

// lostWith lists what would surely be lost with a worktree. What the call may have saved or cleared away by then is unchecked.
func (a Action) lostWith(checkout repo.Checkout) (lost []worktree.OnlyCopy) {
	r := a.ownClone()
	copies, err := r.OnlyCopies(checkout)
	a.unsure(err)
	for _, only := range copies {
		path := filepath.Join(checkout.Root, only.Name)
		isGone := func(e effects.Effect) bool { return e.Takes() && e.Path != "" && disk.Contains(e.Path, path) }
		isInFolder := only.Kind != worktree.SubmoduleCommits // those are in the worktree's git dir
		if isInFolder && (!disk.Contains(a.Path, path) || slices.ContainsFunc(a.earlier, isGone)) {
			continue
		}
		if slices.ContainsFunc(a.earlier, func(e effects.Effect) bool { return mayHaveSaved(e, checkout, path) }) {
			a.unsure(errors.New("whether the worktree still has the only copy of something is only known when the command runs"))
		} else {
			lost = append(lost, only)
		}
	}
	if commit := r.DetachedAt(checkout); commit != "" && !slices.ContainsFunc(a.earlier, isInCheckout(checkout)) {
		stranded, err := r.Strands(commit, nil, repo.Checkout{})
		if a.unsure(err); stranded {
			lost = append(lost, worktree.OnlyCopy{Kind: worktree.DetachedCommit, Name: commit[:12]})
		}
	}
	return lost
}

func isInCheckout(checkout repo.Checkout) func(effects.Effect) bool {
	return func(e effects.Effect) bool { return disk.Contains(checkout.Root, e.Path) && !e.Takes() }
}

// mayHaveSaved reports whether an effect may have copied, pushed or cleaned away what is at a path in a worktree.
func mayHaveSaved(e effects.Effect, checkout repo.Checkout, path string) bool {
	switch e.Kind {
	case effects.Write:
		return !disk.Contains(checkout.Root, e.Path) && filepath.Base(e.Path) == filepath.Base(path)
	case effects.Push:
		return e.Checkout.Root != checkout.Root && disk.Contains(checkout.Root, e.Path)
	}
	mayClean := e.Kind == effects.Launch || e.Verb == "clean"
	return mayClean && disk.Contains(checkout.Root, e.Path) || e.Takes() && disk.Contains(path, e.Path)
}

// forgetsWorktree refuses to prune a worktree that may only be out of sight.
func (a Action) forgetsWorktree() *Verdict {
	root := a.Checkout.Root
	takes := func(kind effects.Kind) bool {
		return slices.ContainsFunc(a.earlier, func(e effects.Effect) bool {
			return e.Kind == kind && e.Path != "" && disk.Contains(e.Path, filepath.Join(root, ".git"))
		})
	}
	if takes(effects.Remove) || !takes(effects.Move) && marks.Deleted(a.Logs, a.Checkout.GitDir).Time().After(a.Checkout.Made()) {
		return nil
	}
	v := &Verdict{
		Next:     "If you know that it is gone for good, name it to git worktree remove. Otherwise lock it, so that your command skips it:",
		Commands: []text.Command{{"git", "-C", a.Clone.Name(), "worktree", "lock", root}},
	}
	sign := a.signOfLife()
	switch moved := movedTo(a.Checkout); {
	case moved != "":
		sign = "it has been moved to " + moved
		v.Next = "Tell git where it is, and then repeat your command:"
		v.Commands = []text.Command{{"git", "-C", a.Clone.Name(), "worktree", "repair", moved}}
	case takes(effects.Move):
		sign, v = "this command only moves it", &Verdict{Next: "Move it with git worktree move, which keeps git's record of it right."}
	case sign == "":
		return nil
	}
	if a.Expires {
		a.unsure(errors.New("a worktree that may only be out of sight is pruned if it is old enough"))
		return nil
	}
	v.Why = fmt.Sprintf("%s would make git forget the worktree %s, with its index and HEAD. It may only be out of sight: %s.",
		a.By, root, sign)
	return v
}

// signOfLife says why a worktree whose folder is missing may still be needed. It is "" if nothing suggests that.
func (a Action) signOfLife() string {
	r, c := a.ownClone(), a.Checkout
	if peers := a.roster().Under(c); len(peers) > 0 {
		return "it is in use by " + peers[0].String()
	}
	if entries, err := os.ReadDir(c.Root); err == nil && len(entries) == 0 || r.MayBeUnmounted(c.Root) {
		return "its place looks like a disk that is not mounted"
	}
	if r.HasStagedWork(c) {
		return "it has staged work"
	}
	if commit := r.DetachedAt(c); commit != "" {
		if stranded, _ := r.Strands(commit, nil, repo.Checkout{}); stranded {
			return fmt.Sprintf("only it has the commit %.12s", commit)
		}
	}
	return ""
}

// movedTo looks for a missing worktree among the folders beside its old place.
func movedTo(c repo.Checkout) string {
	const most = 1000
	entries, _ := os.ReadDir(filepath.Dir(c.Root)) // that may be missing too
	for _, entry := range entries[:min(most, len(entries))] {
		root := filepath.Join(filepath.Dir(c.Root), entry.Name())
		if found, ok := repo.At(root); ok && found.GitDir == c.GitDir && root != c.Root {
			return root
		}
	}
	return ""
}

// noteDeletedWorktrees marks the worktrees whose folders an allowed call deletes, so that a later prune is known to be right.
func noteDeletedWorktrees(s Session) []Verdict {
	var steps []Step
	j := &judging{Session: s}
	for _, e := range s.Effects {
		if e.Kind == effects.Remove && e.Path != "" {
			for _, checkout := range (Action{Effect: e, judging: j}).taken() {
				steps = append(steps, SetMark{marks.Deleted(s.Logs, checkout.GitDir)})
			}
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return []Verdict{{Decision: receipts.Allowed, Steps: steps}}
}
