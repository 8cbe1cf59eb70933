package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"ccx/internal/agent/sessions"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
)

// DefaultIdle is how long a worktree must be unused before prune removes it. A new one has nothing to lose either.
const DefaultIdle = 24 * time.Hour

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
func (r Repo) Prune(apply bool, idleFor time.Duration) (all []Pruned, gaps []text.Message, err error) {
	if apply {
		if err := r.preparePrune(); err != nil {
			return nil, nil, err
		}
	}
	op := r.start(holding.Prune)
	against, done, err := r.comparer()
	if err != nil {
		return nil, nil, err
	}
	defer done()
	linked, roster := r.linkedByRoot(), r.Registry.Read()
	all = parallel.Map(linked, func(c repo.Checkout) Pruned { return r.weighUp(r.compare(c, against), against, idleFor, roster) })
	for i, p := range all {
		if apply && p.Fate == WouldRemove {
			all[i] = r.pruneOne(op, linked[i], against, idleFor, p)
		}
	}
	return all, r.gaps(roster, nil), nil
}

// preparePrune brings back what an interrupted prune was removing, to be judged again, and deletes the expired entries.
func (r Repo) preparePrune() error {
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	r.expire()
	return r.rollBackInterrupted(func(e *holding.Entry) bool { return e.Kind == holding.Prune })
}

func (p Pruned) stopped(err error) Pruned {
	p.Fate, p.Reason = Failed, err.Error()
	if refused, ok := errors.AsType[*refusal](err); ok {
		p.Fate, p.Reason = Skip, refused.obstacles.String()
	}
	return p
}

func (r Repo) weighUp(info Info, against comparer, idleFor time.Duration, roster sessions.Roster) Pruned {
	p := Pruned{Path: info.Path, Branch: info.Branch, Fate: Skip}
	reasons := append(r.stillNeeded(info, against), r.obstacles(info, roster)...)
	idle := r.Host.Now().Sub(r.lastUsed(info.checkout))
	if len(reasons) == 0 && max(idle, 0) >= idleFor { // only then is it worth a look at every file
		found, err := r.contentsOf(info)
		if err != nil {
			return p.stopped(err)
		}
		reasons = found.obstacles
		idle = min(idle, r.Host.Now().Sub(lastChanged(info.Path)))
	}
	if max(idle, 0) < idleFor {
		reasons.add("it was in use " + text.Ago(idle) + ", and must be idle for " + text.Age(idleFor))
	}
	if len(reasons) > 0 {
		p.Reason = reasons.String()
		return p
	}
	p.Fate, p.Reason = WouldRemove, fmt.Sprintf("merged (%s), clean and idle", info.MergedAs)
	if info.New {
		p.Reason = "without commits of its own, clean and idle"
	}
	return p
}

// stillNeeded is what stops prune, but not someone who names the worktree.
func (r Repo) stillNeeded(info Info, against comparer) (reasons obstacles) {
	switch {
	case info.Missing:
		reasons.add("its folder or its .git is missing, and may be on a disk that is not mounted")
	case len(against.refs) == 0:
		reasons.add("there is no trunk to compare it with")
	case info.Branch == against.branch || info.Branch != "" && r.Policy.Protects(branchRef(info.Branch), nil):
		reasons.add("it is on the trunk or a protected branch")
	case !info.Merged:
		reasons.add(fmt.Sprintf("it is not merged, with %s that %s lacks", text.Count(info.Ahead, "commit", "commits"), against))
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
		paths = append(paths, mark.Path)
	}
	return disk.Modified(paths...)
}

// pruneOne checks all over again, under the lock.
func (r Repo) pruneOne(op *holding.Operation, c repo.Checkout, against comparer, idleFor time.Duration, p Pruned) Pruned {
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return p.stopped(err)
	}
	defer unlock()
	info := r.compare(c, against)
	if p = r.weighUp(info, against, idleFor, r.Registry.Read()); p.Fate != WouldRemove {
		return p
	}
	removed, err := r.remove(removal{op: op, info: info, deleteBranch: true})
	if err != nil {
		return p.stopped(err)
	}
	p.Fate, p.Removed, p.BranchDeleted = WasRemoved, &removed, removed.branchDeleted
	if removed.branchErr != nil {
		p.Reason += "; its branch stays: " + removed.branchErr.Error()
	}
	return p
}

// lastChanged is when anything in a folder last changed.
func lastChanged(root string) (latest time.Time) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir // git status rewrites a nested repository's index
		}
		if modified := disk.Modified(path); modified.After(latest) {
			latest = modified
		}
		return nil
	})
	return latest
}
