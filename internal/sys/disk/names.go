package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// One folder can have several names with no symlink between them: in another case or Unicode form, below a bind mount, or on a
// second drive letter. Resolve tells folders by their identity on the disk, and always gives the same one of those names.
// So resolved paths can be compared as text, and be used as keys.

// names holds that choice. Like the table of mounts, it is a fact about the whole process.
var names = struct {
	sync.Mutex
	waiting  []string // preferred, but not yet looked at
	known    []folder
	isKnown  map[string]bool // by name
	many     []string        // preferred, but only looked at when mayBeOne holds for some other name
	mayBeOne func(dir string) bool
	recorded func(dir string) string
	settled  map[string]bool // folders whose name is the preferred one
}{isKnown: map[string]bool{}}

type folder struct {
	name string
	info fs.FileInfo
}

// Prefer makes Resolve use these names for some folders, and for those above them. A folder keeps the first name that it is given.
// A path that is absent, or that leads through a symlink, is left out.
func Prefer(dirs ...string) {
	names.Lock()
	defer names.Unlock()
	names.waiting, names.settled = append(names.waiting, dirs...), map[string]bool{}
}

// PreferMany is Prefer for folders of one kind, which may be too many to look at in every run.
// mayBeOne must hold for each of them under any name, and must not call Resolve.
func PreferMany(mayBeOne func(dir string) bool, dirs ...string) {
	listed := make(map[string]bool, len(dirs))
	for _, dir := range dirs {
		listed[dir] = true
	}
	var parents []string
	for _, dir := range dirs {
		if parent := filepath.Dir(dir); !listed[parent] {
			parents, listed[parent] = append(parents, parent), true
		}
	}
	Prefer(parents...)
	names.Lock()
	defer names.Unlock()
	names.many, names.mayBeOne = append(names.many, dirs...), mayBeOne
}

// PreferRecorded is Prefer for folders that hold a record of their own name. recorded reads it, or returns "". It must not call Resolve.
func PreferRecorded(recorded func(dir string) string) {
	names.Lock()
	defer names.Unlock()
	names.recorded, names.settled = recorded, map[string]bool{}
}

// Respell returns the preferred name of a path that leads through no symlink.
func Respell(path string) string {
	names.Lock()
	defer names.Unlock()
	if names.settled == nil || !filepath.IsAbs(path) {
		return path
	}
	for _, dir := range names.waiting {
		learn(dir)
	}
	names.waiting = nil
	return respell(path, maxLinks)
}

// learn looks at a preferred folder and those above it.
func learn(dir string) {
	var chain []folder
	for name := filepath.Clean(dir); filepath.IsAbs(name) && !names.isKnown[name]; name = filepath.Dir(name) {
		info, err := os.Lstat(name)
		if err != nil || !info.IsDir() {
			return
		}
		chain = append(chain, folder{name, info})
		if filepath.Dir(name) == name {
			break
		}
	}
	for _, f := range chain {
		names.known, names.isKnown[f.name] = append(names.known, f), true
	}
}

func respell(path string, detours int) string {
	if names.settled[path] {
		return path
	}
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return respellParent(path, detours)
	}
	name := preferredName(folder{path, info}, detours)
	names.settled[path] = name == path
	return name
}

func preferredName(f folder, detours int) string {
	switch {
	case len(names.many) == 0 || names.isKnown[f.name]:
	case slices.Contains(names.many, f.name):
		learn(f.name)
	case names.mayBeOne(f.name):
		for _, dir := range names.many {
			learn(dir)
		}
		names.many = nil
	}
	for _, known := range names.known {
		// It is looked at again, because a new folder may have got the number of one that was deleted.
		if os.SameFile(known.info, f.info) && f.isAt(known.name) {
			return known.name
		}
	}
	name := f.name
	if names.recorded != nil && detours > 0 {
		if recorded := names.recorded(name); recorded != "" && recorded != name && f.isAt(recorded) {
			name, detours = followLinks(recorded), detours-1
		}
	}
	// Something else may be mounted at the same place below the parent's other name.
	if respelled := respellParent(name, detours); f.isAt(respelled) {
		return respelled
	}
	return name
}

func respellParent(path string, detours int) string {
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(respell(parent, detours), filepath.Base(path))
	}
	return path
}

func (f folder) isAt(name string) bool {
	if name == f.name {
		return true
	}
	// Some network disks give all their folders the same number, and there it proves nothing.
	parent := filepath.Dir(f.name)
	return hasOneNumber(f.name, name) && (parent == f.name || !hasOneNumber(f.name, parent))
}

// hasOneNumber reports whether the disk takes two paths for one file.
func hasOneNumber(a, b string) bool {
	first, errA := os.Lstat(a)
	second, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
