package holding

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
)

// Reversal is how a change to a checkout would be undone, given what is there now.
type Reversal struct {
	// Moved lists HEAD and the refs that have moved since. While there is one, nothing may be undone.
	Moved []string
	// Changed lists the paths that have newer work. Apply leaves them alone.
	Changed []string

	entry *Entry
	steps []step
}

// step is what to do about one path.
type step struct {
	File
	now          Content
	write, stage bool // the file, or the index, is not as it was before
	changed      bool
	err          error
}

// Reversal looks at the checkout, and changes nothing.
func (e *Entry) Reversal() (Reversal, error) {
	r := Reversal{entry: e, Moved: e.moved()}
	if len(e.Files) == 0 {
		return r, nil
	}
	index, err := e.git().Staged(e.Names())
	if err != nil {
		return r, err
	}
	inPlace := map[Path]bool{} // the submodules' folders that were not moved yet, or are back already
	for _, name := range e.Submodules() {
		inPlace[Path(name)] = e.Interrupted() && e.find(filesPart, Path(name)) == ""
	}
	steps := parallel.Map(e.Files, func(f File) step { return e.stepFor(f, index[string(f.Name)], inPlace[f.Name] || f.isIn(inPlace)) })
	leaving := nameSet{}
	for _, s := range steps {
		if s.write && !s.changed && s.now != (Content{}) {
			leaving.add(s.Name)
		}
	}
	for _, s := range steps {
		switch {
		case s.err != nil:
			return r, s.err
		case s.changed || s.write && s.existed() && e.obstacle(s.Name, leaving) != "":
			r.Changed = append(r.Changed, string(s.Name))
		default:
			r.steps = append(r.steps, s)
		}
	}
	return r, nil
}

func (e *Entry) stepFor(f File, staged git.Staged, inPlace bool) step {
	// An undo may have been killed between an entry and its flags, so it stages each path again.
	s := step{File: f, stage: e.State == Undoing || !reflect.DeepEqual(staged, f.IndexBefore)}
	s.changed = !staged.SameContent(f.IndexBefore) && !staged.SameContent(f.IndexAfter) && (e.State != Undoing || staged.Exists())
	if inPlace {
		return s
	}
	var unreadable error
	s.now, unreadable = e.observe(f.Name)
	s.write = s.now != f.Before
	switch lost := f.existed() && e.find(filesPart, f.Name) == ""; {
	case !s.write:
	case lost && e.Interrupted(): // the change never got as far as this file, or it is back already
		s.write = false
	case lost:
		s.err = fmt.Errorf("%s is missing from %s", f.Name, cmp.Or(string(e.Overflow), e.Dir()))
	case unreadable != nil || !e.wrote(f, s.now):
		s.changed = true
	}
	return s
}

// wrote reports whether the change itself left this content at a path, so that replacing it loses nothing.
func (e *Entry) wrote(f File, now Content) bool {
	switch {
	case now == Content{}:
		return e.Interrupted() || f.After != nil && *f.After == now || !f.IndexAfter.Exists() || f.IndexAfter.IsSubmodule()
	case f.After != nil:
		return *f.After == now
	case !f.IndexAfter.Exists():
		return false
	}
	id := f.IndexAfter.Versions[0].ID
	if now.Mode.IsRegular() {
		if filtered, _ := e.git().Output("hash-object", "--", string(f.Name)); filtered == id {
			return true
		}
	}
	blob, err := e.git().Raw("cat-file", "blob", id)
	if err != nil || disk.Sum(blob) == now.Sum {
		return err == nil
	}
	start, err := disk.Read(e.path(f.Name), int64(len(blob)))
	return e.State == Started && err == nil && bytes.HasPrefix(blob, start) // git was stopped while it wrote the file
}

// Revert undoes as much of a change as it can, and returns the paths that it has left because they have newer work.
func (e *Entry) Revert() (changed []string, err error) {
	reversal, err := e.Reversal()
	if err != nil {
		return nil, err
	}
	return reversal.Changed, reversal.Apply()
}

// Apply undoes the change, except at the Changed paths. The entry is deleted unless it holds an earlier version of one.
func (r Reversal) Apply() error {
	e := r.entry
	if len(r.Moved) > 0 {
		return fmt.Errorf("%s moved meanwhile", text.List(r.Moved))
	}
	if e.State == Done { // any other is known to be unfinished already, and a full disk must not stop its undoing
		if err := e.enter(Undoing); err != nil {
			return err
		}
	}
	if err := r.putBackIndex(); err != nil {
		return err
	}
	if err := r.putBackFiles(); err != nil {
		return err
	}
	if err := errors.Join(e.putBackRefs(), e.putBackHead(), e.putBackLFS()); err != nil {
		return err
	}
	e.Files = slices.DeleteFunc(e.Files, func(f File) bool { return !slices.Contains(r.Changed, string(f.Name)) || !e.holdsOnlyCopy(f) })
	if len(e.Files) == 0 {
		return e.Delete()
	}
	e.After, e.Refs = e.Before, nil
	return e.enter(Done)
}

// holdsOnlyCopy reports whether the entry has a version of a path that the commit before the change lacks.
func (e *Entry) holdsOnlyCopy(f File) bool {
	held := e.find(filesPart, f.Name)
	committed, _ := e.git().Output("rev-parse", "--verify", "--quiet", e.Before.Commit+":"+string(f.Name))
	if f.IndexBefore.Exists() && f.IndexBefore.Versions[0].ID != committed {
		return true
	}
	if held == "" {
		return false
	}
	id, err := e.git().Output("hash-object", "--path="+string(f.Name), "--", held)
	return err != nil || id != committed
}

func (r Reversal) putBackIndex() error {
	index := map[string]git.Staged{}
	for _, s := range r.steps {
		if s.stage {
			index[string(s.Name)] = s.IndexBefore
		}
	}
	return r.entry.git().Stage(index)
}

// putBackFiles takes all the new files away before it brings any old one, since a file may have become a folder.
func (r Reversal) putBackFiles() error {
	e := r.entry
	for _, s := range r.steps {
		if s.write && s.now != (Content{}) && disk.Exists(e.path(s.Name)) {
			if err := e.replace(s); err != nil {
				return fmt.Errorf("cannot put back %s: %w", s.Name, err)
			}
		}
		if s.IndexAfter.IsSubmodule() && !s.IndexBefore.IsSubmodule() {
			removeEmpty(e.path(s.Name))
		}
	}
	var made []Folder
	for _, folder := range e.Folders {
		if os.Mkdir(e.path(folder.Name), 0o700) == nil {
			made = append(made, folder)
		}
	}
	for _, s := range r.steps {
		if held := e.find(filesPart, s.Name); s.write && s.existed() && held != "" {
			removeEmpty(e.path(s.Name))
			if err := moveOut(held, e.path(s.Name)); err != nil {
				return err
			}
		} else if s.IndexBefore.IsSubmodule() && !s.IndexBefore.SkipWorktree {
			_ = os.MkdirAll(e.path(s.Name), 0o777) // or git shows it as deleted
		}
	}
	for _, folder := range slices.Backward(made) {
		_ = os.Chmod(e.path(folder.Name), folder.Mode) // the files matter more
	}
	if len(r.steps) > 0 {
		_ = e.git().Run("update-index", "-q", "--refresh") // it only saves later commands some time
	}
	return nil
}

// replace takes away a file that the change wrote.
func (e *Entry) replace(s step) error {
	if earlier := e.find(replacedPart, s.Name); earlier != "" { // from an undo that was killed
		if err := os.Remove(earlier); err != nil {
			return err
		}
	}
	return e.take(s.Name, replacedPart, s.now)
}

// Redirect makes the entry's files go to another checkout, which must have no uncommitted work at their paths.
// Its HEAD and all refs then stay as they are. Nothing is written before the Reversal is applied.
func (e *Entry) Redirect(c repo.Checkout) error {
	e.setCheckout(c)
	e.After, e.Refs = e.Before, nil
	index, err := e.git().Staged(e.Names())
	for i, f := range e.Files {
		e.Files[i].After, e.Files[i].IndexAfter = nil, index[string(f.Name)]
	}
	return err
}
