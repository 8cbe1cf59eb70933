package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	// No tree can hold a conflict, whose sides are all in commits anyway.
	if conflicts, _ := g.Paths("diff-files", "-z", "--name-only", "--diff-filter=U"); len(conflicts) > 0 {
		_ = g.Using("--literal-pathspecs").Fed(conflicts).Run(append([]string{"reset", "--quiet"}, fromStdin...)...) // or write-tree fails
	}
	s.staged, err = g.Output("write-tree")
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

// commit gives a snapshot the shape of a stash, without a place in the list that all worktrees share.
func (r Repo) commit(s snapshot, tip, name string) (string, error) {
	g := r.git().With(ownCommits...)
	staged, err := g.Output("commit-tree", "--no-gpg-sign", "-m", "Staged work of "+name, "-p", tip, s.staged)
	if err != nil {
		return "", err
	}
	return g.Output("commit-tree", "--no-gpg-sign", "-m", "Uncommitted work of "+name, "-p", tip, "-p", staged, s.files)
}

// save puts under refs/ccx/removed what would be lost, and when forced, the tip in any case.
func (r Repo) save(removed *Removed, info Info, s snapshot, force bool) (err error) {
	if !force && (info.Branch != "" || info.Head == "" || !r.orphaned(info.Head)) {
		return nil
	}
	g, name, tip := r.git().With(ownCommits...), filepath.Base(info.Path), info.Head
	keep := func(suffix, id string) (ref string) {
		if err == nil {
			ref, err = r.keep("removed", name+suffix, id)
			removed.Refs = append(removed.Refs, ref)
		}
		return ref
	}
	advise := func(args ...string) {
		removed.Recover = append(removed.Recover, append(text.Command{"git", "-C"}, args...).In(text.Sh))
	}
	if tip == "" { // a branch with no commit yet
		empty, _ := g.Output("mktree")
		tip, err = g.Output("commit-tree", "--no-gpg-sign", "-m", "The empty start of "+name, empty)
	}
	if ref := keep("-tip", tip); info.Branch != "" && info.Head != "" {
		advise(r.Name(), "worktree", "add", info.Path, info.Branch)
	} else {
		advise(r.Name(), "worktree", "add", "--detach", info.Path, ref)
	}
	if tree, _ := g.Output("rev-parse", tip+"^{tree}"); err == nil && force && s != (snapshot{tree, tree}) {
		var work string
		work, err = r.commit(s, tip, name)
		advise(info.Path, "stash", "apply", "--index", keep("-work", work))
	}
	// An operation that is in progress may have put work aside, where nothing else refers to it.
	for _, file := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		id, _ := disk.Read(filepath.Join(info.checkout.GitDir, file), disk.MaxText)
		if aside := r.at(info.checkout).Commit(cmp.Or(strings.TrimSpace(string(id)), file)); aside != "" {
			keep("-autostash", aside)
		}
	}
	return err
}
