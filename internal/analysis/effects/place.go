package effects

import (
	"path/filepath"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// find is repo.Find on the disk as the call would have left it so far.
func (a *analyser) find(path string) repo.Checkout {
	// Most files are one of many in their folder, which is asked about once.
	dir := path
	for a.disk.Type(argv.Word(dir)) != overlay.Folder && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	checkout, known := a.checkouts[dir]
	if !known {
		checkout, _ = repo.Find(dir)
		a.checkouts[dir] = checkout
	}
	if !a.disk.Changed() {
		return checkout
	}
	for ; filepath.Dir(path) != path && a.sim.Budget.Spend(1+len(path)/64); path = filepath.Dir(path) {
		if added, ok := a.added[path]; ok && a.disk.IsDir(argv.Word(path)) {
			return added
		}
		dotGit := filepath.Join(path, ".git")
		switch typ, origin := a.disk.Type(argv.Word(dotGit)), a.disk.Origin(argv.Word(dotGit)); {
		case path == checkout.Root && typ == overlay.Absent:
			return a.find(filepath.Dir(path))
		case path == checkout.Root:
			return checkout
		case origin == dotGit || typ == overlay.Absent || typ == overlay.Unsure:
			continue // the call has not put a .git here
		case typ == overlay.File && origin != "": // a worktree that was moved or copied
			moved, _ := repo.AtGitDir(origin)
			moved.Root = path
			return moved
		default:
			return repo.Checkout{Root: path}
		}
	}
	return checkout
}

// place fills in where an effect on a path lands, unless that cannot be known.
func (a *analyser) place(e Effect, path argv.Word) Effect {
	if path.HasPrefix(argv.Unknown) {
		return e
	}
	checkout := a.find(string(path))
	if a.mayBeInNewWorktree(checkout, path) || !path.Known() && a.mayLeave(checkout, path, e.Takes()) {
		return e
	}
	e.Path, e.Checkout = string(path), checkout
	return e
}

// isGuessed reports whether a path lies in a folder of a primary that an earlier program may have made a checkout of its own.
func (a *analyser) isGuessed(checkout repo.Checkout, path argv.Word) bool {
	return a.Clones.IsPrimary(checkout) && a.disk.Guessed(path)
}

// mayBeInNewWorktree is isGuessed for files. A new folder in a primary is a change to it even if it is a clone of its own,
// so only one that shows some sign of being a worktree is in doubt.
func (a *analyser) mayBeInNewWorktree(checkout repo.Checkout, path argv.Word) bool {
	if !a.isGuessed(checkout, path) {
		return false
	}
	const sign = "worktree"
	if a.disk.BehindUnknownLink(path) || a.disk.Mentions(sign) || path.TrimPrefix(argv.Word(checkout.Root)).Lower().Contains(sign) {
		return true
	}
	clone, _ := a.Clones.Governing(checkout)
	return !a.sim.Budget.Spend(listingCost) || slices.ContainsFunc(clone.Worktrees(), func(root string) bool {
		return disk.Contains(checkout.Root, root) && disk.Contains(filepath.Dir(root), string(path)) // it is beside one
	})
}

// below joins two names, of which the first may be wholly unknown.
func below(dir, name argv.Word) argv.Word {
	if dir == argv.Unknown {
		return dir
	}
	return argv.Word(filepath.Join(string(dir), string(name)))
}

func above(path argv.Word) argv.Word { return argv.Word(filepath.Dir(string(path))) }
