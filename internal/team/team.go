// Package team keeps the records by which a clone's worktrees stay out of each other's way: claims, allocations and notes.
package team

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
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
	return disk.Create(path, jsonfile.Marshal(record, "  "), disk.SharedMode(filepath.Dir(path)))
}

// checkLength bounds a text that a record keeps whole.
func checkLength(what, text string) error {
	const longest = 4096
	if len(text) > longest {
		return hint.With(fmt.Errorf("the %s is longer than %d bytes", what, longest), "shorten it")
	}
	return nil
}

// OpenUp is the advice for a state folder that another user has made for themselves alone, as earlier releases did.
func OpenUp(state string) text.Message {
	return text.Run("have its owner share it with the clone's group: ", "chmod -R g+rwX "+text.Shell(state))
}

// Usable returns an error if this user may not read the claims in a state folder, or add to it.
func Usable(state string) error {
	_, faults := Claims(state).List()
	for _, dir := range []string{state, Claims(state).dir(), Notes(state).Dir(), filepath.Join(state, "alloc")} {
		if disk.IsDir(dir) {
			faults = append(faults, disk.WritableDir(dir))
		}
	}
	if i := slices.IndexFunc(faults, func(err error) bool { return errors.Is(err, fs.ErrPermission) }); i >= 0 {
		return faults[i]
	}
	return nil
}
