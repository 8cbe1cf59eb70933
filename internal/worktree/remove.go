package worktree

import (
	"errors"
	"fmt"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/hint"
)

// Removed is a worktree that is gone, and what is left of it.
type Removed struct {
	Path     string   `json:"path"`
	Branch   string   `json:"branch"`
	Refs     []string `json:"refs"`             // that hold its tip and its uncommitted work
	Recover  []string `json:"recover"`          // the commands that bring those back
	KeptIn   string   `json:"keptIn,omitempty"` // the folder that has its small ignored files
	Kept     []string `json:"kept"`             // those files
	Dropped  []string `json:"dropped"`          // the ignored files and folders that went
	Released []string `json:"releasedClaims"`
}

// Remove takes a worktree away, and leaves its branch. force saves uncommitted work in refs, where it would otherwise refuse.
func (r Repo) Remove(name string, force bool) (Removed, error) {
	if force && r.Host.Env.IsAgent() {
		return Removed{}, hint.With(errors.New("only a person may remove a worktree by force"),
			"commit the work, or tell the user what is in the way")
	}
	unlock, err := r.lock(lockPatience)
	if err != nil {
		return Removed{}, err
	}
	defer unlock()
	checkout, err := r.find(name, r.Linked())
	if err != nil {
		return Removed{}, err
	}
	return r.remove(r.inspect(checkout), force)
}

// remove goes in an order that leaves the work reachable wherever it is cut short, and that running it again finishes.
func (r Repo) remove(info Info, force bool) (Removed, error) {
	found, err := r.admit(info, force)
	if err != nil {
		return Removed{}, err
	}
	removed := Removed{Path: info.Path, Branch: info.Branch, Refs: []string{}, Recover: []string{}}
	if err := r.preserve(&removed, info, found, force); err != nil {
		return Removed{}, retryable(fmt.Errorf("left %s as it is: %w", info.Path, err))
	}
	if !disk.Exists(info.Path) && !disk.Exists(trash(info.Path)) {
		r.Say("Its folder was missing already, so only git's record of it goes.")
	}
	if err := r.discard(&removed, info.checkout, found.modules); err != nil {
		return Removed{}, hint.With(fmt.Errorf("could not finish removing %s: %w", info.Path, err),
			"remove the cause, then run the same command again")
	}
	return removed, nil
}

// admit refuses a worktree that has an obstacle.
func (r Repo) admit(info Info, force bool) (found survey, err error) {
	if info.Error == "" {
		found, err = r.survey(info)
	}
	all := append(r.obstacles(info, r.Registry.Read()), found.obstacles...)
	if i := slices.IndexFunc(all, func(o obstacle) bool { return o.next != "" }); i >= 0 {
		return found, hint.With(&refusal{info.Path, all}, all[i].next)
	}
	if len(all) > 0 && !force {
		return found, hint.With(&refusal{info.Path, all},
			"deal with that first; or a person can add --force, which saves what would be lost and goes ahead")
	}
	return found, err
}

// preserve puts all that would be lost where it outlasts the worktree.
func (r Repo) preserve(removed *Removed, info Info, found survey, force bool) (err error) {
	var work snapshot
	if force {
		if work, err = r.snapshot(info.checkout, info.changes, found.hidden); err != nil {
			return err
		}
	}
	if force || info.Branch == "" && info.Head != "" && r.orphaned(info.Head) {
		if err := r.save(removed, info, work); err != nil {
			return err
		}
	}
	if err := r.keepIgnored(removed, found.ignored); err != nil {
		return err
	}
	if !r.unchanged(info, found, work) {
		return hint.With(errors.New("someone is working there at this moment"), "try again when they have finished")
	}
	return nil
}

// unchanged is the last look, since saving may have taken a while.
func (r Repo) unchanged(before Info, found survey, saved snapshot) bool {
	now := r.inspect(before.checkout)
	if now.Error != "" || now.Head != before.Head || !slices.Equal(now.changes, before.changes) {
		return false
	}
	if saved.taken() {
		if again, err := r.snapshot(now.checkout, now.changes, found.hidden); err != nil || again != saved {
			return false
		}
	}
	if len(r.firmObstacles(now, r.Registry.Read())) > 0 {
		return false
	}
	latest, _ := walk(now.Path)
	return latest.Equal(found.latest)
}
