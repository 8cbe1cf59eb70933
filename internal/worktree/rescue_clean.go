package worktree

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ccx/internal/text"
)

// clean takes the work out of the primary, by name alone, and leaves any file that has changed since it was copied.
func (r rescue) clean(copied prints) error {
	if r.git().Commit("HEAD") != r.head {
		return fmt.Errorf("it has left the commit %.12s meanwhile", r.head)
	}
	if err := r.secure(); err != nil {
		return err
	}
	var tracked, added, left []string
	for _, change := range r.changes {
		switch {
		case !copied.has(r.inPrimary(change.Path)):
			left = append(left, change.Path)
		case change.Untracked():
			added = append(added, change.Path)
		case strings.Contains(change.Code, "A"):
			added = append(added, change.Path)
			tracked = append(tracked, change.Path)
		default:
			tracked = append(tracked, change.Path)
		}
	}
	// What the last commit lacks goes first, to make room for what it has.
	for _, name := range added {
		if f := r.inPrimary(name); copied.has(f) {
			if err := f.remove(); err != nil {
				return err
			}
		}
	}
	late, err := r.revert(tracked, copied)
	left = slices.Concat(left, late)
	if err != nil || len(left) == 0 {
		return err
	}
	slices.Sort(left)
	return fmt.Errorf("left %s, which changed since the copy or would replace an ignored file", text.Some(slices.Compact(left), 5))
}

// secure saves the primary's work in a ref if the copy is no longer the same, as when an agent has gone on with it.
func (r rescue) secure() error {
	if r.prove() == nil {
		return nil
	}
	work, err := r.snapshot(r.Main(), r.changes, nil)
	if err != nil {
		return err
	}
	stash, err := r.asStash(work, r.head, "the primary")
	if err != nil {
		return err
	}
	ref, err := r.keep("rescued", r.to.Branch+"-work", stash)
	if err != nil {
		return err
	}
	r.sayf("The copy has changed since it was made, so the primary's version is kept too: git stash apply --index %s", ref)
	return nil
}

// revert gives the primary the last commit's version of some files, and returns those that it must leave.
// git restore would trip over a file that has become a folder.
func (r rescue) revert(tracked []string, copied prints) (left []string, err error) {
	if len(tracked) == 0 {
		return nil, nil
	}
	if err := runOn(r.git(), tracked, "reset", "--quiet"); err != nil {
		return nil, err
	}
	committed, err := r.indexOf(r.Primary)
	if err != nil {
		return nil, err
	}
	var cleared []string
	for _, name := range tracked {
		switch f := r.inPrimary(name); {
		case committed[name] == nil:
		case f.obstructed() || f.exists() && !copied.has(f):
			left = append(left, name)
		default:
			_ = os.Remove(f.path()) // if it stays, git says so
			cleared = append(cleared, name)
		}
	}
	if len(cleared) == 0 {
		return left, nil
	}
	// Unforced, it overwrites nothing that is saved at this moment.
	return left, r.git().Fed(cleared).Run("checkout-index", "--index", "-z", "--stdin")
}
