package worktree

import (
	"cmp"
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
	linked, roster := r.Linked(), r.Registry.Read()
	slices.SortFunc(linked, func(a, b repo.Checkout) int { return cmp.Compare(a.Root, b.Root) })
	all = parallel.Map(linked, func(c repo.Checkout) Pruned {
		return r.weighUp(r.measured(c, y), y, roster)
	})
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
		p.Fate, p.Reason = Skip, describe(refused.obstacles)
	}
	return p
}

func (r Repo) weighUp(info Info, y yardstick, roster sessions.Roster) Pruned {
	var reasons []obstacle
	switch {
	case info.Missing:
		reasons = append(reasons, obstacle{what: "its folder or its .git is missing, and may be on a disk that is not mounted"})
	case len(y.refs) == 0:
		reasons = append(reasons, obstacle{what: "there is no trunk to compare it with"})
	case info.Branch == y.branch || info.Branch != "" && r.Policy.Protects("refs/heads/"+info.Branch, nil):
		reasons = append(reasons, obstacle{what: "it is on the trunk or a protected branch"})
	case !info.Merged:
		reasons = append(reasons, obstacle{what: fmt.Sprintf("it is not merged, with %s that %s lacks", text.Count(info.Ahead, "commit", "commits"), y)})
	}
	reasons = append(reasons, r.obstacles(info, roster)...)
	p := Pruned{Path: info.Path, Branch: info.Branch, Fate: Skip}
	idle := r.Host.Now().Sub(r.lastUsed(info.checkout))
	var found survey
	if len(reasons) == 0 && idle >= idleFor { // only then is it worth a look at every file
		var err error
		if found, err = r.survey(info); err != nil {
			return p.stopped(err)
		}
		reasons, idle = found.obstacles, min(idle, r.Host.Now().Sub(found.latest))
	}
	if idle < idleFor {
		reasons = append(reasons, obstacle{what: "it has not been idle for a day, but was used " + text.Ago(idle)})
	}
	if p.Reason = describe(reasons); len(reasons) > 0 {
		return p
	}
	if p.Fate, p.Reason = WouldRemove, fmt.Sprintf("merged (%s), clean and idle", info.MergedAs); len(found.ignored.rest) > 0 {
		p.Reason += "; ignored, too large to keep, and going with it: " + text.List(found.ignored.rest)
	}
	return p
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
	if p.Fate, p.Removed = WasRemoved, &removed; info.Branch != "" {
		if err := r.deleteBranch(info, &removed); err != nil {
			p.Reason += "; its branch stays: " + err.Error()
		} else {
			p.BranchDeleted = true
		}
	}
	return p
}

// deleteBranch does so only at the commit that was checked. Commits that the trunk has under other ids keep a ref.
func (r Repo) deleteBranch(info Info, removed *Removed) error {
	if slices.ContainsFunc(append(r.Linked(), r.Main()), func(c repo.Checkout) bool { return r.Branch(c) == info.Branch }) {
		return errors.New("it is checked out elsewhere")
	}
	if info.MergedAs != Ancestor {
		ref, err := r.keep("removed", filepath.Base(info.Path)+"-tip", info.Head)
		if err != nil {
			return err
		}
		removed.Refs = append(removed.Refs, ref)
	}
	if err := r.git().Run("update-ref", "--no-deref", "-d", "refs/heads/"+info.Branch, info.Head); err != nil {
		return err
	}
	_ = r.git().Run("config", "--local", "--remove-section", "branch."+info.Branch) // it may have none
	return nil
}
