package snapshot

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
)

// Change is how a primary differs from a snapshot.
type Change struct {
	Before, After holding.Head
	Files         []Difference

	snapshot Snapshot
}

// Difference is one path that has changed, on the disk or in the index.
type Difference struct {
	before, after File
	wasClean      bool
	wasIgnored    bool // the file is as it was, and only the index has changed
}

// Name is the path, as git lists it.
func (d Difference) Name() string { return string(d.before.Name) }

// CanUndo reports whether ccx has what was there before.
func (d Difference) CanUndo() bool {
	stamp := d.before.Stamp
	return stamp.Inside == "" && d.after.Stamp.Inside == "" && d.after.Stamp.Size <= largestFile &&
		(stamp == Stamp{} || stamp.Link != "" || d.before.Copy != "")
}

// Compare looks at the primary again. expected says whether a move of HEAD is no news, and so neither are the files that it brings.
func (s Snapshot) Compare(expected func(from, to holding.Head) bool) (Change, error) {
	now, err := look(s.Clone, s.store.Host)
	change := Change{Before: s.Head, After: now.Head, snapshot: s}
	if err != nil {
		return change, err
	}
	if s.Head != now.Head && expected(s.Head, now.Head) {
		change.Before = now.Head
	}
	all := map[holding.Path]Difference{}
	if change.Before.Commit != change.After.Commit {
		if all, err = s.between(change.Before.Commit, change.After.Commit); err != nil {
			return change, err
		}
	}
	for _, f := range now.Files {
		d, known := all[f.Name]
		if !known {
			d = Difference{before: clean(f.Name, f.Committed), wasClean: true}
		}
		d.after = f
		all[f.Name] = d
	}
	for _, f := range s.Files {
		d, known := all[f.Name]
		if !known {
			d.after = clean(f.Name, f.Committed)
		}
		d.before, d.wasClean = f, false
		all[f.Name] = d
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		d := all[name]
		if d.after.Stamp.Inside == "" {
			d.after.Stamp = stampOf(s.pathOf(name))
		}
		if s.differs(d) {
			change.Files = append(change.Files, d)
		}
	}
	change.spareUncovered()
	return change, nil
}

func (s Snapshot) pathOf(name holding.Path) string {
	return filepath.Join(s.Clone.Primary, string(name))
}

func (s Snapshot) git() git.Runner { return git.In(s.Clone.Primary, s.store.Host.Env) }

// clean is a path that is as a commit has it. The zero version is a path that the commit lacks.
func clean(name holding.Path, committed git.Version) File {
	f := File{Name: name, Committed: committed}
	if committed.ID != "" {
		f.Index.Versions = []git.Version{committed}
	}
	return f
}

// between lists the paths that differ between two commits, as if each were checked out clean. "" stands for no commit.
func (s Snapshot) between(from, to string) (map[holding.Path]Difference, error) {
	if from == "" || to == "" {
		empty, _ := s.git().EmptyTree() // the comparison fails too
		from, to = cmp.Or(from, empty), cmp.Or(to, empty)
	}
	before, err := s.git().StagedChanges(to, from)
	after, afterErr := s.git().StagedChanges(from, to)
	all := map[holding.Path]Difference{}
	for name, staged := range before {
		path := holding.Path(name)
		all[path] = Difference{before: File{Name: path, Index: staged}, after: File{Name: path, Index: after[name]}, wasClean: true}
	}
	return all, cmp.Or(err, afterErr)
}

func (s Snapshot) differs(d Difference) bool {
	was, is := d.before.Stamp, d.after.Stamp
	switch {
	case !d.before.Index.SameContent(d.after.Index):
		return true
	case d.wasClean:
		// While a command runs in a client's sandbox, empty read-only files stand in for the names that it protects.
		isPlaceholder := !d.before.Index.Exists() && is.Modified != 0 && is.Size == 0 && is.Mode&0o222 == 0
		return d.after.edited && !isPlaceholder
	case was.Mode != is.Mode || was.Size != is.Size || was.Link != is.Link || was.Inside != is.Inside:
		return true
	case d.before.Copy == "" || was == is && !was.isFresh(s.Time):
		return was != is
	}
	kept, _ := disk.SumFile(s.copyOf(d.before)) // it may only have been touched
	present, err := disk.SumFile(s.pathOf(d.before.Name))
	return err != nil || kept != present
}

func (s Snapshot) copyOf(f File) string { return filepath.Join(s.store.Home.SnapshotFiles(), f.Copy) }

// spareUncovered keeps undo from taking away the files that were there all along, but ignored.
// They look new if the call changed what git ignores, or added them by force.
func (c *Change) spareUncovered() {
	s := c.snapshot
	rulesChanged := excludesOf(s.Clone) != s.Excludes ||
		slices.ContainsFunc(c.Files, func(d Difference) bool { return path.Base(d.Name()) == ".gitignore" })
	var staged []string
	for _, d := range c.Files {
		if d.predates(s) && d.after.Index.Exists() {
			staged = append(staged, d.Name())
		}
	}
	forced := map[string]bool{}
	if len(staged) > 0 && !rulesChanged {
		ignored, _, _ := s.git().WithPaths(staged).Query("check-ignore", "--no-index", "--stdin", "-z") // undo keeps what it takes anyway
		for name := range strings.SplitSeq(ignored, "\x00") {
			forced[name] = true
		}
	}
	for i, d := range c.Files {
		c.Files[i].wasIgnored = d.predates(s) && (rulesChanged || forced[d.Name()])
	}
	c.Files = slices.DeleteFunc(c.Files, func(d Difference) bool { return d.wasIgnored && !d.after.Index.Exists() })
}

// predates reports whether a file that is new to git was written before the call. The call may also have renamed it.
func (d Difference) predates(s Snapshot) bool {
	return d.wasClean && !d.before.Index.Exists() && !d.after.Stamp.isRecent(s)
}

// isRecent allows for the file system's clock, which lags a little behind the system's.
func (s Stamp) isRecent(snapshot Snapshot) bool { return s.Modified > snapshot.Time.UnixNano()-20e6 }

// Keep writes the change to the holding area, as an operation that ccx undo can reverse.
func (c Change) Keep(op *holding.Operation) error {
	s := c.snapshot
	e := op.Entry(s.Clone.Main(), c.Before, c.After)
	for i, ref := range e.Refs { // the call may have committed on the branch, and then left it
		e.Refs[i].After = s.git().Commit(string(ref.Name))
	}
	for _, d := range c.Files {
		if d.CanUndo() {
			e.Files = append(e.Files, holding.File{
				Name: d.before.Name, IndexBefore: d.before.Index, IndexAfter: d.after.Index,
				FromIndex: d.wasClean && d.before.Index.Exists(),
			})
		}
	}
	return e.Record(func(name holding.Path, held string) error {
		i, _ := slices.BinarySearchFunc(c.Files, name, func(d Difference, p holding.Path) int { return cmp.Compare(d.before.Name, p) })
		switch f := c.Files[i].before; {
		case c.Files[i].wasIgnored && disk.Exists(s.pathOf(name)):
			return disk.Copy(s.pathOf(name), held)
		case f.Stamp.Link != "":
			return os.Symlink(string(f.Stamp.Link), held)
		case f.Copy != "":
			return cmp.Or(disk.Copy(s.copyOf(f), held), os.Chmod(held, f.Stamp.Mode))
		}
		return nil
	})
}
