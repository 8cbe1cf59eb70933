package worktree

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
)

// An ignored file can be the only copy of a .env or a database. These limits tell such a one from build output.
const (
	smallFile   = 4 << 20
	smallFolder = 500 // files
	mostKept    = 64 << 20
)

// ignoredFiles is what git ignores in a worktree, less what the primary has too.
type ignoredFiles struct{ small, rest []string }

// ignoredIn lists a checkout's ignored files, and the folders that are ignored whole.
func ignoredIn(g git.Runner, prefix string) (ignored []string, err error) {
	lines, err := g.Paths("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
	for _, line := range lines {
		if name, is := strings.CutPrefix(line, "!! "); is {
			ignored = append(ignored, prefix+name)
		}
	}
	return ignored, err
}

// sortIgnored keeps the smallest files first, for as long as there is room.
func (r Repo) sortIgnored(root string, ignored []string) (sorted ignoredFiles) {
	type sized struct {
		name string
		size int64
	}
	var candidates []sized
	for _, entry := range ignored {
		names, few := fewFilesIn(root, entry)
		if !few {
			sorted.rest = append(sorted.rest, entry)
		}
		for _, name := range names {
			f := file{root, name}
			switch info, _ := f.info(); {
			case info == nil || info.Size() > smallFile:
				sorted.rest = append(sorted.rest, name)
			case r.Primary == "" || !f.same(r.inPrimary(name)):
				candidates = append(candidates, sized{name, info.Size()})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b sized) int { return cmp.Compare(a.size, b.size) })
	var total int64
	for _, f := range candidates {
		total += f.size
		if total <= mostKept {
			sorted.small = append(sorted.small, f.name)
		} else {
			sorted.rest = append(sorted.rest, f.name)
		}
	}
	slices.Sort(sorted.small)
	return sorted
}

// fewFilesIn lists the files of one ignored file or folder, unless they are too many.
func fewFilesIn(root, ignored string) (names []string, few bool) {
	_ = filepath.WalkDir(filepath.Join(root, ignored), func(path string, entry fs.DirEntry, err error) error {
		name, _ := disk.Within(root, path)
		switch {
		case len(names) > smallFolder:
			return fs.SkipAll
		case err == nil && entry.IsDir() && entry.Name() == ".git": // a remote has all of it
			return fs.SkipDir
		case err != nil || !entry.IsDir():
			names = append(names, filepath.ToSlash(name))
		}
		return nil
	})
	if len(names) > smallFolder {
		return nil, false
	}
	return names, true
}
