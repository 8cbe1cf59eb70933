package team

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
)

// Claim is one worktree's hold on a piece of work.
type Claim struct {
	Schema    int    `json:"schema"`
	Key       string `json:"key"`
	Note      string `json:"note"`
	Branch    string `json:"branch"`
	Worktree  string `json:"worktree"`
	Claimed   string `json:"claimed"` // RFC 3339, kept as it was written
	Refreshed string `json:"refreshed,omitempty"`
}

// HeldBy reports whether the claim belongs to the checkout at root.
func (c Claim) HeldBy(root string) bool { return isAt(c.Worktree, root) }

// HolderExists reports whether the claim's worktree is still a checkout.
func (c Claim) HolderExists() bool { return exists(c.Worktree) }

// Holder describes who has the claim.
func (c Claim) Holder() string {
	holder := c.Worktree
	if !c.HolderExists() {
		holder += ", which no longer exists"
	}
	if c.Note != "" {
		holder += fmt.Sprintf(" (%.200q)", c.Note)
	}
	return holder
}

// HeldError says that another worktree has the claim.
type HeldError struct {
	Key   Key
	claim Claim
}

func (e *HeldError) Error() string {
	return fmt.Sprintf("%q is claimed by %s", e.claim.Key, e.claim.Holder())
}

// CorruptError says that a claim's record cannot be read.
type CorruptError struct {
	Key Key
	err error
}

func (e *CorruptError) Error() string { return "corrupt claim: " + e.err.Error() }

// Claims is the state folder of a clone.
type Claims string

func (s Claims) dir() string         { return filepath.Join(string(s), "claims") }
func (s Claims) path(key Key) string { return filepath.Join(s.dir(), string(key)+".json") }

// Get returns the claim on a key, if there is one.
func (s Claims) Get(key Key) (claim Claim, held bool, err error) {
	if len(key) > maxKey {
		return Claim{}, false, nil
	}
	claim, err = jsonfile.Read[Claim](s.path(key))
	switch {
	case disk.Absent(err):
		return Claim{}, false, nil
	case errors.Is(err, fs.ErrPermission):
		return Claim{}, false, hint.Advise(err, OpenUp(string(s)))
	case err == nil && claim.Worktree == "":
		err = fmt.Errorf("%s names no worktree", s.path(key))
	case err == nil && claim.Schema > schema:
		err = fmt.Errorf("%s was written by a newer ccx", s.path(key))
	}
	if err != nil {
		return Claim{}, false, &CorruptError{key, err}
	}
	claim.Schema, claim.Key = schema, cmp.Or(claim.Key, string(key))
	return claim, true, nil
}

// List returns every claim that can be read, and an error for each that cannot.
func (s Claims) List() (claims []Claim, faults []error) {
	entries, err := os.ReadDir(s.dir())
	if err != nil && !disk.Absent(err) {
		return nil, []error{err}
	}
	for _, entry := range entries {
		if key, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			switch claim, held, err := s.Get(Key(key)); {
			case err != nil:
				faults = append(faults, err)
			case held:
				claims = append(claims, claim)
			}
		}
	}
	return claims, faults
}

// Take makes a claim, or refreshes it if its worktree holds it already. An empty note keeps the old one.
// It fails if another worktree has the key, or one of its synonyms under the kinds.
func (s Claims) Take(claim Claim, kinds []string) (Claim, error) {
	if err := checkLength("note", claim.Note); err != nil {
		return claim, err
	}
	key, unlock, err := s.lock(claim.Key)
	if err != nil {
		return claim, err
	}
	defer unlock()
	for _, synonym := range key.Synonyms(kinds)[1:] {
		if rival, held, _ := s.Get(synonym); held && !rival.HeldBy(claim.Worktree) && rival.HolderExists() {
			return claim, &HeldError{synonym, rival}
		}
	}
	if err := disk.MakeShared(s.dir()); err != nil {
		return claim, err
	}
	claim.Schema = schema
	if err := create(s.path(key), claim); !errors.Is(err, fs.ErrExist) {
		return claim, err
	}
	old, _, err := s.Get(key)
	if err != nil {
		return claim, err
	}
	if !old.HeldBy(claim.Worktree) {
		return claim, &HeldError{key, old}
	}
	claim.Refreshed = claim.Claimed
	claim.Claimed, claim.Note = old.Claimed, cmp.Or(claim.Note, old.Note)
	return claim, disk.Replace(s.path(key), jsonfile.Marshal(claim, "  "), disk.SharedMode(s.dir()))
}

// Release drops the claim that the checkout at root has on a key, and reports
// whether there was one. force drops anyone's, or a corrupt one.
func (s Claims) Release(spelling, root string, force bool) (released bool, err error) {
	// With nothing to release, no lock is taken: that would make the state folder.
	if _, held, err := s.Get(Fold(spelling)); !held && err == nil {
		return false, nil
	}
	key, unlock, err := s.lock(spelling)
	if err != nil {
		return false, err
	}
	defer unlock()
	switch claim, held, err := s.Get(key); {
	case !held && err == nil:
		return false, nil
	case force:
	case err != nil:
		return false, err
	case !claim.HeldBy(root):
		return false, &HeldError{key, claim}
	}
	return true, disk.Remove(s.path(key))
}

func (s Claims) lock(spelling string) (key Key, unlock func(), err error) {
	if key, err = newKey(spelling); err != nil {
		return "", nil, err
	}
	unlock, err = disk.Lock(filepath.Join(string(s), "claims.lock"), nil)
	return key, unlock, err
}
