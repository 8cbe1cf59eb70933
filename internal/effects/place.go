package effects

import (
	"path/filepath"

	"ccx/internal/argv"
	"ccx/internal/overlay"
	"ccx/internal/repo"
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
	for ; filepath.Dir(path) != path && a.tracer.Budget.Spend(1+len(path)/64); path = filepath.Dir(path) {
		if born, ok := a.born[path]; ok && a.disk.IsDir(argv.Word(path)) {
			return born
		}
		dotGit := filepath.Join(path, ".git")
		switch typ, origin := a.disk.Type(argv.Word(dotGit)), a.disk.Origin(argv.Word(dotGit)); {
		case path == checkout.Root && typ == overlay.Absent:
			return a.find(filepath.Dir(path))
		case path == checkout.Root:
			return checkout
		case origin == dotGit || typ == overlay.Absent || typ == overlay.Unsure:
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
	if a.isGuessed(checkout, path) || !path.Known() && a.mayLeave(checkout, path, e.Takes()) {
		return e
	}
	e.Path, e.Checkout = string(path), checkout
	return e
}

// isGuessed reports whether a path lies in a folder of a primary that may as well be a checkout of its own by then.
func (a *analyser) isGuessed(checkout repo.Checkout, path argv.Word) bool {
	return a.Clones.IsPrimary(checkout) && a.disk.Guessed(path)
}

// below joins two names, of which the first may be wholly unknown.
func below(dir, name argv.Word) argv.Word {
	if dir == argv.Unknown {
		return dir
	}
	return argv.Word(filepath.Join(string(dir), string(name)))
}

func above(path argv.Word) argv.Word { return argv.Word(filepath.Dir(string(path))) }
