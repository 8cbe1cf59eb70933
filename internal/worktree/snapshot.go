package worktree

import (
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// snapshot is a checkout's uncommitted work, as two trees.
type snapshot struct{ staged, files string }

// snapshot works on a copy of the index. Ignored files stay out, since they may be secret.
// hidden names the changed files that git was told to overlook.
func (r Repo) snapshot(c repo.Checkout, changes []git.Change, hidden []string) (snapshot, error) {
	original, index := file{c.GitDir, "index"}, file{c.GitDir, "ccx-index"}
	_ = index.remove() // from a run that was killed
	_ = os.Remove(index.path() + ".lock")
	defer func() { _ = index.remove() }()
	if err := original.copyTo(index); err != nil {
		return snapshot{}, err
	}
	// Git trusts an entry only if the index is newer than the file.
	written := disk.Modified(original.path())
	_ = os.Chtimes(index.path(), written, written)
	g := r.at(c).With("GIT_INDEX_FILE=" + index.path())
	// No tree can hold a conflict, whose sides are all in commits anyway.
	if conflicts, _ := g.Paths("diff-files", "-z", "--name-only", "--diff-filter=U"); len(conflicts) > 0 {
		_ = runOn(g, conflicts, "reset", "--quiet") // or write-tree fails
	}
	staged, err := g.Output("write-tree")
	if err != nil || !disk.IsDir(c.Root) {
		return snapshot{staged, staged}, err
	}
	if err := stageAll(g, changes, hidden); err != nil {
		return snapshot{}, err
	}
	files, err := g.Output("write-tree")
	return snapshot{staged, files}, err
}

func stageAll(g git.Runner, changes []git.Change, hidden []string) error {
	if len(hidden) > 0 {
		for _, option := range []string{"--no-assume-unchanged", "--no-skip-worktree"} { // git heeds one at a time
			if err := g.WithPaths(hidden).Run("update-index", option, "-z", "--stdin"); err != nil {
				return err
			}
		}
	}
	changed := slices.Clone(hidden)
	for _, change := range changes {
		if change.Code[1] != '.' { // the file differs from the index
			changed = append(changed, change.Path)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return g.WithPaths(changed).Run("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

// workAsStash stores a checkout's uncommitted work in the shape of a stash, without a place in the list that all worktrees share.
// It returns "" if there is none.
func (r Repo) workAsStash(c repo.Checkout, tip string, changes []git.Change, hidden []string) (string, error) {
	s, err := r.snapshot(c, changes, hidden)
	tree, _ := r.git().Output("rev-parse", tip+"^{tree}") // "" equals no snapshot's
	if err != nil || s == (snapshot{tree, tree}) {
		return "", err
	}
	name := filepath.Base(c.Root)
	staged, err := commitTree(r.git(), "Staged work of "+name, s.staged, tip)
	if err != nil {
		return "", err
	}
	return commitTree(r.git(), "Uncommitted work of "+name, s.files, tip, staged)
}
