package effects

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// partialPath is a path with unknown parts, as an effect would use it.
type partialPath struct {
	dir       string      // the last folder that is known, with a separator at its end
	names     []argv.Word // the rest
	inPrimary bool        // dir is in one
	takes     bool
}

// mayLeave reports whether the unknown names in a path could lead from the
// checkout that its known start is in to another that is governed.
func (a *analyser) mayLeave(checkout repo.Checkout, path argv.Word, takes bool) bool {
	known, _, _ := path.Cut(string(argv.Unknown))
	dir, _ := filepath.Split(string(known))
	v := partialPath{dir: dir, names: path[len(dir):].Split(separator), inPrimary: a.Clones.IsPrimary(checkout), takes: takes}
	if slices.ContainsFunc(a.Clones, func(clone repo.Clone) bool { return v.mayReach(clone.Primary) }) {
		return true
	}
	return (v.inPrimary || takes) && a.mayReachWorktree(checkout, v)
}

// mayReachWorktree reads as few clones' lists of worktrees as it can, since there may be hundreds. A governed
// checkout is taken to hold only those of its own clone and of the clones inside it. Any other folder may hold anyone's.
func (a *analyser) mayReachWorktree(checkout repo.Checkout, v partialPath) bool {
	own, governed := a.Clones.Governing(checkout)
	if !governed && !a.hasFolderLike(argv.Word(v.dir), v.names[0]) {
		return false
	}
	return slices.ContainsFunc(a.Clones, func(clone repo.Clone) bool {
		if governed && !disk.Contains(checkout.Root, clone.CommonDir) && clone.CommonDir != own.CommonDir {
			return false
		}
		return a.sim.Budget.Spend(listingCost) && slices.ContainsFunc(clone.Worktrees(), v.mayReach)
	})
}

func (a *analyser) hasFolderLike(dir, name argv.Word) bool {
	return slices.ContainsFunc(a.disk.List(dir), func(entry argv.Word) bool {
		return mayBe(name, entry) && a.disk.IsDir(below(dir, entry))
	})
}

// mayReach reports whether the path could lead into the checkout at root, or take it away.
func (v partialPath) mayReach(root string) bool {
	rest, inside := disk.Within(v.dir, root)
	if !inside || rest == "." {
		return false
	}
	for i, name := range v.names {
		next, after, deeper := strings.Cut(rest, separator)
		switch {
		case !mayBe(name, argv.Word(next)):
			return false
		case !v.inPrimary: // an unknown name may well be a whole path
			return true
		case !deeper:
			return v.takes || i < len(v.names)-1
		}
		rest = after
	}
	return false
}

// mayBe reports whether a name that is partly unknown could be another.
func mayBe(name, other argv.Word) bool {
	start, _, isPartial := name.Cut(string(argv.Unknown))
	if !isPartial {
		return name == other
	}
	end := name[strings.LastIndex(string(name), string(argv.Unknown))+len(argv.Unknown):]
	return other.HasPrefix(start) && other.HasSuffix(end)
}
