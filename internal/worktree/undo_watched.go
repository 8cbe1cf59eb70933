package worktree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// undoWatched takes back what changed in the primary during a tool call. Some of that may have been a person's doing,
// so it keeps what it replaces, and it leaves alone the files that have changed since. With to, the changes go to that worktree first.
func (r Repo) undoWatched(e *holding.Entry, to string, undone *Undone) error {
	if err := e.FetchFromIndex(); err != nil {
		return err
	}
	reversal, err := r.reversalOf(e)
	if _, blocked := errors.AsType[newerWork](err); blocked {
		return hint.With(errors.New(err.Error()), "nothing was changed; the earlier versions of uncommitted files are in "+e.Dir())
	} else if err != nil {
		return err
	}
	undone.Files, undone.LeftAlone = reversal.Names(), reversal.Changed
	if len(undone.Files) == 0 && e.Before == e.After && len(reversal.Changed) > 0 {
		return hint.With(fmt.Errorf("there is newer work in %s", text.Some(reversal.Changed, mostNames)),
			"nothing was changed; the earlier versions are in "+e.Dir())
	}
	op := r.start(holding.Undo)
	if to != "" {
		if undone.MovedTo, err = r.carryOver(op, e, undone.Files, to); err != nil {
			return err
		}
	}
	present, err := reversal.KeepPresent(op)
	if err != nil {
		return err
	}
	undone.Redo = present.ID
	return r.apply(e, reversal)
}

// version is what a file holds. The zero version is no file.
type version struct {
	mode    fs.FileMode
	content []byte // of a symlink, its target
}

func (v version) exists() bool { return v.content != nil }

func (v version) equals(other version) bool {
	const kind = fs.ModeType | 0o100
	return v.exists() == other.exists() && v.mode&kind == other.mode&kind && bytes.Equal(v.content, other.content)
}

func readVersion(path string) (version, error) {
	info, err := os.Lstat(path)
	switch {
	case path == "" || disk.Absent(err) || err == nil && info.IsDir():
		return version{}, nil
	case err != nil:
		return version{}, err
	case info.Mode().IsRegular():
		content, err := os.ReadFile(path)
		return version{info.Mode(), content}, err
	}
	target, err := os.Readlink(path)
	return version{info.Mode(), []byte(target)}, err
}

func (v version) writeTo(path string) error {
	if !v.exists() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if v.mode&fs.ModeSymlink != 0 {
		return os.Symlink(string(v.content), path)
	}
	return disk.Replace(path, v.content, v.mode.Perm())
}

// carryOver makes the same changes to some files in a worktree, and returns its root. It merges, so that
// a person's uncommitted edits stay behind and the worktree's own stay there. It changes nothing if a file conflicts.
func (r Repo) carryOver(op *holding.Operation, e *holding.Entry, files []string, to string) (string, error) {
	if e.Before.Commit != e.After.Commit && !r.git().IsAncestor(e.Before.Commit, e.After.Commit) {
		return "", hint.With(errors.New("the call checked out other commits, which are no change to move"), "leave out --to")
	}
	c, err := r.checkoutFor(to, e.Before.Commit)
	if err != nil {
		return "", err
	}
	if others := r.Registry.Read().In(c); !c.Linked() || len(others) > 0 && r.caller().IsAgent {
		return "", hint.With(fmt.Errorf("%s is the primary, or another session is in it", c.Root), "name a worktree of your own")
	}
	results, conflicts := map[string]version{}, []string(nil)
	for _, name := range files {
		switch result, changes, err := r.mergeInto(c, e, name); {
		case err != nil:
			conflicts = append(conflicts, name)
		case changes:
			results[name] = result
		}
	}
	if len(conflicts) > 0 {
		return "", hint.Run(fmt.Errorf("the changes to %s do not apply in %s", text.Some(conflicts, mostNames), c.Root),
			"nothing was changed; undo them without --to, then run the command again in the worktree: ", r.UndoCommand(e.ID))
	}
	return c.Root, r.writeVersions(op, c, results)
}

var errConflict = errors.New("the two changes conflict")

func (r Repo) mergeInto(c repo.Checkout, e *holding.Entry, name string) (result version, changes bool, err error) {
	target := filepath.Join(c.Root, name)
	base, baseErr := readVersion(e.Earlier(holding.Path(name)))
	theirs, theirErr := readVersion(filepath.Join(r.Primary, name))
	ours, ourErr := readVersion(target)
	switch err := errors.Join(baseErr, theirErr, ourErr); {
	case err != nil:
		return result, false, err
	case theirs.equals(base) || theirs.equals(ours):
		return result, false, nil
	case disk.Resolve(filepath.Dir(target)) != filepath.Dir(target) || !ours.exists() && disk.Exists(target):
		return result, false, errConflict // a link or a folder is in the way
	case ours.equals(base):
		return theirs, true, nil
	case slices.ContainsFunc([]version{base, ours, theirs}, func(v version) bool { return !v.exists() || !v.mode.IsRegular() }):
		return result, false, errConflict
	}
	merged, clean := git.Merge(r.Host.Env, base.content, ours.content, theirs.content)
	if !clean {
		return result, false, errConflict
	}
	return version{ours.mode ^ (base.mode ^ theirs.mode), append([]byte{}, merged...)}, true, nil
}

func (r Repo) writeVersions(op *holding.Operation, c repo.Checkout, results map[string]version) error {
	if len(results) == 0 {
		return nil
	}
	var names []string
	for name := range results {
		names = append(names, name)
	}
	e := op.Entry(c, r.headOf(c), r.headOf(c))
	index, err := r.at(c).Staged(names)
	if err == nil {
		err = e.Plan(index)
	}
	if err == nil {
		err = e.Begin()
	}
	if err != nil {
		return err
	}
	err = e.SetAside(names...)
	for _, name := range names {
		if err == nil {
			err = results[name].writeTo(filepath.Join(c.Root, name))
		}
	}
	if err = errors.Join(err, e.FinishAsFound()); err != nil {
		return r.rollBackAfter(err, e)
	}
	return nil
}
