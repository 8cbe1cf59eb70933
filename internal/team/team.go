// Package team keeps the records by which a clone's worktrees stay out of each other's way: claims, allocations and notes.
package team

import (
	"fmt"
	"path/filepath"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
)

// schema is the version of every record here.
const schema = 1

// isAt reports whether the worktree that a record names is the checkout at root.
func isAt(worktree, root string) bool { return disk.Same(disk.Resolve(worktree), root) }

// exists reports whether the worktree that a record names is still a checkout, or will be again once git has repaired it.
func exists(worktree string) bool {
	_, ok := repo.At(worktree)
	dotGit := filepath.Join(worktree, ".git")
	return ok || disk.Exists(dotGit) && !disk.IsDir(dotGit)
}

// create writes a record where there is none. Exclusive creation is also safe against another tool that does not take ccx's locks.
func create[T Claim | Allocation | Note](path string, record T) error {
	return disk.Create(path, jsonfile.Marshal(record, "  "), 0o600)
}

// checkLength bounds a text that a record keeps whole.
func checkLength(what, text string) error {
	const longest = 4096
	if len(text) > longest {
		return hint.With(fmt.Errorf("the %s is longer than %d bytes", what, longest), "shorten it")
	}
	return nil
}
