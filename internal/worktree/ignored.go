package worktree

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/text"
)

// An ignored file can be the only copy of a .env or a database. These limits tell such a one from build output.
const (
	smallFile   = 4 << 20
	smallFolder = 500 // files
	mostKept    = 64 << 20
)

// ignoredFiles is what git ignores in a worktree, less what the primary has too.
type ignoredFiles struct{ small, rest []string }

func filesIn(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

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

func (r Repo) sortIgnored(root string, ignored []string) (sorted ignoredFiles) {
	sizes := map[string]int64{}
	for _, name := range ignored {
		r.weigh(root, name, sizes, &sorted)
	}
	slices.SortStableFunc(sorted.small, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	var total int64
	if i := slices.IndexFunc(sorted.small, func(name string) bool { total += sizes[name]; return total > mostKept }); i >= 0 {
		sorted.small, sorted.rest = sorted.small[:i], append(sorted.rest, sorted.small[i:]...)
	}
	slices.Sort(sorted.small)
	return sorted
}

// weigh sorts the files of one ignored file or folder.
func (r Repo) weigh(root, ignored string, sizes map[string]int64, sorted *ignoredFiles) {
	var found []string
	_ = filepath.WalkDir(filepath.Join(root, ignored), func(path string, entry fs.DirEntry, err error) error {
		name, _ := disk.Within(root, path)
		switch {
		case len(found) > smallFolder:
			return fs.SkipAll
		case err == nil && entry.IsDir() && entry.Name() == ".git": // a remote has all of it
			return fs.SkipDir
		case err != nil || !entry.IsDir():
			found = append(found, filepath.ToSlash(name))
		}
		return nil
	})
	if len(found) > smallFolder {
		sorted.rest = append(sorted.rest, ignored)
		return
	}
	for _, name := range found {
		f := file{root, name}
		switch info, _ := f.info(); {
		case info == nil || info.Size() > smallFile:
			sorted.rest = append(sorted.rest, name)
		case r.Primary == "" || !f.same(file{r.Primary, name}):
			sorted.small, sizes[name] = append(sorted.small, name), info.Size()
		}
	}
}

// keepsake gives a removed worktree its own folder in the state folder, once.
func (r Repo) keepsake(removed *Removed) (err error) {
	parent := disk.Resolve(filepath.Join(r.Policy.StateDir(r.Clone), "removed"))
	if err := os.MkdirAll(parent, 0o700); err != nil || removed.KeptIn != "" {
		return err
	}
	removed.KeptIn, err = os.MkdirTemp(parent, r.stamped(filepath.Base(removed.Path))+"-")
	return err
}

// keepIgnored copies the small files to the state folder, and names the rest.
func (r Repo) keepIgnored(removed *Removed, ignored ignoredFiles) error {
	const mostNamed = 20
	removed.Kept, removed.Dropped = append([]string{}, ignored.small...), append([]string{}, ignored.rest...)
	if len(ignored.small) > 0 {
		err := r.keepsake(removed)
		for _, name := range ignored.small {
			if err == nil {
				err = file{removed.Path, name}.copyTo(file{removed.KeptIn, name})
			}
		}
		if err != nil {
			return err
		}
		r.sayf("Kept in %s, since git ignores them and the primary lacks them: %s", removed.KeptIn, text.Some(ignored.small, mostNamed))
	}
	if len(ignored.rest) > 0 {
		r.sayf("Ignored by git and too large to keep, so these go: %s", text.List(ignored.rest))
	}
	return nil
}

// keepModules moves the git dirs of a worktree's submodules out of its own, which is about to go.
func (r Repo) keepModules(removed *Removed, gitDir string) error {
	err := r.keepsake(removed)
	if kept := filepath.Join(removed.KeptIn, ".git-modules"); err == nil {
		r.sayf("The git dirs of its submodules are kept in %s; git fetch can take commits from there.", kept)
		err = os.Rename(filepath.Join(gitDir, "modules"), kept)
	}
	return err
}
