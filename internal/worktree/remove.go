package worktree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/team"
)

// Removed is a worktree that has been set aside.
type Removed struct {
	Path     string   `json:"path"`
	Branch   string   `json:"branch"`
	Undo     string   `json:"undo"`             // the id of its entry in the holding area
	Keep     string   `json:"keep,omitempty"`   // why that never expires
	Refs     []string `json:"refs"`             // that hold its tip and its uncommitted work
	Recover  []string `json:"recover"`          // the git commands that bring those back
	KeptIn   string   `json:"keptIn,omitempty"` // where its folder is now
	Kept     []string `json:"kept"`             // the ignored files and folders that are there
	Dropped  []string `json:"dropped"`          // the folders that can be rebuilt, and were deleted
	Released []string `json:"releasedClaims"`

	branchDeleted bool
	branchErr     error // why a branch that was to be deleted stays
}

// Remove sets a worktree aside, and leaves its branch. With force it goes ahead despite uncommitted work, which it also saves in refs.
func (r Repo) Remove(name string, force bool) (Removed, error) {
	if force && r.caller().IsAgent {
		return Removed{}, hint.With(errors.New("only a person may remove a worktree by force"),
			"commit the work, or tell the user what is in the way")
	}
	return r.removeNamed(r.start(holding.Remove), name, force)
}

func (r Repo) removeNamed(op *holding.Operation, name string, force bool) (Removed, error) {
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return Removed{}, err
	}
	defer unlock()
	err = r.rollBackInterrupted(func(e *holding.Entry) bool {
		_, err := r.find(name, []repo.Checkout{e.Checkout()})
		return e.Removed != nil && (err == nil || name != "" && name == e.Before.Branch)
	})
	if err != nil {
		return Removed{}, err
	}
	checkout, err := r.find(name, r.Linked())
	if err != nil {
		return Removed{}, err
	}
	removed, err := r.remove(removal{op: op, info: r.inspect(checkout), force: force})
	if err == nil {
		r.expire()
	}
	return removed, err
}

// removal is a worktree that is to be set aside.
type removal struct {
	op           *holding.Operation
	info         Info
	force        bool // uncommitted work is no obstacle
	noRefs       bool // its work is only a copy, which needs no refs
	deleteBranch bool
	found        contents
}

// remove refuses a worktree that has an obstacle, and sets any other aside.
func (r Repo) remove(m removal) (Removed, error) {
	err := r.admit(&m)
	if err == nil && r.Policy.TeardownHook != "" {
		if err = r.tearDown(m.info.checkout, m.force); err == nil {
			err = r.admitAgain(&m)
		}
	}
	if err != nil {
		return Removed{}, err
	}
	return r.setAside(m)
}

// admit looks at a worktree's contents, and fails if it has an obstacle.
func (r Repo) admit(m *removal) (err error) {
	if m.info.Error == "" {
		m.found, err = r.contentsOf(m.info)
	}
	all := append(r.obstacles(m.info, r.Registry.Read()), m.found.obstacles...)
	if i := slices.IndexFunc(all, func(o obstacle) bool { return o.firm }); i >= 0 {
		return hint.Advise(&refusal{m.info.Path, all}, all[i].next)
	}
	if len(all) > 0 && !m.force {
		return hint.With(&refusal{m.info.Path, all},
			"deal with that first; or a person can add --force, which sets it all aside and goes ahead")
	}
	return err
}

// admitAgain is admit after a hook, which may have changed files. If it has made a commit, the branch is not known to be merged.
func (r Repo) admitAgain(m *removal) error {
	now := r.inspect(m.info.checkout)
	m.deleteBranch = m.deleteBranch && now.Head == m.info.Head && now.Branch == m.info.Branch
	now.MergedAs = m.info.MergedAs
	m.info = now
	return r.admit(m)
}

// setAside moves a worktree into the holding area. If that fails half way, it moves it back.
func (r Repo) setAside(m removal) (Removed, error) {
	info := m.info
	e := m.op.Entry(info.checkout, holding.Head{Branch: info.Branch, Commit: info.Head}, holding.Head{})
	e.Keep = m.found.keep
	e.Removed = &holding.Removed{NoFolder: !disk.Exists(info.Path), Submodules: m.found.submodules, Claims: map[string]string{}}
	claims, _ := r.Claims().List() // a corrupt one is nobody's
	for _, claim := range claims {
		if claim.HeldBy(info.Path) {
			e.Removed.Claims[claim.Key] = claim.Note
		}
	}
	removed := Removed{
		Path: info.Path, Branch: info.Branch, Undo: e.ID, Refs: []string{}, Recover: []string{},
		Kept: []string{}, Dropped: []string{}, Released: team.KeysHeldBy(claims, info.Path),
	}
	if err := e.Begin(); err != nil {
		return Removed{}, retryable(fmt.Errorf("left %s as it is: %w", info.Path, err))
	}
	if err := r.moveAway(m, e, &removed); err != nil {
		if _, undoErr := r.undoEntry(e, ""); undoErr != nil {
			return Removed{}, hint.Run(fmt.Errorf("could not finish removing %s: %w; nor put it back: %w", info.Path, err, undoErr),
				"nothing is lost; remove the cause, then run the same command again, or: ", r.UndoCommand(e.ID))
		}
		return Removed{}, retryable(fmt.Errorf("left %s as it is: %w", info.Path, err))
	}
	removed.Keep = e.Keep
	if err := e.DeleteFolders(); err != nil {
		r.sayf("warning: %v", err)
	}
	if e.Removed.NoFolder {
		r.sayf("Its folder was missing already, so only git's record of it is set aside.")
	} else if disk.Exists(info.Path) {
		return Removed{}, hint.Run(fmt.Errorf("%s is set aside, but something has made its folder again", info.Path),
			"see what is in it; this brings the worktree back elsewhere: ", r.UndoCommand(e.ID, "--to", "PATH"))
	}
	return removed, nil
}

func (r Repo) moveAway(m removal, e *holding.Entry, removed *Removed) (err error) {
	if err := r.saveRefs(m, e, removed); err != nil {
		return err
	}
	if removed.KeptIn, err = e.MoveFolder(); err != nil {
		return err
	}
	if removed.KeptIn != "" {
		// Nobody can save a file under the old path any more, so this look is final.
		moved := m.info.checkout
		moved.Root = removed.KeptIn
		if err := r.lastLook(m, moved, removed); err != nil && !disk.Exists(m.info.Path) {
			return err
		}
	}
	for _, name := range removed.Dropped {
		e.Removed.Deleted = append(e.Removed.Deleted, holding.Path(name))
	}
	if err := e.MoveGitDir(); err != nil {
		return err
	}
	for _, key := range removed.Released {
		if _, err := r.Claims().Release(key, m.info.Path, false); err != nil {
			return err
		}
	}
	if m.deleteBranch && m.info.Branch != "" {
		removed.branchErr = r.deleteBranch(m.info, e, removed)
		removed.branchDeleted = removed.branchErr == nil
	}
	return e.Finish()
}

// lastLook fails if someone has started to work in the worktree since it was inspected. It also sorts out the ignored files.
func (r Repo) lastLook(m removal, moved repo.Checkout, removed *Removed) error {
	// The submodules cannot find their git dirs from here.
	lines, err := r.at(moved).Paths(
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	changed := r.at(moved).Commit("HEAD") != m.info.Head
	for _, line := range lines {
		if name, ignored := strings.CutPrefix(line, "!! "); ignored {
			removed.Kept = append(removed.Kept, name)
		} else {
			changed = true
		}
	}
	switch {
	case len(r.Registry.Read().Under(m.info.checkout)) > 0, !m.force && changed:
		return hint.With(errors.New("someone is working there at this moment"), "try again when they have finished")
	case !m.force && err != nil:
		return err
	}
	removed.Dropped = r.rebuildable(moved, m.found.caches, removed.Kept)
	removed.Kept = slices.DeleteFunc(removed.Kept, func(name string) bool { return isBelow(name, removed.Dropped...) })
	return nil
}

// deleteBranch does so only at the commit that was checked. Commits that the trunk has under other ids keep a ref.
func (r Repo) deleteBranch(info Info, e *holding.Entry, removed *Removed) error {
	if r.holderOf(info.Branch, repo.Checkout{}) != "" {
		return errors.New("it is checked out elsewhere")
	}
	if info.MergedAs != ancestor && info.MergedAs != "" {
		if _, err := r.keepRemoved(e, removed, "tip", info.Head); err != nil {
			return err
		}
	}
	return e.DeleteBranch(info.Branch, info.Head)
}
