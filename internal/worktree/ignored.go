package worktree

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/text"
)

// An ignored file can be the only copy of a .env or a database. These limits tell such a one from build output.
const (
	smallFile   = 4 << 20
	smallFolder = 500 // files
	mostKept    = 64 << 20
)

// ignoredFiles is what git ignores in a worktree, less what the primary has too.
type ignoredFiles struct {
	small, rest []string
	obstacles   []obstacle
}

func filesIn(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

func (r Repo) sortIgnored(info Info) (sorted ignoredFiles, err error) {
	if !disk.IsDir(info.Path) {
		return sorted, nil
	}
	lines, err := r.at(info.checkout).Paths("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
	sizes := map[string]int64{}
	for _, line := range lines {
		if name, ignored := strings.CutPrefix(line, "!! "); ignored {
			r.weigh(info.Path, name, sizes, &sorted)
		}
	}
	slices.SortStableFunc(sorted.small, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	var total int64
	if i := slices.IndexFunc(sorted.small, func(name string) bool { total += sizes[name]; return total > mostKept }); i >= 0 {
		sorted.small, sorted.rest = sorted.small[:i], append(sorted.rest, sorted.small[i:]...)
	}
	slices.Sort(sorted.small)
	return sorted, err
}

// weigh sorts the files of one ignored file or folder.
func (r Repo) weigh(root, ignored string, sizes map[string]int64, sorted *ignoredFiles) {
	var found []string
	_ = filepath.WalkDir(filepath.Join(root, ignored), func(path string, entry fs.DirEntry, err error) error {
		name, _ := disk.Within(root, path)
		switch dir := filepath.Dir(path); {
		case len(found) > smallFolder:
			return fs.SkipAll
		case filepath.Base(path) == ".git":
			if changes, err := r.in(dir).Status(); err == nil && (len(changes) > 0 || unpushed(r.in(dir), dir)) {
				sorted.obstacles = append(sorted.obstacles, obstacle{"the repository at " + dir + " has work that no remote has", "push it, or move it out first"})
			}
			found = append(found, filepath.ToSlash(name))
			if entry.IsDir() {
				return fs.SkipDir
			}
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

// keepIgnored copies the small files to the state folder, and names the rest.
func (r Repo) keepIgnored(removed *Removed, ignored ignoredFiles) (err error) {
	const mostNamed = 20
	removed.Kept, removed.Dropped = append([]string{}, ignored.small...), append([]string{}, ignored.rest...)
	if len(ignored.small) > 0 {
		parent := disk.Resolve(filepath.Join(r.Policy.StateDir(r.Clone), "removed"))
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return err
		}
		if removed.KeptIn, err = os.MkdirTemp(parent, r.stamped(filepath.Base(removed.Path))+"-"); err != nil {
			return err
		}
		for _, name := range ignored.small {
			if err := (file{removed.Path, name}).copyTo(file{removed.KeptIn, name}); err != nil {
				return err
			}
		}
		r.sayf("Kept in %s, since git ignores them and the primary lacks them: %s", removed.KeptIn, text.Some(ignored.small, mostNamed))
	}
	if len(ignored.rest) > 0 {
		r.sayf("Ignored by git and too large to keep, so these go: %s", text.List(ignored.rest))
	}
	return nil
}
