package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/text"
)

// Uncommitted work is carried as bytes and index entries. A stash would put it through
// git's filters, lose the files' modes, and enter a list that all worktrees share.

func (r Repo) literal(dir string) git.Runner { return r.in(dir).Using("--literal-pathspecs") }

var fromStdin = []string{"--pathspec-from-file=-", "--pathspec-file-nul"}

// staged returns a checkout's index entries by path, as update-index takes them. A conflict has several.
func (r Repo) staged(dir string) (map[string][]string, error) {
	lines, err := r.in(dir).Paths("ls-files", "-z", "--stage")
	entries := map[string][]string{}
	for _, line := range lines {
		_, name, _ := strings.Cut(line, "\t")
		entries[name] = append(entries[name], line)
	}
	return entries, err
}

// copyWork gives a clean checkout the primary's changes: staged, unstaged and untracked, each staying so.
func (r Repo) copyWork(w load, dir string) error {
	// All go before any comes, since a file may have become a folder.
	var err error
	for _, name := range names(w.changes) {
		err = cmp.Or(err, file{dir, name}.remove())
	}
	if err == nil {
		err = r.copyIndex(w, dir)
	}
	for _, name := range names(w.changes) {
		err = cmp.Or(err, file{r.Primary, name}.copyTo(file{dir, name}))
	}
	return err
}

func (r Repo) copyIndex(w load, dir string) error {
	entries, err := r.staged(r.Primary)
	committed, headErr := r.staged(dir)
	var removals, additions, intended []string
	for _, change := range w.changes {
		switch {
		case change.Untracked():
			continue
		case change.Code[1] == 'A' || change.Code == ".D" && committed[change.Path] == nil:
			intended = append(intended, change.Path)
		default:
			additions = append(additions, entries[change.Path]...)
		}
		removals = append(removals, "0 "+strings.Repeat("0", len(w.head))+"\t"+change.Path)
	}
	if err = cmp.Or(err, headErr); err == nil && len(removals) > 0 {
		err = r.in(dir).Fed(slices.Concat(removals, additions)).Run("update-index", "-z", "--index-info")
	}
	if err != nil || len(intended) == 0 {
		return err
	}
	// Only git add can record an intent to add, and it wants to see a file.
	for _, name := range intended {
		err = cmp.Or(err, file{dir, name}.standIn(entries[name][0]))
	}
	err = cmp.Or(err, r.literal(dir).Fed(intended).Run(append([]string{"add", "--force", "--intent-to-add"}, fromStdin...)...))
	for _, name := range intended {
		err = cmp.Or(err, file{dir, name}.remove())
	}
	return err
}

// prove fails unless a checkout has each changed file, and its index entry, just as the primary has now.
func (r Repo) prove(w load, dir string) error {
	original, err := r.staged(r.Primary)
	copied, copyErr := r.staged(dir)
	for _, name := range names(w.changes) {
		if !slices.Equal(original[name], copied[name]) || !(file{r.Primary, name}).same(file{dir, name}) {
			return cmp.Or(err, copyErr, fmt.Errorf("the copy of %s differs from the primary's, which may be changing", name))
		}
	}
	return cmp.Or(err, copyErr)
}

// clean takes the work out of the primary, by name alone, and leaves any file that has changed since it was copied.
func (r Repo) clean(w load, dir string) error {
	if r.git().Commit("HEAD") != w.head {
		return fmt.Errorf("it has left the commit %.12s meanwhile", w.head)
	}
	if err := r.prove(w, dir); err != nil {
		return err
	}
	var tracked, left []string
	for _, change := range w.changes {
		f := file{r.Primary, change.Path}
		switch {
		case !f.same(file{dir, change.Path}):
			left = append(left, change.Path)
		case !change.Untracked():
			tracked = append(tracked, change.Path)
		}
	}
	// What the last commit lacks goes first, to make room for what it has.
	for _, change := range w.changes {
		if f := (file{r.Primary, change.Path}); (change.Untracked() || strings.Contains(change.Code, "A")) && f.same(file{dir, change.Path}) {
			if err := f.remove(); err != nil {
				return err
			}
		} else if change.Untracked() {
			left = append(left, change.Path)
		}
	}
	tracked = slices.DeleteFunc(tracked, func(name string) bool {
		blocked := r.inTheWay(name)
		if blocked {
			left = append(left, name)
		}
		return blocked
	})
	if err := r.revert(tracked); err != nil {
		return err
	}
	if slices.Sort(left); len(left) > 0 {
		return fmt.Errorf("left %s, which changed meanwhile or would replace an ignored file", text.Some(slices.Compact(left), 5))
	}
	return nil
}

// revert gives the primary the last commit's version of some files. git restore would trip over a file that has become a folder.
func (r Repo) revert(tracked []string) error {
	if len(tracked) == 0 {
		return nil
	}
	if err := r.literal(r.Primary).Fed(tracked).Run(append([]string{"reset", "--quiet"}, fromStdin...)...); err != nil {
		return err
	}
	entries, err := r.staged(r.Primary)
	if tracked = slices.DeleteFunc(tracked, func(name string) bool { return entries[name] == nil }); err != nil || len(tracked) == 0 {
		return err
	}
	return r.git().Fed(tracked).Run("checkout-index", "--force", "--index", "-z", "--stdin")
}

// inTheWay reports whether restoring a file would destroy something that was not copied: a folder in its place, or a file in its folder's.
func (r Repo) inTheWay(name string) bool {
	f := file{r.Primary, name}
	if info, _ := f.info(); info == nil && len(filesIn(f.path())) > 0 {
		return true
	}
	for dir := filepath.Dir(f.path()); dir != r.Primary; dir = filepath.Dir(dir) {
		if disk.Exists(dir) && (!disk.IsDir(dir) || disk.Resolve(dir) != dir) {
			return true
		}
	}
	return false
}
