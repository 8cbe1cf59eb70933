package holding

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/sys/disk"
)

// InTheWay lists what the change would destroy besides the tracked files that it replaces and the paths that are given.
// Git itself does not spare all of it: it takes ignored files for expendable.
func (e *Entry) InTheWay(expected ...string) (names []string) {
	leaving, allowed := nameSet{}, setOf(expected)
	for _, f := range e.Files {
		if f.existed() && (f.IndexBefore.Exists() || allowed.has(f.Name)) {
			leaving.add(f.Name)
		}
	}
	for _, f := range e.Files {
		if f.IndexAfter.Exists() && (!f.IndexAfter.IsSubmodule() || !isFolder(e.path(f.Name))) {
			if name := e.obstacle(f.Name, leaving); name != "" {
				names = append(names, string(name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// obstacle returns the file or folder that a file of some name would displace, unless all of it is leaving.
// It is "" if there is none.
func (e *Entry) obstacle(name Path, leaving nameSet) (found Path) {
	for _, step := range append(name.parents(), name) {
		switch path := e.path(step); {
		case leaving.has(step) || !disk.Exists(path):
			return ""
		case !isFolder(path):
			return step
		}
	}
	_ = filepath.WalkDir(e.path(name), func(path string, entry fs.DirEntry, err error) error {
		inner, _ := disk.Within(string(e.Root), path)
		if err != nil || !entry.IsDir() && !leaving.has(Path(filepath.ToSlash(inner))) {
			found = name
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// nameSet is a set of paths, in which case matters only where it does to the file system.
type nameSet map[string]bool

func setOf(names []string) nameSet {
	set := nameSet{}
	for _, name := range names {
		set.add(Path(name))
	}
	return set
}

func (s nameSet) add(name Path) { s[name.folded()] = true }

func (s nameSet) has(name Path) bool { return s[name.folded()] }

func (p Path) folded() string {
	if disk.IgnoresCase {
		return strings.ToLower(string(p))
	}
	return string(p)
}

// Unwritten lists the files that are still as they were, although the index now has another version.
// Git reports success even if it could not replace a file.
func (e *Entry) Unwritten() (names []string, err error) {
	if len(e.Files) == 0 {
		return nil, nil
	}
	differing, err := e.git().Paths("diff-files", "-z", "--name-only", "--ignore-submodules")
	set := setOf(differing)
	for _, f := range e.Files {
		if set.has(f.Name) && !f.IndexAfter.SameContent(f.IndexBefore) && f.IndexAfter.Exists() && f.existed() {
			if now, _ := e.observe(f.Name); now == f.Before && !e.wrote(f, now) {
				names = append(names, string(f.Name))
			}
		}
	}
	return names, err
}

// CheckWritable fails if one of the entry's paths is in a folder that cannot be changed.
func (e *Entry) CheckWritable() error {
	checked := map[string]bool{}
	for _, f := range e.Files {
		path := e.path(f.Name)
		if dir := filepath.Dir(path); !checked[dir] && isFolder(dir) {
			checked[dir] = true
			if err := disk.Writable(path); err != nil {
				return err
			}
		}
	}
	return nil
}
