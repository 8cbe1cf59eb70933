package worktree

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// isCacheTag checks for the signature that https://bford.info/cachedir/ lays down.
func isCacheTag(path string) bool {
	tag, _ := disk.Read(path, disk.MaxText)
	return bytes.HasPrefix(tag, []byte("Signature: 8a477f597d28d172789f06886806bc55"))
}

// rebuildable picks the folders that may be deleted at once: git ignores all of them, and they hold no tracked file and no repository.
// The names of folders end in a slash, as git status gives them.
func (r Repo) rebuildable(c repo.Checkout, caches, ignored []string) []string {
	picked := []string{}
	for _, name := range slices.Sorted(slices.Values(caches)) {
		inside := func(other string) bool { return isBelow(other, name) }
		// A folder may ignore its own files, as a Python environment does.
		isIgnored := isBelow(name, ignored...) || slices.ContainsFunc(ignored, inside)
		if !isIgnored || isBelow(name, picked...) || isInNested(c.Root, name) {
			continue
		}
		seen, err := r.at(c).Literal().Paths("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", name)
		if err == nil && len(seen) == 0 && !mayHoldRepository(filepath.Join(c.Root, name)) {
			picked = append(picked, name)
		}
	}
	return picked
}

// isBelow reports whether a name is, or lies in, one of some folders.
func isBelow(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(dir string) bool { return strings.HasSuffix(dir, "/") && strings.HasPrefix(name, dir) })
}

// isInNested reports whether a folder belongs to a repository inside the worktree, which may track it.
func isInNested(root, name string) bool {
	for dir := filepath.Clean(name); dir != "."; dir = filepath.Dir(dir) {
		if hasDotGit(filepath.Join(root, dir)) {
			return true
		}
	}
	return false
}

// mayHoldRepository is true also for a bare repository, for those of other tools, and for a folder that cannot be read.
func mayHoldRepository(dir string) bool {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (slices.Contains([]string{".git", ".hg", ".svn", ".jj"}, entry.Name()) || isObjectStore(path, entry)) {
			return fs.ErrExist
		}
		return err
	}) != nil
}
