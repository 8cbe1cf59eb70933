// Package repo tells which checkout a path belongs to and which clone that
// checkout is part of.
package repo

import (
	"path/filepath"
	"strings"
	"time"

	"ccx/internal/sys/disk"
)

// Checkout is a primary or a linked worktree. All paths are resolved.
type Checkout struct {
	Root      string // empty when only the git dir is known
	GitDir    string
	CommonDir string
}

// Linked reports whether this is a linked worktree.
func (c Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// Made is when git added a linked worktree, which tells it from an earlier one of the same name. It is zero for the primary.
func (c Checkout) Made() time.Time { return disk.Modified(filepath.Join(c.GitDir, "commondir")) }

// Head is the revision that names this checkout's commit in any other.
func (c Checkout) Head() string {
	if !c.Linked() {
		return "main-worktree/HEAD"
	}
	return "worktrees/" + filepath.Base(c.GitDir) + "/HEAD"
}

// Branch reads the checked-out branch from HEAD. It is "" when HEAD is detached, or kept in a reftable.
func (c Checkout) Branch() string {
	head, _ := disk.Read(filepath.Join(c.GitDir, "HEAD"), 1<<16)
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok && c.GitDir != "" && branch != ".invalid" {
		return branch
	}
	return ""
}

// Find returns the innermost checkout that holds a resolved path, which need
// not exist. It reads git's pointer files and starts no process.
func Find(path string) (Checkout, bool) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if dotGit := filepath.Join(dir, ".git"); disk.Exists(dotGit) {
			if checkout, ok := AtGitDir(dotGit); ok {
				checkout.Root = dir
				return checkout, true
			}
			if !disk.IsDir(dotGit) {
				return Checkout{}, false // git stops at a .git file that leads nowhere
			}
		}
		if disk.Exists(filepath.Join(dir, "HEAD")) {
			if checkout, ok := AtGitDir(dir); ok {
				return checkout, true
			}
		}
		if filepath.Dir(dir) == dir {
			return Checkout{}, false
		}
	}
}

// At returns the checkout whose .git is in a folder. Unlike Find, it looks no higher.
func At(root string) (Checkout, bool) { return AtGitDir(filepath.Join(root, ".git")) }

// AtGitDir returns the checkout whose git dir, or whose .git file, is at path.
func AtGitDir(path string) (Checkout, bool) {
	gitDir, ok := pointer(path, "gitdir: ")
	if !ok {
		gitDir = disk.Resolve(path)
	}
	if !disk.Exists(gitDir + "/HEAD") {
		return Checkout{}, false
	}
	commonDir, linked := pointer(filepath.Join(gitDir, "commondir"), "")
	if !linked {
		commonDir = gitDir
	}
	if !disk.IsDir(filepath.Join(commonDir, "refs")) {
		return Checkout{}, false
	}
	return Checkout{GitDir: gitDir, CommonDir: commonDir}, true
}

// RecordedRoot is the name under which git knows the linked worktree in a folder, or "" if there is none. It resolves nothing.
func RecordedRoot(dir string) string {
	if gitDir, ok := readPointer(filepath.Join(dir, ".git"), "gitdir: "); ok {
		if dotGit, ok := readPointer(gitDir+"/gitdir", ""); ok {
			return filepath.Dir(dotGit)
		}
	}
	return ""
}

// pointer is readPointer with the path resolved.
func pointer(file, prefix string) (string, bool) {
	target, ok := readPointer(file, prefix)
	if !ok {
		return "", false
	}
	return disk.Resolve(target), true
}

// readPointer reads a file that holds one path, absolute or relative to the file.
func readPointer(file, prefix string) (string, bool) {
	data, err := disk.Read(file, 1<<16)
	if err != nil {
		return "", false
	}
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	return disk.Join(filepath.Dir(file), target), ok
}
