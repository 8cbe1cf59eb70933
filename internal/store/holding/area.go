// Package holding is a clone's holding area: what ccx has set aside instead of deleting or overwriting it.
//
// A change to a checkout is an Entry. Its record is written before anything changes, and says what each path and ref
// was before and will be after. Undo goes by the record and by what it finds on the disk, so it works the same after a
// change that finished, failed or was killed. Callers hold the clone's worktree lock while they change an entry.
// The exception is a change that ccx only saw: Record writes its entry afterwards, and needs no lock.
package holding

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Lifetime is how long an entry is kept.
const Lifetime = 14 * 24 * time.Hour

const recordName = "record.json"

// Area is the holding area of one clone.
type Area struct {
	repo.Clone
	Host host.Host
}

// Dir is the area's folder. The policy's prefix does not apply, so that no change of policy can hide an entry.
func (a Area) Dir() string { return filepath.Join(a.CommonDir, "ccx-coord", "held") }

func (a Area) git(dir string) git.Runner {
	return git.In(dir, a.Host.Env).NoTimeout().WithoutHooks()
}

// shared is for the refs and objects. In a partial clone it does not go to the remote for what is missing.
func (a Area) shared() git.Runner {
	return a.git(a.CommonDir).Using("--git-dir=" + a.CommonDir).With("GIT_NO_LAZY_FETCH=1")
}

// Operation is one run of a command, which may make several entries.
type Operation struct {
	ID      string
	area    Area
	kind    Kind
	session string
	entries int
}

// Start names a new operation. It writes nothing. session is empty unless an agent runs the command.
func (a Area) Start(kind Kind, session string) *Operation {
	var random [4]byte
	_, _ = rand.Read(random[:]) // it never fails
	return &Operation{ID: fmt.Sprintf("%x", random), area: a, kind: kind, session: session}
}

// Entry returns the operation's next entry, for the caller to fill in and Begin. The checkout is zero if only refs change.
func (o *Operation) Entry(c repo.Checkout, before, after Head) *Entry {
	o.entries++
	e := &Entry{
		Schema: schema, ID: fmt.Sprint(o.ID, "-", o.entries), Kind: o.kind, Session: o.session, Before: before, After: after, area: o.area,
	}
	e.setCheckout(c)
	if before.Branch != "" {
		ref := Ref{Name: Path("refs/heads/" + before.Branch), Before: before.Commit, After: before.Commit}
		if after.Branch == before.Branch {
			ref.After = after.Commit
		}
		e.Refs = []Ref{ref}
	}
	return e
}

// Begin writes the record, and protects the commits and staged files that it names. If that fails, it leaves nothing behind.
func (e *Entry) Begin() error {
	if err := disk.MakeShared(e.area.Dir()); err != nil {
		return err
	}
	if err := os.Mkdir(e.Dir(), 0o700); err != nil {
		return err
	}
	e.Time = e.area.Host.Now().UTC()
	err := e.enter(Started)
	if err == nil {
		err = e.pinRecorded()
	}
	if err != nil {
		_ = e.erase() // the first error is the cause
	}
	return err
}

// Entries lists the entries, newest first, and the folders that have no record that this release can read.
func (a Area) Entries() (entries []*Entry, unreadable []string) {
	folders, _ := os.ReadDir(a.Dir()) // Items reports an error
	for _, folder := range folders {
		dir := filepath.Join(a.Dir(), folder.Name())
		e := &Entry{area: a}
		data, err := os.ReadFile(filepath.Join(dir, recordName))
		switch {
		case err == nil && json.Unmarshal(data, e) == nil && e.Schema == schema && e.ID == folder.Name():
			if e.GitDir == "." && a.Primary != "" { // the clone may have moved
				e.Root = Path(a.Primary)
			}
			entries = append(entries, e)
		case !disk.Absent(err) || holdsAnything(dir):
			unreadable = append(unreadable, dir)
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.ID, a.ID)) })
	return entries, unreadable
}

// holdsAnything is false for the folder of an entry that was killed before it had a record.
func holdsAnything(dir string) bool {
	names, _ := os.ReadDir(dir)
	return slices.ContainsFunc(names, func(name os.DirEntry) bool { return !disk.IsTemporary(name.Name()) })
}

// Expires is when the entry will be deleted. It is zero if only a person can delete it.
func (e *Entry) Expires() time.Time {
	if e.Keep != "" || e.Interrupted() {
		return time.Time{}
	}
	return e.Time.Add(Lifetime)
}

// Expire deletes the entries that have outlived the Lifetime.
func (a Area) Expire() (err error) {
	entries, _ := a.Entries()
	for _, e := range entries {
		if expires := e.Expires(); e.State == Deleting || !expires.IsZero() && expires.Before(a.Host.Now()) {
			if e.Rewritten { // a ref for every rebase would pile up
				err = errors.Join(err, a.Forget(e.Item()))
			} else {
				err = errors.Join(err, e.Delete())
			}
		}
	}
	return err
}

// Abandon gives up undoing an entry, because newer work is in the way. It stays in the list if it has set anything aside.
func (e *Entry) Abandon() error {
	if e.Made || e.Rewritten {
		return e.Delete()
	}
	if e.Interrupted() {
		e.Keep = "it was interrupted"
	}
	return e.enter(Done)
}

// Delete deletes the entry for good. It first marks it, so that nothing half deleted can be taken for whole.
func (e *Entry) Delete() error {
	if e.enter(Deleting) != nil { // on a full disk, this is how to make room
		if err := os.Remove(filepath.Join(e.Dir(), recordName)); err != nil {
			return err
		}
	}
	return e.erase()
}

// erase takes the record last, so that whatever cannot be deleted stays listed.
func (e *Entry) erase() error {
	if err := e.unpin(); err != nil {
		return err
	}
	if err := e.dropOverflow(); err != nil {
		return err
	}
	parts, _ := os.ReadDir(e.Dir())
	for _, part := range parts {
		if part.Name() != recordName {
			if err := disk.RemoveAll(filepath.Join(e.Dir(), part.Name())); err != nil {
				return err
			}
		}
	}
	err := os.RemoveAll(e.Dir())
	_ = os.Remove(e.area.Dir()) // unless it has other entries
	_ = os.Remove(filepath.Dir(e.area.Dir()))
	return err
}
