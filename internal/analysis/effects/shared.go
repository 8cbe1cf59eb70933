package effects

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// The effects on what all of a clone's checkouts share: the stash, the refs and git's records of the worktrees.

// StashStep is what an effect does to the stash.
type StashStep struct {
	Action StashAction
	Entry  int  // the N of the stash@{N} that is taken, or UnknownEntry
	Sure   bool // it runs whatever the commands before it return

	// What a StashSave looks for:
	Paths     []argv.Word
	Untracked bool
	// Guarded says that the script may have checked for changes first, and skip the step if there are none.
	Guarded bool
}

// StashAction is a way to change the stash.
type StashAction int

// The ways.
const (
	StashSave  StashAction = iota // adds an entry, if there is anything to save
	StashStore                    // adds an entry
	StashPop                      // applies an entry and deletes it
	StashDrop                     // deletes an entry
	StashClear                    // deletes all entries
)

// UnknownEntry stands for an entry that is chosen when the command runs.
const UnknownEntry = -1

const stashOptions argv.Spec = "message|m= include-untracked|u all|a" + pathFile

func stash(c gitCall) {
	switch action := c.Operand(0); {
	case c.Dashes == 0 || action == "":
		c.savesStash(c.Operands)
	case action == "push":
		c.savesStash(c.After(1))
	case action == "save":
		c.savesStash(nil)
	case action == "store":
		c.changesStash(StashStep{Action: StashStore})
	case action == "clear":
		c.changesStash(StashStep{Action: StashClear})
	case action == "pop":
		c.takesStash(StashPop, c.Operand(1))
	case action == "branch":
		c.takesStash(StashPop, c.Operand(2))
	case action == "drop":
		c.takesStash(StashDrop, c.Operand(1))
	}
}

func (c gitCall) changesStash(step StashStep) {
	e := c.effect(Stash)
	step.Sure = c.cmd.Sure
	e.Stash = step
	c.emit(e)
}

func (c gitCall) savesStash(paths []argv.Word) {
	c.changesStash(StashStep{
		Action: StashSave, Paths: paths, Untracked: c.Has("include-untracked", "all"),
		Guarded: !c.cmd.Sure && c.hasRun("status", "diff", "diff-index", "diff-files"),
	})
}

// takesStash reports the removal of the entry that a word names. Given a commit id, git removes none.
func (c gitCall) takesStash(action StashAction, name argv.Word) {
	position := regexp.MustCompile(`^(?:refs/)?stash@\{(.*)\}$`).ReplaceAllString(string(cmp.Or(name, "0")), "$1")
	const mostDigits = 6 // a longer number is a commit id or a time
	switch n, err := strconv.Atoi(position); {
	case err == nil && n >= 0 && len(position) <= mostDigits:
		c.changesStash(StashStep{Action: action, Entry: n})
	case !name.Known() || name.Contains("@{"):
		c.changesStash(StashStep{Action: action, Entry: UnknownEntry})
	}
}

// reflog is for the stash, which is the reflog of refs/stash.
func reflog(c gitCall) {
	entries := without(c.After(1), func(ref argv.Word) bool { return !isStash(ref) })
	named := len(entries) > 0 || c.Has("all")
	switch action := c.Operand(0); {
	case action == "delete":
		for _, entry := range entries {
			c.takesStash(StashDrop, entry)
		}
	case named && (action == "drop" || action == "expire" && c.Value("expire").In("now all")):
		c.changesStash(StashStep{Action: StashClear})
	}
}

// refMovers are the verbs after which a commit may have another ref, or be merged.
const refMovers = "commit merge rebase cherry-pick am pull fetch reset update-ref push tag branch checkout switch worktree"

// deletesRef reports the deletion of a ref, given by its full name.
func (c gitCall) deletesRef(ref argv.Word) {
	if isStash(ref) {
		c.changesStash(StashStep{Action: StashClear})
		return
	}
	e := c.effect(DeleteRef)
	e.Ref, e.RefsMoved = ref, c.refsMoved()
	c.emit(e)
}

// refsMoved reports whether an earlier part of the call may have made or moved a ref.
func (c gitCall) refsMoved() bool {
	return c.ranUnseen() || slices.ContainsFunc(c.earlier(refMovers), func(call gitCall) bool {
		if created, _ := call.newBranch(); call.verb.In("branch checkout switch worktree") {
			return created != "" || call.Has("c", "C", "copy")
		}
		return !call.Has("delete") && !call.Operand(1).HasPrefix(":")
	})
}

// deletesBranches is for git branch -D. Without force, git itself keeps a branch that is not merged.
func deletesBranches(c gitCall) {
	if !c.Has("remotes") && (c.Has("D") || c.Has("delete") && c.Has("force")) {
		for _, name := range c.Operands {
			c.deletesRef(branchPrefix + name)
		}
	}
}

func deletesTags(c gitCall) {
	if c.Has("delete") {
		for _, name := range c.Operands {
			c.deletesRef(tagPrefix + name)
		}
	}
}

// prunesWorktrees reports each worktree that git would forget, because it is not locked and has no .git where it was made.
func (c gitCall) prunesWorktrees() {
	if !c.governed() || c.Has("dry-run") || !c.sim.Budget.Spend(listingCost) {
		return
	}
	for _, checkout := range (repo.Clone{CommonDir: c.checkout.CommonDir}).Linked() {
		dotGit := filepath.Join(checkout.Root, ".git")
		if c.disk.Type(argv.Word(dotGit)) == overlay.Absent && !c.isExemptFromPruning(checkout) {
			e := c.effect(PruneWorktree)
			e.By, e.Path, e.Checkout, e.Missing = c.by+" prune", checkout.Root, checkout, !disk.Exists(dotGit)
			e.Expires = c.Has("expire") && !c.Value("expire").In("now all")
			c.emit(e)
		}
	}
}

// isExemptFromPruning reports whether a worktree is locked, or the call has locked, removed or moved it, or repaired any.
func (c gitCall) isExemptFromPruning(checkout repo.Checkout) bool {
	exempt := disk.Exists(filepath.Join(checkout.GitDir, "locked"))
	for _, call := range c.earlier("worktree") {
		if action := call.Operand(0); action == "repair" {
			exempt = true
		} else if action.In("lock unlock remove move") && string(call.worktreeNamed(call.Operand(1))) == checkout.Root {
			exempt = action != "unlock"
		}
	}
	return exempt
}
