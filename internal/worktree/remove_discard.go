package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/repo"
)

// discard drops git's record last, since that is how a second run finds what is left.
func (r Repo) discard(removed *Removed, c repo.Checkout, keepModules bool) error {
	if err := deleteFolder(c.Root); err != nil {
		return err
	}
	claims, _ := r.Claims().List() // a corrupt one is nobody's
	removed.Released = keysHeldBy(claims, c.Root)
	for _, key := range removed.Released {
		if _, err := r.Claims().Release(key, c.Root, false); err != nil {
			return err
		}
	}
	if disk.Exists(c.Root) {
		return errors.New("something has made its folder again")
	}
	if keepModules {
		if err := r.keepModules(removed, c.GitDir); err != nil {
			return err
		}
	}
	return r.forget(c)
}

// forget drops git's record of one worktree. git worktree prune would drop those on unmounted disks too.
func (r Repo) forget(c repo.Checkout) error {
	err := r.in(r.CommonDir).Using("--git-dir=.").Run("worktree", "remove", "--force", "--force", "--", c.Root)
	if err != nil { // as when git knows it by a symlink, which now leads nowhere
		err = os.RemoveAll(c.GitDir)
	}
	if err == nil && slices.Contains(r.Worktrees(), c.Root) {
		err = errors.New("git still lists it")
	}
	return err
}

// trash is where a worktree's folder goes to be deleted. Half deleted in its own place, it could pass for a part of the primary.
func trash(root string) string {
	return filepath.Join(filepath.Dir(root), ".ccx-removed-"+disk.Sum([]byte(root))[:12])
}

// deleteFolder goes by way of the trash, and first clears what an interrupted run has left there.
func deleteFolder(root string) error {
	if err := removeAll(trash(root)); err != nil || !disk.Exists(root) {
		return err
	}
	if err := os.Rename(root, trash(root)); err != nil {
		return err
	}
	return removeAll(trash(root))
}

// removeAll also gets through folders that a build tool has made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
