package rules

import (
	"errors"
	"fmt"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/analysis/flow"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// stashList is the stash as it may be at some point of a call. Each item is an entry's position before the call, or madeByCall.
type stashList []int

const madeByCall = -1

// stashJudge judges a step that deletes entries from the stash.
type stashJudge struct {
	Action
	entries []worktree.StashEntry
	isOwn   []bool // for each of them
}

func (a Action) takesAnothersStash() *Verdict {
	if a.Stash.Action == effects.StashSave || a.Stash.Action == effects.StashStore {
		return nil
	}
	entries, err := a.ownClone().Stash()
	if a.unsure(err); len(entries) == 0 {
		return nil
	}
	s, madeHere := stashJudge{Action: a, entries: entries}, a.ownClone().MayHaveMade(a.Checkout)
	for _, entry := range entries {
		s.isOwn = append(s.isOwn, madeHere(entry))
	}
	var victims []int
	lists := s.possibleLists()
	for _, list := range lists {
		if i := slices.IndexFunc(list.takenBy(a.Stash), s.isAnothers); i >= 0 {
			victims = append(victims, list.takenBy(a.Stash)[i])
		}
	}
	switch {
	case len(lists) > 0 && len(victims) == 0:
		s.noteAmbiguous(lists)
		return nil
	case len(victims) < len(lists) || len(lists) == 0 || a.Stash.Entry == effects.UnknownEntry:
		a.unsure(errors.New("the stash has another checkout's entry, and which entry this takes is only known when the command runs"))
		return nil
	}
	return s.refusal(victims[0])
}

func (s stashJudge) isAnothers(position int) bool {
	return position != madeByCall && !s.isOwn[position]
}

// takenBy lists the entries that a step may delete.
func (list stashList) takenBy(step effects.StashStep) stashList {
	switch {
	case step.Action == effects.StashClear || step.Entry == effects.UnknownEntry:
		return list
	case step.Entry < len(list):
		return list[step.Entry : step.Entry+1]
	}
	return nil
}

// possibleLists follows the call's earlier steps. It returns every list that they may leave, or none if there are too many.
func (s stashJudge) possibleLists() []stashList {
	const most = 64
	lists := []stashList{{}}
	for position := range s.entries {
		lists[0] = append(lists[0], position)
	}
	for i, e := range s.earlier {
		if e.Kind != effects.Stash || e.Checkout.CommonDir != s.Checkout.CommonDir {
			continue
		}
		var next []stashList
		happens := s.happens(i)
		for _, list := range lists {
			if happens != flow.True {
				next = append(next, list)
			}
			if happens != flow.False {
				next = append(next, list.after(e.Stash)...)
			}
		}
		slices.SortFunc(next, slices.Compare)
		if lists = slices.CompactFunc(next, slices.Equal); len(lists) > most {
			return nil
		}
	}
	return lists
}

func (list stashList) after(step effects.StashStep) (lists []stashList) {
	switch step.Action {
	case effects.StashSave, effects.StashStore:
		return []stashList{slices.Concat(stashList{madeByCall}, list)}
	case effects.StashClear:
		return []stashList{{}}
	}
	for i := range list {
		if step.Entry == i || step.Entry == effects.UnknownEntry {
			lists = append(lists, slices.Concat(list[:i], list[i+1:]))
		}
	}
	if len(lists) == 0 {
		return []stashList{list}
	}
	return lists
}

// happens says whether the earlier step at an index has changed the stash by the time that the judged one runs.
func (s stashJudge) happens(index int) flow.Truth {
	switch step := s.earlier[index].Stash; {
	case step.Action == effects.StashSave:
		return s.saves(index)
	case step.Action == effects.StashStore || step.Sure && s.Stash.Sure:
		return flow.True
	}
	return flow.Maybe // as in: git stash pop || git stash drop
}

// saves says whether the git stash at an index finds anything to save.
func (s stashJudge) saves(index int) flow.Truth {
	save := s.earlier[index]
	mayClean, mayChange, stashed := false, save.Stash.Guarded, 0
	for _, e := range s.earlier[:index] {
		switch {
		case e.Checkout.Root != save.Checkout.Root:
		case e.Kind == effects.Stash && e.Stash.Action == effects.StashSave:
			stashed++
		case e.Kind == effects.Stash && e.Stash.Action == effects.StashPop:
			stashed--
		case e.Verb == "stash" && (len(e.Operands) == 0 || e.Operands[0] != "apply"): // counted above
		case e.Works() || e.Kind == effects.Launch:
			mayChange = true
			mayClean = mayClean || e.Kind == effects.Commit || e.Kind == effects.Discard || e.Kind == effects.Restore
		}
	}
	if stashed != 0 || !argv.Join(save.Stash.Paths, "").Exact() {
		return flow.Maybe
	}
	changes, err := git.In(save.Path, s.Host.Env).Unfiltered().Status(argv.Strings(save.Stash.Paths)...)
	// git does not stash what has changed inside a submodule.
	hasWork := slices.ContainsFunc(changes, func(c git.Change) bool { return !c.Submodule && (save.Stash.Untracked || !c.Untracked()) })
	if err != nil || hasWork && mayClean || !hasWork && mayChange {
		return flow.Maybe
	}
	return flow.Is(hasWork)
}

// noteAmbiguous is for an entry that was made on a detached HEAD, at a commit where another checkout has been too.
func (s stashJudge) noteAmbiguous(lists []stashList) {
	for _, position := range lists[0].takenBy(s.Stash) {
		if position != madeByCall && s.entries[position].Branch == worktree.Detached && s.maker(s.entries[position]) != "" {
			s.unsure(errors.New("two checkouts were detached at the same commit, so either may have made the stash entry"))
		}
	}
}

// maker is the root of another checkout that may have made an entry, or "".
func (s stashJudge) maker(entry worktree.StashEntry) string {
	others := slices.DeleteFunc(s.Clone.Sorted(), func(c repo.Checkout) bool {
		return c.GitDir == s.Checkout.GitDir || entry.Branch != worktree.Detached && c.Branch() != entry.Branch
	})
	if i := slices.IndexFunc(others, func(c repo.Checkout) bool { return s.ownClone().MayHaveMade(c)(entry) }); i >= 0 {
		return others[i].Root
	}
	return ""
}

func stashName(position int) string { return fmt.Sprintf("stash@{%d}", position) }

func (s stashJudge) refusal(victim int) *Verdict {
	entry, maker := s.entries[victim], "another checkout"
	if root := s.maker(entry); root != "" {
		maker = root
	}
	v := &Verdict{
		Why: fmt.Sprintf("%s would take %s off the stash, which all worktrees share. That entry was made in %s.",
			s.By, stashName(victim), maker),
		Quote: text.Clip(entry.Message, 200),
	}
	own, pops := slices.Index(s.isOwn, true), s.Stash.Action == effects.StashPop
	switch {
	case s.followsEmptySave():
		v.Next = "The git stash before it would save nothing, since there are no such changes here. Leave out both commands."
	case own >= 0 && pops:
		v.Next = "Name your own entry. The latest one of this checkout is:"
		v.Commands = []text.Command{s.gitHere("stash", "pop", stashName(own))}
	case own >= 0 && s.Stash.Action == effects.StashDrop:
		v.Next = "Name your own entry. The latest one of this checkout is:"
		v.Commands = []text.Command{s.gitHere("stash", "drop", stashName(own))}
	case own >= 0:
		v.Next = "Drop only this checkout's own entries, in this order:"
		for position, isOwn := range slices.Backward(s.isOwn) {
			if isOwn {
				v.Commands = append(v.Commands, s.gitHere("stash", "drop", stashName(position)))
			}
		}
	case pops:
		v.Next = "This checkout has no entry of its own. If you are meant to have that work here, this applies it and leaves the entry:"
		v.Commands = []text.Command{s.gitHere("stash", "apply", entry.Commit[:12])}
	default:
		v.Next = "This checkout has no entry of its own, so leave the stash as it is."
	}
	return v
}

func (s stashJudge) followsEmptySave() bool {
	for i, e := range s.earlier {
		if e.Kind == effects.Stash && e.Stash.Action == effects.StashSave && e.Checkout == s.Checkout && s.saves(i) == flow.False {
			return true
		}
	}
	return false
}

// gitHere is a git command for the effect's checkout, to run from the session's folder.
func (a Action) gitHere(args ...string) text.Command {
	if a.Checkout.GitDir == a.here().GitDir {
		return append(text.Command{"git"}, args...)
	}
	return append(text.Command{"git", "-C", a.Path}, args...)
}
