// Package snapshot records a primary's HEAD, index and uncommitted files before a tool call, and says afterwards what has changed.
// Each side costs one git status and takes no lock. Snapshots wait in the ccx home; only a change goes to the holding area.
package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const schema = 1

// Past these limits a file's change is still reported, but cannot be undone.
const (
	largestFile = 64 << 20
	mostBytes   = 256 << 20
	mostFiles   = 5000
)

// Snapshot is a primary at one moment. A file that it does not list was as HEAD has it.
type Snapshot struct {
	Schema int          `json:"schema"`
	Clone  repo.Clone   `json:"clone"`
	Time   time.Time    `json:"time"`
	Head   holding.Head `json:"head"`
	Files  []File       `json:"files"`
	// Excludes is the stamp of the clone's info/exclude.
	Excludes Stamp `json:"excludes,omitzero"`

	store Store
	path  string // of its record
}

// File is one uncommitted path.
type File struct {
	Name      holding.Path `json:"name"`
	Committed git.Version  `json:"committed,omitzero"`
	Index     git.Staged   `json:"index,omitzero"`
	Stamp     Stamp        `json:"stamp,omitzero"`
	// Copy names the copy of its content in the store. It is empty if there is none.
	Copy string `json:"copy,omitempty"`

	edited bool // the file is not what the index has
}

// Stamp is what changes when a file does. It is zero for one that is absent.
type Stamp struct {
	Mode     fs.FileMode  `json:"mode,omitempty"`
	Size     int64        `json:"size,omitempty"`
	Modified int64        `json:"modified,omitempty"` // in nanoseconds
	Link     holding.Path `json:"link,omitempty"`
	// Inside is git's summary of a submodule or a repository of its own, whose files are not looked at.
	Inside string `json:"inside,omitempty"`
}

func stampOf(path string) Stamp {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return Stamp{}
	}
	link := ""
	if info.Mode()&fs.ModeSymlink != 0 {
		link, _ = os.Readlink(path)
	}
	return Stamp{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Link: holding.Path(link)}
}

func excludesOf(clone repo.Clone) Stamp {
	return stampOf(filepath.Join(clone.CommonDir, "info", "exclude"))
}

// isFresh reports whether a file was written so shortly before a time that a later write could leave the same stamp.
func (s Stamp) isFresh(at time.Time) bool {
	const coarsestClock = 2 * time.Second // FAT's
	return at.Sub(time.Unix(0, s.Modified)) < coarsestClock
}

// look reads the present state of a primary. It runs no filter but that of Git LFS.
func look(clone repo.Clone, h host.Host) (Snapshot, error) {
	s := Snapshot{Schema: schema, Clone: clone, Time: h.Now(), Excludes: excludesOf(clone)}
	state, err := git.In(clone.Primary, h.Env).Unfiltered().State()
	s.Head = holding.Head{Branch: state.Branch, Commit: state.Commit}
	for _, c := range state.Changes {
		if c.Untracked() && strings.HasPrefix(c.Path, repo.Nest+"/") {
			continue
		}
		f := File{Name: holding.Path(c.Path), Committed: c.Committed, Index: c.Staged(), edited: c.Code[1] != '.'}
		if f.Stamp = stampOf(filepath.Join(clone.Primary, c.Path)); c.Submodule || strings.HasSuffix(c.Path, "/") {
			f.Stamp.Inside = cmp.Or(c.Inside, c.Code)
		}
		s.Files = append(s.Files, f)
	}
	// A file that is staged as deleted, and untracked too, is listed twice. The first has what git knows of it.
	slices.SortStableFunc(s.Files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	s.Files = slices.CompactFunc(s.Files, func(a, b File) bool { return a.Name == b.Name })
	return s, err
}

// copyFiles gives each file a copy in the store, within the limits.
// A copy is named after the file's stamp, so a file that stays uncommitted for many calls is copied once.
func (s *Snapshot) copyFiles() (err error) {
	files, bytes := 0, int64(0)
	for _, f := range s.byPriority() {
		fits := f.Stamp.Size <= largestFile && bytes+f.Stamp.Size <= mostBytes && files < mostFiles
		if f.Stamp.Modified == 0 || !f.Stamp.Mode.IsRegular() || !fits {
			continue
		}
		files, bytes = files+1, bytes+f.Stamp.Size
		path := filepath.Join(s.Clone.Primary, string(f.Name))
		key := fmt.Sprint(path, f.Stamp)
		if f.Stamp.isFresh(s.Time) {
			key += s.path
		}
		// The name must survive JSON, and fit in 255 bytes.
		name := fmt.Sprintf("%s-%.50s", disk.ShortSum(key), strings.ToValidUTF8(filepath.Base(path), "_"))
		switch failure := s.store.copyIn(path, name); {
		case failure == nil:
			f.Copy = name
		case !disk.Absent(failure) && !errors.Is(failure, fs.ErrPermission):
			err = failure
		}
	}
	return err
}

// byPriority puts the tracked files first, and then those nearest the top, so that a large tree does not crowd out a person's files.
func (s *Snapshot) byPriority() (files []*File) {
	for i := range s.Files {
		files = append(files, &s.Files[i])
	}
	rank := func(f *File) int {
		if f.Index.Exists() {
			return -1
		}
		return strings.Count(string(f.Name), "/")
	}
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}
