package worktree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
)

// Undo reverses an operation, or one entry of it. With no id, that is the latest. to names another place for what comes back.
// With an error, it still returns what it has undone.
func (r Repo) Undo(id, to string) (all []Undone, err error) {
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.rollBackInterrupted(func(e *holding.Entry) bool { return e.Kind == holding.Undo }); err != nil {
		return nil, err
	}
	r.dropScratch()
	entries, err := r.entriesOf(id)
	if err != nil {
		return nil, err
	}
	if to != "" {
		if len(entries) > 1 && entries[0].Kind == holding.Prune {
			return nil, r.seeList(errors.New("that prune removed several worktrees, and --to names one place"), "name one of them")
		}
		entries = entries[:1]
	}
	var failures []error
	for _, e := range entries {
		undone, err := r.undoEntry(e, to)
		_, blocked := errors.AsType[newerWork](err)
		switch {
		case err == nil:
			all = append(all, undone)
		case blocked && len(all) > 0 && (e.Made || e.Rewritten):
			// The worktree that a rescue made or a land rebased is in use, which takes nothing from the rest.
			r.sayf("%s stays as it is: %v.", e.Root, err)
			failures = append(failures, e.Abandon())
		case e.Kind == holding.Prune: // its entries do not depend on each other
			failures = append(failures, r.cannotUndo(e, err))
		default:
			return all, r.cannotUndo(e, err)
		}
	}
	return all, errors.Join(failures...)
}

func (r Repo) cannotUndo(e *holding.Entry, cause error) error {
	err := fmt.Errorf("cannot undo the %s %s: %w", e.Kind.Noun(), e.ID, cause)
	switch _, blocked := errors.AsType[newerWork](err); {
	case !blocked:
		return retryable(err)
	case e.Removed != nil || len(e.Files) > 0:
		return hint.Run(err, "this puts it somewhere else: ", r.UndoCommand(e.ID, "--to", "PATH"))
	}
	return r.seeList(err, "to undo an earlier operation, give its id")
}

func (r Repo) seeList(err error, advice string) error {
	return hint.Run(err, advice+"; this shows what is kept: ", r.UndoCommand("--list"))
}

func (r Repo) mayUndo(e *holding.Entry) bool {
	return !r.caller().IsAgent || e.Session != "" && e.Session == r.caller().Session
}

// Latest is the newest entry of the operation that Undo reverses if it is given no id.
func (r Repo) Latest() (*holding.Entry, error) {
	entries, err := r.entriesOf("")
	if err != nil {
		return nil, err
	}
	return entries[0], nil
}

// entriesOf lists the entries that an id stands for, newest first.
func (r Repo) entriesOf(id string) ([]*holding.Entry, error) {
	all, _ := r.Held().Entries()
	all = slices.DeleteFunc(all, func(e *holding.Entry) bool { return e.State == holding.Deleting || id == "" && e.Kind == holding.Undo })
	if id == "" && len(all) == 0 {
		if items, _ := r.Held().Items(); len(items) > 0 {
			err := errors.New("there is nothing to undo, but ccx has saved work here")
			return nil, r.seeList(err, "give its id to learn how to get it back")
		}
		const scope = "undo covers remove, prune, rescue, restore, selfheal and land, and an agent's changes to the primary"
		return nil, hint.With(errors.New("there is nothing to undo"), scope)
	}
	if id == "" {
		id = all[0].Operation()
	}
	named := slices.DeleteFunc(slices.Clone(all), func(e *holding.Entry) bool { return e.ID != id && e.Operation() != id })
	switch {
	case len(named) == 0:
		return nil, r.noEntry(id)
	case r.mayUndo(named[0]):
		return named, nil
	}
	next := text.Run("ask the user to run: ", r.UndoCommand(id))
	if i := slices.IndexFunc(all, r.mayUndo); i >= 0 {
		next = next.Prefix("this session's latest is " + all[i].Operation() + "; for the other, ")
	}
	err := fmt.Errorf("the %s %s was not this session's, and an agent may undo only its own", named[0].Kind.Noun(), id)
	return nil, hint.Advise(err, next)
}

// noEntry explains an id that undo cannot act on. For saved work, it says how to get that back.
func (r Repo) noEntry(id string) error {
	items, _ := r.Held().Items() // without them, the plain answer must do
	i := slices.IndexFunc(items, func(item holding.Item) bool { return item.ID == id && item.Entry == nil })
	if i < 0 {
		return r.seeList(fmt.Errorf("%s keeps nothing under the id %.100q", r.Name(), id), "it may have been undone, or have expired")
	}
	next := text.Prose("copy what you need from " + items[i].Location)
	switch {
	case items[i].Kind != holding.SavedRef:
	case regexp.MustCompile(`-(work|autostash)-[\d-]+$`).MatchString(id):
		checkOut := text.Command{"git", "-C", r.Name(), "worktree", "add", "--detach", "PATH", id + "^"}
		apply := text.Command{"git", "stash", "apply", "--index", id}
		next = text.Run("run: ", checkOut.String()).Suffix("; then, in PATH: " + apply.String())
	default:
		next = text.Run("run: ", text.Command{"git", "-C", r.Name(), "worktree", "add", "--detach", "PATH", id}.String())
	}
	return hint.Advise(fmt.Errorf("%s has no record that says how to put it back", id), next)
}

// Kept lists all that the clone keeps, with sizes, newest first.
func (r Repo) Kept() ([]holding.Item, error) {
	items, err := r.Held().Items()
	return parallel.Map(items, r.Held().Measure), err
}

// Forget deletes for good all that has been kept for at least some time. With an error, it still returns what it has deleted.
func (r Repo) Forget(age time.Duration) (forgotten []holding.Item, err error) {
	if r.caller().IsAgent {
		return nil, hint.With(errors.New("only a person may delete what is set aside"), "tell the user why you want it gone")
	}
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return nil, err
	}
	defer unlock()
	items, err := r.Kept()
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		switch {
		case max(r.Host.Now().Sub(item.Time), 0) < age:
		case item.Entry != nil && item.Entry.Interrupted():
			r.sayf("The %s %s stays, since it was interrupted. Undo it, or run its command again.", item.Kind, item.ID)
		default:
			if failure := r.Held().Forget(item); failure != nil {
				err = errors.Join(err, retryable(fmt.Errorf("cannot delete all of %s: %w", item.ID, failure)))
			} else {
				forgotten = append(forgotten, item)
			}
		}
	}
	return forgotten, err
}
