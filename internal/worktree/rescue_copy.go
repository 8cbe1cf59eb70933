package worktree

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/hint"
)

// Uncommitted work is carried as bytes and index entries. A stash would put it through
// git's filters, lose the files' modes, and enter a list that all worktrees share.

// copyOut makes the worktree, and takes it away again unless it ends up with a proven copy.
func (r rescue) copyOut() (prints, error) {
	if _, err := r.vacancy(r.to.Branch); err != nil {
		return nil, err
	}
	if r.hasBranch(r.to.Branch) {
		return nil, hint.With(fmt.Errorf("the branch %s exists", r.to.Branch), "pick another name")
	}
	if _, err := r.add(r.to, r.head, "--no-track", "-b", r.to.Branch); err != nil {
		return nil, err
	}
	copied, err := r.fill()
	if err != nil {
		_ = r.git().Run("worktree", "remove", "--force", "--", r.to.Path)
		r.dropBranch(r.to.Branch)
		return nil, retryable(fmt.Errorf("nothing was rescued, and the primary is as it was: %w", err))
	}
	if err := r.include(r.to.Path); err != nil {
		r.sayf("warning: %v", err)
	}
	if r.Policy.SetupHook != "" {
		r.Say("setupHook was not run, since it might overwrite the work.")
	}
	return copied, nil
}

// fill starts with an empty proof, by which the next run can tell that this one was interrupted.
func (r rescue) fill() (prints, error) {
	checkout, _ := checkoutAt(r.to.Path) // add has seen it
	if err := writeProof(checkout, nil); err != nil {
		return nil, err
	}
	if err := r.carryStrays(); err != nil {
		return nil, err
	}
	if err := r.copyWork(); err != nil {
		return nil, err
	}
	copied := printsOf(r.to.Path, names(r.changes))
	if err := r.prove(); err != nil {
		return nil, err
	}
	return copied, writeProof(checkout, copied)
}

// copyWork gives the clean worktree the primary's changes: staged, unstaged and untracked, each staying so.
func (r rescue) copyWork() error {
	// All go before any comes, since a file may have become a folder.
	if err := removeFiles(r.to.Path, names(r.changes)); err != nil {
		return err
	}
	if err := r.copyIndex(); err != nil {
		return err
	}
	return copyFiles(r.Primary, r.to.Path, names(r.changes))
}

// index is a checkout's index entries by path, as update-index takes them. A conflict has several.
type index map[string][]string

func (r Repo) indexOf(dir string) (index, error) {
	lines, err := r.in(dir).Paths("ls-files", "-z", "--stage")
	entries := index{}
	for _, line := range lines {
		_, name, _ := strings.Cut(line, "\t")
		entries[name] = append(entries[name], line)
	}
	return entries, err
}

func (r rescue) copyIndex() error {
	original, err := r.indexOf(r.Primary)
	if err != nil {
		return err
	}
	committed, err := r.indexOf(r.to.Path)
	if err != nil {
		return err
	}
	removal := "0 " + strings.Repeat("0", len(r.head)) + "\t" // no mode and no id
	var removals, additions, intended []string
	for _, change := range r.changes {
		if change.Untracked() {
			continue
		}
		removals = append(removals, removal+change.Path)
		if change.Code[1] == 'A' || change.Code == ".D" && committed[change.Path] == nil {
			intended = append(intended, change.Path)
		} else {
			additions = append(additions, original[change.Path]...)
		}
	}
	if len(removals) == 0 {
		return nil
	}
	if err := r.in(r.to.Path).Fed(slices.Concat(removals, additions)).Run("update-index", "-z", "--index-info"); err != nil {
		return err
	}
	return r.intendToAdd(intended, original)
}

// intendToAdd goes by way of empty files: only git add can record such an intent, and it wants to see a file.
func (r rescue) intendToAdd(names []string, original index) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if err := (file{r.to.Path, name}).standIn(original[name][0]); err != nil {
			return err
		}
	}
	if err := runOn(r.in(r.to.Path), names, "add", "--force", "--intent-to-add"); err != nil {
		return err
	}
	return removeFiles(r.to.Path, names)
}
