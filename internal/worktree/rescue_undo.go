package worktree

import (
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
)

// unmake sets aside the worktree that a rescue made, with its branch, unless it has any work that the primary lacks.
func (r Repo) unmake(e *holding.Entry) error {
	branch, made := e.After.Branch, e.After.Commit
	i := slices.IndexFunc(r.Linked(), func(c repo.Checkout) bool { return disk.Same(c.Root, string(e.Root)) })
	if i < 0 {
		if e.Interrupted() && r.holderOf(branch, repo.Checkout{}) == "" && r.git().Commit(branchRef(branch)) == made {
			r.dropBranch(branch)
		}
		return e.Delete()
	}
	info := r.inspect(r.Linked()[i])
	if !e.Interrupted() || !isUnfinishedCopy(info) {
		if info.Branch != branch || info.Head != made || !r.onlyCopies(info) {
			return blockedBy("it has changed since")
		}
	}
	info.Error = "" // git may have been killed before it could tell
	if firm := r.firmObstacles(info, r.Registry.Read()); len(firm) > 0 {
		return blockedBy("%s", firm)
	}
	if info.Branch == "" && r.git().Commit(branchRef(branch)) == made {
		r.dropBranch(branch) // it was killed while it picked commits
	}
	if _, err := r.setAside(removal{op: r.start(holding.Undo), info: info, force: true, noRefs: true, deleteBranch: true}); err != nil {
		return err
	}
	return e.Delete()
}

// onlyCopies reports whether all the uncommitted work of a worktree is in the primary too.
func (r Repo) onlyCopies(info Info) bool {
	found, err := r.contentsOf(info)
	copied := rescue{Repo: r, changes: info.changes, to: Made{Path: info.Path}}
	return err == nil && info.Error == "" && info.Operation == "" && len(found.obstacles) == 0 && copied.prove() == nil
}
