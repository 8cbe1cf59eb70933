package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/text"
)

// snapshot is a checkout's uncommitted work, as two trees.
type snapshot struct{ staged, files string }

// snapshot works on a copy of the index. Ignored files stay out, since they may be secret.
func (r Repo) snapshot(info Info, hidden []string) (s snapshot, err error) {
	index := file{info.checkout.GitDir, "ccx-index"}
	_ = index.remove() // from a run that was killed
	_ = os.Remove(index.path() + ".lock")
	defer func() { _ = index.remove() }()
	original := file{index.root, "index"}
	if err := original.copyTo(index); err != nil {
		return s, err
	}
	// Git trusts an entry only if the index is newer than the file.
	_ = os.Chtimes(index.path(), disk.Modified(original.path()), disk.Modified(original.path()))
	g := r.at(info.checkout).With("GIT_INDEX_FILE=" + index.path())
	if s.staged, err = g.Output("write-tree"); err != nil { // as with a conflict, whose sides are all in commits
		s.staged, err = g.Output("rev-parse", "HEAD^{tree}")
	}
	if s.files = s.staged; err != nil || !disk.IsDir(info.Path) {
		return s, err
	}
	for _, option := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if len(hidden) > 0 {
			err = cmp.Or(err, g.Fed(hidden).Run("update-index", option, "-z", "--stdin"))
		}
	}
	changed := slices.Clone(hidden)
	for _, change := range info.changes {
		if change.Code[1] != '.' { // the file differs from the index
			changed = append(changed, change.Path)
		}
	}
	if err == nil && len(changed) > 0 {
		err = g.Fed(changed).Run("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err == nil {
		s.files, err = g.Output("write-tree")
	}
	return s, err
}

// save puts under refs/ccx/removed what would be lost, and when forced, the tip in any case.
func (r Repo) save(removed *Removed, info Info, s snapshot, force bool) error {
	if !force && (info.Branch != "" || info.Head == "" || !r.orphaned(info.Head)) {
		return nil
	}
	g, name, tip := r.git().With(ownCommits...), filepath.Base(info.Path), info.Head
	var err error
	commit := func(tree, message string, parents ...string) (id string) {
		args := []string{"commit-tree", "--no-gpg-sign", "-m", message + " of " + name, tree}
		for _, parent := range parents {
			args = append(args, "-p", parent)
		}
		if err == nil {
			id, err = g.Output(args...)
		}
		return id
	}
	keep := func(suffix, id string) (ref string) {
		if err == nil {
			ref, err = r.keep("removed", name+suffix, id)
			removed.Refs = append(removed.Refs, ref)
		}
		return ref
	}
	if tip == "" { // a branch with no commit yet
		empty, _ := g.Output("mktree")
		tip = commit(empty, "The empty start")
	}
	add := text.Command{"git", "-C", r.Name(), "worktree", "add", "--detach", info.Path, keep("-tip", tip)}
	removed.Recover = []string{add.In(text.Sh)}
	if tree, _ := g.Output("rev-parse", tip+"^{tree}"); force && s != (snapshot{tree, tree}) {
		// It has the shape of a stash, without a place in the list that all worktrees share.
		work := keep("-work", commit(s.files, "Uncommitted work", tip, commit(s.staged, "Staged work", tip)))
		removed.Recover = append(removed.Recover, text.Command{"git", "-C", info.Path, "stash", "apply", "--index", work}.In(text.Sh))
	}
	return err
}
