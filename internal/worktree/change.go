package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// Held returns the clone's holding area.
func (r Repo) Held() holding.Area { return holding.Area{Clone: r.Clone, Host: r.Host} }

// start names an operation that can be undone. An agent's belongs to its session.
func (r Repo) start(kind holding.Kind) *holding.Operation {
	if caller := r.caller(); caller.IsAgent {
		return r.Held().Start(kind, caller.Session)
	}
	return r.Held().Start(kind, "")
}

// UndoCommand is the command that undoes an operation.
func (r Repo) UndoCommand(args ...string) string {
	return r.UndoIn(r.Host.Dir, args...).String()
}

// UndoIn is the same, to run in another folder.
func (r Repo) UndoIn(cwd string, args ...string) text.Command {
	return slices.Replace(r.Command(cwd, args...), 1, 2, "undo")
}

// expire deletes the old entries. The commands that add one call it, so nothing needs to run in the background.
func (r Repo) expire() {
	if err := r.Held().Expire(); err != nil {
		r.sayf("warning: could not delete an expired entry of the holding area: %v", err)
	}
}

func (r Repo) headOf(c repo.Checkout) holding.Head {
	return holding.Head{Branch: r.Branch(c), Commit: r.at(c).Commit("HEAD")}
}

// planChange returns the entry for taking a checkout to another commit. It fails if that would destroy what git does not track.
func (r Repo) planChange(op *holding.Operation, c repo.Checkout, to holding.Head) (*holding.Entry, error) {
	e := op.Entry(c, r.headOf(c), to)
	from := e.Before.Commit
	if from == "" {
		from, _ = r.git().EmptyTree() // the comparison fails too
	}
	after, err := r.git().StagedChanges(from, to.Commit)
	if err == nil {
		err = e.Plan(after)
	}
	if err != nil {
		return nil, err
	}
	return e, inTheWay(e.InTheWay())
}

func inTheWay(names []string) error {
	if len(names) == 0 {
		return nil
	}
	return hint.With(fmt.Errorf("%s would be overwritten", text.Some(names, 5)), "move that out of the way, then try again")
}

// carryOut makes the change that an entry plans. It writes the record, sets aside all that will be replaced, and then calls act.
// If any of that fails, it puts everything back, and the error says how far that worked. The files in move leave the checkout first.
func (r Repo) carryOut(e *holding.Entry, move []string, act func() error) error {
	submodules := e.Submodules()
	if len(submodules) > 0 {
		e.Keep = "it has the folder of the submodule " + text.List(submodules)
	}
	if err := e.CheckWritable(); err != nil {
		return unchanged(err, e)
	}
	if err := e.Begin(); err != nil {
		return unchanged(err, e)
	}
	err := e.SetAside(move...)
	if err == nil {
		err = act()
	}
	if err == nil {
		err = checkWritten(e)
	}
	if err != nil {
		return r.rollBackAfter(err, e)
	}
	if err := e.Finish(); err != nil {
		r.sayf("warning: the change is complete, but its record does not say so: %v", err)
	}
	if len(submodules) > 0 {
		r.sayf("Set aside the folder of the submodule %s, since other files take its place.", text.List(submodules))
	}
	return nil
}

func checkWritten(e *holding.Entry) error {
	names, err := e.Unwritten()
	if len(names) > 0 {
		return fmt.Errorf("git could not replace %s", text.Some(names, 5))
	}
	return err
}

// partlyChanged is the error for a change that failed and could not be taken back in full.
type partlyChanged struct{ error }

func (e partlyChanged) Unwrap() error { return e.error }

// IsPartlyChanged reports whether an error left a checkout neither as it was nor as it should be.
func IsPartlyChanged(err error) bool {
	_, is := errors.AsType[partlyChanged](err)
	return is
}

func (r Repo) rollBackAfter(cause error, e *holding.Entry) error {
	switch changed, err := e.Revert(); {
	case err != nil:
		return hint.Run(partlyChanged{fmt.Errorf("%w; %s is partly changed, and cannot be put back: %w", cause, e.Root, err)},
			"remove the cause, then run the same command again, or: ", r.UndoCommand(e.ID))
	case len(changed) > 0:
		return hint.With(partlyChanged{fmt.Errorf("%w; all is as it was, except for %s, which changed meanwhile",
			cause, text.Some(changed, 5))}, "look at git status in "+string(e.Root))
	}
	return unchanged(cause, e)
}

func unchanged(cause error, e *holding.Entry) error {
	return retryable(fmt.Errorf("%w; %s is as it was", cause, cmp.Or(string(e.Root), e.Before.Branch)))
}

// rollBackInterrupted takes back the unfinished entries that a command is about to do again, so that running it again finishes it.
// The caller has the lock, so whatever wrote such an entry has ended.
func (r Repo) rollBackInterrupted(concerns func(*holding.Entry) bool) error {
	entries, _ := r.Held().Entries()
	for _, e := range entries {
		if !e.Interrupted() || !concerns(e) || !r.mayUndo(e) {
			continue
		}
		movesHead := e.Kind != holding.Rescue && e.Kind != holding.Undo && e.Removed == nil && !e.Rewritten
		if movesHead && e.State == holding.Started && e.Arrived() { // only its record is unfinished, and others may have built on it
			if err := e.Finish(); err != nil {
				return err
			}
			continue
		}
		_, err := r.undoEntry(e, "")
		if _, blocked := errors.AsType[newerWork](err); blocked {
			r.sayf("warning: an earlier %s was interrupted, and cannot be taken back: %v", e.Kind, err)
			err = e.Abandon()
		} else if err == nil {
			r.sayf("Took back the part that an interrupted %s had done.", e.Kind)
		}
		if err != nil {
			return retryable(fmt.Errorf("cannot take back an interrupted %s: %w", e.Kind, err))
		}
	}
	return nil
}

// changesTo returns a test for whether an entry has changed files in a checkout.
func changesTo(c repo.Checkout) func(*holding.Entry) bool {
	return func(e *holding.Entry) bool { return e.Removed == nil && e.GitDir != "" && e.Checkout() == c }
}

// common lists the names that are in both of two sorted lists.
func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool {
		_, found := slices.BinarySearch(b, name)
		return !found
	})
}
