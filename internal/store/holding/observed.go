package holding

import (
	"cmp"
	"os"
	"path/filepath"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
)

// These are for a change that ccx did not make, but saw afterwards.

// Record writes the entry for a change that has happened. earlier puts what was at a path in its place in the entry, if anything was.
// The record comes last and is complete at once, so this needs no lock.
func (e *Entry) Record(earlier func(name Path, held string) error) (err error) {
	if err := cmp.Or(disk.MakeShared(e.area.Dir()), os.MkdirAll(e.Dir(), 0o700)); err != nil {
		return err
	}
	for i := 0; i < len(e.Files) && err == nil; i++ {
		f := &e.Files[i]
		held := filepath.Join(e.Dir(), filesPart, string(f.Name))
		_ = os.MkdirAll(filepath.Dir(held), 0o777) // a file may have had the folder's name, and then nothing was in it
		if err = earlier(f.Name, held); err == nil {
			f.Before, err = contentAt(held)
		}
		if now, unreadable := e.observe(f.Name); unreadable == nil {
			f.After = &now
		}
	}
	e.Time = e.area.Host.Now().UTC()
	if err == nil {
		err = e.pinRecorded()
	}
	if err == nil {
		err = e.enter(Done)
	}
	if err != nil {
		_ = e.erase() // the first error is the cause
	}
	return err
}

// FetchFromIndex gives the entry the files that were as the index had them. A hook could not, since git runs filters to write them.
func (e *Entry) FetchFromIndex() error {
	index := map[string]git.Staged{}
	for _, f := range e.Files {
		if f.FromIndex {
			index[string(f.Name)] = f.IndexBefore
		}
	}
	if len(index) == 0 {
		return nil
	}
	scratch := filepath.Join(e.Dir(), "index")
	defer func() { _ = os.Remove(scratch) }()
	g := e.git().With("GIT_INDEX_FILE="+scratch).Using("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
	if err := g.Stage(index); err != nil {
		return err
	}
	if err := g.Run("checkout-index", "--all", "--force", "--prefix="+filepath.ToSlash(filepath.Join(e.Dir(), filesPart))+"/"); err != nil {
		return err
	}
	for i, f := range e.Files {
		if f.FromIndex {
			before, err := fetched(e.Earlier(f.Name), f.After)
			if err != nil {
				return err
			}
			e.Files[i].Before, e.Files[i].FromIndex = before, false
		}
	}
	return e.Save()
}

// fetched gives a file the permissions that it has in the checkout, since git records only whether it is executable.
func fetched(held string, now *Content) (Content, error) {
	content, err := contentAt(held)
	if err != nil || now == nil || now.Sum == "" || !(content.Mode | now.Mode).IsRegular() || (content.Mode^now.Mode)&0o100 != 0 {
		return content, err
	}
	content.Mode = now.Mode
	return content, os.Chmod(held, now.Mode)
}

// Earlier is where the entry holds what was at a path, or "" if nothing was.
func (e *Entry) Earlier(name Path) string {
	if held := e.find(filesPart, name); !isFolder(held) {
		return held
	}
	return ""
}

// Names lists the paths that Apply would put back.
func (r Reversal) Names() (names []string) {
	for _, s := range r.steps {
		names = append(names, string(s.Name))
	}
	return names
}

// KeepPresent sets aside all that Apply would replace, as an entry that undoes the undo.
func (r Reversal) KeepPresent(op *Operation) (*Entry, error) {
	e := r.entry
	present := op.Entry(e.Checkout(), e.head(), e.Before)
	present.Refs = nil
	for _, ref := range e.Refs {
		present.Refs = append(present.Refs, Ref{Name: ref.Name, Before: e.area.value(ref.Name), After: ref.Before})
	}
	for _, s := range r.steps {
		present.Files = append(present.Files, File{Name: s.Name, IndexBefore: s.IndexAfter, IndexAfter: s.IndexBefore})
	}
	err := present.Record(func(name Path, held string) error {
		if now, err := e.observe(name); err != nil || now == (Content{}) {
			return err
		}
		return copyFile(e.path(name), held)
	})
	if err != nil {
		return nil, err
	}
	for i, s := range r.steps {
		present.Files[i].After = &s.Before
	}
	var commits []string
	for _, ref := range present.Refs {
		commits = append(commits, ref.Before)
	}
	return present, cmp.Or(present.pin(commits), present.Save())
}

// FinishAsFound is Finish for a change to files alone, which leaves the index as it is.
func (e *Entry) FinishAsFound() error {
	for i, f := range e.Files {
		if now, err := e.observe(f.Name); err == nil {
			e.Files[i].After = &now
		}
	}
	return e.enter(Done)
}
