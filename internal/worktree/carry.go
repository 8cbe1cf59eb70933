package worktree

import (
	"cmp"
	"fmt"
	"os"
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
func (r Repo) clean(w load, made Made, copied prints) error {
	if r.git().Commit("HEAD") != w.head {
		return fmt.Errorf("it has left the commit %.12s meanwhile", w.head)
	}
	if err := r.secure(w, made); err != nil {
		return err
	}
	var tracked, added, left []string
	for _, change := range w.changes {
		switch {
		case !copied.has(file{r.Primary, change.Path}):
			left = append(left, change.Path)
		case change.Untracked():
			added = append(added, change.Path)
		case strings.Contains(change.Code, "A"):
			added, tracked = append(added, change.Path), append(tracked, change.Path)
		default:
			tracked = append(tracked, change.Path)
		}
	}
	// What the last commit lacks goes first, to make room for what it has.
	for _, name := range added {
		if f := (file{r.Primary, name}); copied.has(f) {
			if err := f.remove(); err != nil {
				return err
			}
		}
	}
	late, err := r.revert(tracked, copied)
	if left = append(left, late...); err == nil && len(left) > 0 {
		slices.Sort(left)
		return fmt.Errorf("left %s, which changed since the copy or would replace an ignored file", text.Some(slices.Compact(left), 5))
	}
	return err
}

// secure saves the primary's work in a ref if the copy is no longer the same, as when an agent has gone on with it.
func (r Repo) secure(w load, made Made) error {
	if r.prove(w, made.Path) == nil {
		return nil
	}
	s, err := r.snapshot(Info{Path: r.Primary, checkout: r.Main(), changes: w.changes}, nil)
	var work, ref string
	if err == nil {
		work, err = r.commit(s, w.head, "the primary")
	}
	if err == nil {
		if ref, err = r.keep("rescued", made.Branch+"-work", work); err == nil {
			r.sayf("The copy has changed since it was made, so the primary's version is kept too: git stash apply --index %s", ref)
		}
	}
	return err
}

// revert gives the primary the last commit's version of some files, and returns those that it must leave.
// git restore would trip over a file that has become a folder.
func (r Repo) revert(tracked []string, copied prints) (left []string, err error) {
	if len(tracked) == 0 {
		return nil, nil
	}
	if err := r.literal(r.Primary).Fed(tracked).Run(append([]string{"reset", "--quiet"}, fromStdin...)...); err != nil {
		return nil, err
	}
	entries, err := r.staged(r.Primary)
	var files []string
	for _, name := range tracked {
		f := file{r.Primary, name}
		switch info, _ := f.info(); {
		case entries[name] == nil:
		case r.inTheWay(name) || info != nil && !copied.has(f):
			left = append(left, name)
		default:
			_, files = os.Remove(f.path()), append(files, name) // if it stays, git says so
		}
	}
	if len(files) > 0 { // unforced, it overwrites nothing that is saved at this moment
		err = cmp.Or(err, r.git().Fed(files).Run("checkout-index", "--index", "-z", "--stdin"))
	}
	return left, err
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
