package holding

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
)

// lockReason is that of the git lock which keeps git worktree prune away from a git dir while its folder is elsewhere.
const lockReason = "ccx is moving this worktree; ccx undo puts it back"

// MoveFolder sets a worktree's folder aside, and returns where it is now. Git still knows the worktree, so it can be looked at there.
func (e *Entry) MoveFolder() (string, error) {
	c := e.Checkout()
	if lock := filepath.Join(c.GitDir, "locked"); !disk.Exists(lock) {
		if err := disk.Create(lock, []byte(lockReason), 0o600); err != nil {
			return "", err
		}
	}
	if e.Removed.NoFolder {
		return "", nil
	}
	err := e.moveIn(c.Root, worktreePart, "")
	return e.find(worktreePart, ""), err
}

// MoveGitDir sets the worktree's git dir aside, after which git no longer lists it.
// If git has worked there since the entry began, what it can reach is pinned again.
func (e *Entry) MoveGitDir() error {
	gitDir := e.Checkout().GitDir
	if activityIn(gitDir) != e.pinnedAt {
		if err := e.pinGitDir(); err != nil {
			return err
		}
	}
	if err := rename(gitDir, filepath.Join(e.Dir(), gitPart)); err != nil {
		return err
	}
	_ = os.Remove(filepath.Dir(gitDir)) // as git does after the last worktree
	return nil
}

// activityIn is a text that changes whenever a file of a git dir does, other than its lock and its submodules.
func activityIn(gitDir string) string {
	var all strings.Builder
	_ = walkGitDir(gitDir, func(path string) error {
		if info, err := os.Lstat(path); err == nil && path != filepath.Join(gitDir, "locked") {
			fmt.Fprintln(&all, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return all.String()
}

// DeleteFolders deletes some folders of a worktree that has been set aside. Each goes in one step, so none comes back in part.
func (e *Entry) DeleteFolders() error {
	root := e.find(worktreePart, "")
	if root == "" || len(e.Removed.Deleted) == 0 {
		return nil
	}
	trash := filepath.Join(filepath.Dir(root), trashPart)
	var err error
	for i, name := range e.Removed.Deleted {
		err = errors.Join(err, rename(filepath.Join(root, string(name)), filepath.Join(trash, strconv.Itoa(i))))
	}
	return errors.Join(err, disk.RemoveAll(trash))
}

// Holds reports which parts of a removed worktree are in the entry.
func (e *Entry) Holds() (folder, gitDir bool) {
	return e.find(worktreePart, "") != "", e.find(gitPart, "") != ""
}

// PutBack returns a removed worktree to a folder, which need not be its old one. With detach, it leaves its branch to others.
func (e *Entry) PutBack(root string, detach bool) error {
	folder, gitDir := e.find(worktreePart, ""), e.find(gitPart, "")
	if e.State == Done && (gitDir == "" || folder == "" && !e.Removed.NoFolder) {
		return hint.With(fmt.Errorf("the worktree is missing from %s", cmp.Or(string(e.Overflow), e.Dir())),
			"if that is on a disk that is not mounted, mount it and try again")
	}
	if e.State != Started || folder != "" || gitDir != "" {
		if err := e.moveBack(folder, gitDir, root); err != nil {
			return err
		}
	}
	if err := errors.Join(e.putBackRefs(), e.putBackLFS()); err != nil {
		return err
	}
	c := e.Checkout()
	if detach {
		g := e.area.git(c.GitDir).Using("--git-dir=.")
		if err := g.Run("update-ref", "--no-deref", "-m", "ccx undo", "HEAD", e.Before.Commit); err != nil {
			return err
		}
	}
	if reason, _ := disk.Read(filepath.Join(c.GitDir, "locked"), disk.MaxText); string(reason) == lockReason {
		if err := os.Remove(filepath.Join(c.GitDir, "locked")); err != nil {
			return err
		}
	}
	return e.Delete()
}

func (e *Entry) moveBack(folder, gitDir, root string) error {
	c, earlier := e.Checkout(), *e
	if folder != "" {
		c.Root = root
	}
	for n, first := 1, c.GitDir; gitDir != "" && disk.Exists(c.GitDir); n++ { // a newer worktree has the name
		c.GitDir = fmt.Sprint(first, n)
	}
	if e.State == Done || c != e.Checkout() { // otherwise the record will do, and a full disk must not stop this
		e.setCheckout(c)
		if err := e.enter(Undoing); err != nil {
			return err
		}
	}
	if folder != "" {
		removeEmpty(c.Root)
		if err := moveOut(folder, c.Root); err != nil {
			*e = earlier // nothing has moved, so the next try may name another place
			return errors.Join(err, e.Save())
		}
	}
	if gitDir != "" {
		if err := rename(gitDir, c.GitDir); err != nil {
			return err
		}
	}
	return e.relink(c)
}

// relink points the worktree and its submodules at their git dirs, and those back at them, where a path has changed.
func (e *Entry) relink(c repo.Checkout) error {
	if !disk.IsDir(c.GitDir) {
		return nil
	}
	if !slices.Contains(e.area.Linked(), c) {
		if err := disk.Replace(filepath.Join(c.GitDir, "gitdir"), []byte(filepath.ToSlash(c.Root)+"/.git\n"), 0o644); err != nil {
			return err
		}
	}
	if err := pointAt(c.Root, c.GitDir, c.GitDir); err != nil {
		return err
	}
	for _, submodule := range e.Removed.Submodules {
		root, gitDir := filepath.Join(c.Root, string(submodule.Folder)), filepath.Join(c.GitDir, string(submodule.GitDir))
		if err := pointAt(root, gitDir, relative(root, gitDir)); err != nil {
			return err
		}
		for _, name := range []string{"config", "config.worktree"} {
			config := e.area.shared().Using("config", "--file", filepath.Join(gitDir, name))
			if old, _ := config.Output("core.worktree"); old != "" && disk.Resolve(disk.Join(gitDir, old)) != root {
				if err := config.Run("core.worktree", relative(gitDir, root)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// pointAt rewrites a checkout's .git file unless it leads to the git dir already.
func pointAt(root, gitDir, spelling string) error {
	dotGit := filepath.Join(root, ".git")
	if now, _ := repo.At(root); !disk.Exists(dotGit) || isFolder(dotGit) || now.GitDir == gitDir {
		return nil
	}
	return disk.Replace(dotGit, []byte("gitdir: "+filepath.ToSlash(spelling)+"\n"), 0o644)
}

func relative(from, to string) string {
	if path, err := filepath.Rel(from, to); err == nil {
		return filepath.ToSlash(path)
	}
	return to
}
