package worktree

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ccx/internal/disk"
	"ccx/internal/marks"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/sessions"
	"ccx/internal/text"
)

// idleFor is how long a worktree must have lain untouched: a new one looks merged and clean too.
const idleFor = 24 * time.Hour

// Fate is what prune does with a worktree.
type Fate string

// The fates.
const (
	Skip        Fate = "skip"
	WouldRemove Fate = "would-remove"
	WasRemoved  Fate = "removed"
	Failed      Fate = "failed"
)

// Pruned is one worktree's fate, and why.
type Pruned struct {
	Path          string   `json:"path"`
	Branch        string   `json:"branch"`
	Fate          Fate     `json:"action"`
	Reason        string   `json:"reason"`
	BranchDeleted bool     `json:"branchDeleted"`
	Removed       *Removed `json:"removed,omitempty"`
}

// Prune picks the worktrees that are merged, clean, unlocked, unoccupied and idle, and with apply removes them.
// gaps says why the roster of sessions is incomplete.
func (r Repo) Prune(apply bool) (all []Pruned, gaps []string, err error) {
	y, done, err := r.yardstick()
	if err != nil {
		return nil, nil, err
	}
	defer done()
	linked, roster := r.linkedByRoot(), r.Registry.Read()
	all = parallel.Map(linked, func(c repo.Checkout) Pruned { return r.weighUp(r.measured(c, y), y, roster) })
	for i, p := range all {
		if apply && p.Fate == WouldRemove {
			all[i] = r.pruneOne(linked[i], y, p)
		}
	}
	return all, r.gaps(roster, nil), nil
}

func (p Pruned) stopped(err error) Pruned {
	p.Fate, p.Reason = Failed, err.Error()
	if refused, ok := errors.AsType[*refusal](err); ok {
		p.Fate, p.Reason = Skip, refused.obstacles.String()
	}
	return p
}

func (r Repo) weighUp(info Info, y yardstick, roster sessions.Roster) Pruned {
	p := Pruned{Path: info.Path, Branch: info.Branch, Fate: Skip}
	reasons := append(r.stillNeeded(info, y), r.obstacles(info, roster)...)
	idle := r.Host.Now().Sub(r.lastUsed(info.checkout))
	var found survey
	if len(reasons) == 0 && idle >= idleFor { // only then is it worth a look at every file
		var err error
		if found, err = r.survey(info); err != nil {
			return p.stopped(err)
		}
		reasons = found.obstacles
		idle = min(idle, r.Host.Now().Sub(found.latest))
	}
	if idle < idleFor {
		reasons.add("it was in use " + text.Ago(idle) + ", and must be idle for a day")
	}
	if len(reasons) > 0 {
		p.Reason = reasons.String()
		return p
	}
	p.Fate, p.Reason = WouldRemove, fmt.Sprintf("merged (%s), clean and idle", info.MergedAs)
	if len(found.ignored.rest) > 0 {
		p.Reason += "; ignored, too large to keep, and going with it: " + text.List(found.ignored.rest)
	}
	return p
}

// stillNeeded is what stops prune, but not someone who names the worktree.
func (r Repo) stillNeeded(info Info, y yardstick) (reasons obstacles) {
	switch {
	case info.Missing:
		reasons.add("its folder or its .git is missing, and may be on a disk that is not mounted")
	case len(y.refs) == 0:
		reasons.add("there is no trunk to compare it with")
	case info.Branch == y.branch || info.Branch != "" && r.Policy.Protects(branchRef(info.Branch), nil):
		reasons.add("it is on the trunk or a protected branch")
	case !info.Merged:
		reasons.add(fmt.Sprintf("it is not merged, with %s that %s lacks", text.Count(info.Ahead, "commit", "commits"), y))
	}
	return reasons
}

// lastUsed leaves out the index, which an editor's git status rewrites, and the reflog, which git gc does.
func (r Repo) lastUsed(c repo.Checkout) time.Time {
	paths := []string{c.Root}
	for _, name := range []string{"HEAD", "commondir", "COMMIT_EDITMSG", "ORIG_HEAD", "reftable"} {
		paths = append(paths, filepath.Join(c.GitDir, name))
	}
	for _, mark := range marks.AllSeen(r.Marks, c.GitDir) {
		paths = append(paths, string(mark))
	}
	return disk.Modified(paths...)
}

// pruneOne checks all over again, under the lock.
func (r Repo) pruneOne(c repo.Checkout, y yardstick, p Pruned) Pruned {
	unlock, err := r.lock(lockPatience)
	if err != nil {
		return p.stopped(err)
	}
	defer unlock()
	info := r.measured(c, y)
	if p = r.weighUp(info, y, r.Registry.Read()); p.Fate != WouldRemove {
		return p
	}
	removed, err := r.remove(info, false)
	if err != nil {
		return p.stopped(err)
	}
	p.Fate, p.Removed = WasRemoved, &removed
	if info.Branch == "" {
		return p
	}
	if err := r.deleteBranch(info, &removed); err != nil {
		p.Reason += "; its branch stays: " + err.Error()
		return p
	}
	p.BranchDeleted = true
	return p
}

// deleteBranch does so only at the commit that was checked. Commits that the trunk has under other ids keep a ref.
func (r Repo) deleteBranch(info Info, removed *Removed) error {
	if slices.ContainsFunc(r.All(), func(c repo.Checkout) bool { return r.Branch(c) == info.Branch }) {
		return errors.New("it is checked out elsewhere")
	}
	if info.MergedAs != ancestor {
		if _, err := r.keepRemoved(removed, "tip", info.Head); err != nil {
			return err
		}
	}
	if err := r.git().Run("update-ref", "--no-deref", "-d", branchRef(info.Branch), info.Head); err != nil {
		return err
	}
	_ = r.git().Run("config", "--local", "--remove-section", "branch."+info.Branch) // it may have none
	return nil
}
