package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/repo"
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
		return Removed{}, hint.With(errors.New("only a person may remove a worktree by force"), "commit the work, or tell the user what is in the way")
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
	removed := Removed{Path: info.Path, Branch: info.Branch, Refs: []string{}, Recover: []string{}, Released: []string{}}
	var saved snapshot
	if force {
		saved, err = r.snapshot(info, found.hidden)
	}
	if err == nil {
		err = r.save(&removed, info, saved, force)
	}
	if err == nil {
		err = r.keepIgnored(&removed, found.ignored)
	}
	if err == nil {
		err = r.unchanged(info, found, saved)
	}
	if err == nil && !disk.Exists(info.Path) && !disk.Exists(trash(info.Path)) {
		r.Say("Its folder was missing already, so only git's record of it goes.")
	}
	if err != nil {
		return Removed{}, hint.With(fmt.Errorf("left %s as it is: %w", info.Path, err), cmp.Or(hint.Of(err), "remove the cause, then try again"))
	}
	if err := r.discard(&removed, info.checkout, found.modules); err != nil {
		return Removed{}, hint.With(fmt.Errorf("could not finish removing %s: %w", info.Path, err), "remove the cause, then run the same command again")
	}
	return removed, nil
}

// admit refuses a worktree that has an obstacle.
func (r Repo) admit(info Info, force bool) (found survey, err error) {
	if info.Error == "" {
		found, err = r.survey(info)
	}
	obstacles := append(r.obstacles(info, r.Registry.Read()), found.obstacles...)
	next := "deal with that or, to save what would be lost and go ahead, a person can add --force"
	if i := slices.IndexFunc(obstacles, func(o obstacle) bool { return o.next != "" }); i >= 0 {
		next = obstacles[i].next
	} else if force || len(obstacles) == 0 {
		return found, err
	}
	return found, hint.With(&refusal{info.Path, obstacles}, next)
}

// refusal says that a worktree was not removed, for reasons of its own.
type refusal struct {
	path      string
	obstacles []obstacle
}

func (e *refusal) Error() string { return "will not remove " + e.path + ": " + describe(e.obstacles) }

// unchanged is the last look, since saving may have taken a while.
func (r Repo) unchanged(before Info, found survey, saved snapshot) error {
	now := r.inspect(before.checkout)
	same := now.Error == "" && now.Head == before.Head && slices.Equal(now.changes, before.changes)
	if same && saved != (snapshot{}) {
		again, err := r.snapshot(now, found.hidden)
		same = err == nil && again == saved
	}
	occupied := slices.ContainsFunc(r.obstacles(now, r.Registry.Read()), func(o obstacle) bool { return o.next != "" })
	if latest, _ := walk(now.Path); !same || occupied || !latest.Equal(found.latest) {
		return hint.With(errors.New("someone is working there at this moment"), "try again when they have finished")
	}
	return nil
}

// trash is where a worktree's folder goes to be deleted. Half deleted in its own place, it could pass for a part of the primary.
func trash(root string) string {
	return filepath.Join(filepath.Dir(root), ".ccx-removed-"+disk.Sum([]byte(root))[:12])
}

// discard drops git's record last, since that is how a second run finds what is left.
func (r Repo) discard(removed *Removed, c repo.Checkout, keepModules bool) error {
	if disk.Exists(c.Root) {
		if err := cmp.Or(removeAll(trash(c.Root)), os.Rename(c.Root, trash(c.Root))); err != nil {
			return err
		}
	}
	if err := removeAll(trash(c.Root)); err != nil {
		return err
	}
	claims, _ := r.Claims().List() // a corrupt one is nobody's
	for _, claim := range claims {
		if claim.HeldBy(c.Root) {
			if _, err := r.Claims().Release(claim.Key, c.Root, false); err != nil {
				return err
			}
			removed.Released = append(removed.Released, claim.Key)
		}
	}
	if disk.Exists(c.Root) {
		return errors.New("something has made its folder again")
	}
	if keepModules {
		if err := r.keepModules(removed, c.GitDir); err != nil {
			return err
		}
	}
	// Only this one's record goes. git worktree prune would drop those on unmounted disks too.
	err := r.in(r.CommonDir).Using("--git-dir=.").Run("worktree", "remove", "--force", "--force", "--", c.Root)
	if err != nil { // as when git knows it by a symlink, which now leads nowhere
		err = os.RemoveAll(c.GitDir)
	}
	if err == nil && slices.Contains(r.Worktrees(), c.Root) {
		err = errors.New("git still lists it")
	}
	return err
}

// removeAll also gets through folders that a build tool has made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
