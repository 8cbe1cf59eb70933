package projecthook

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// fix runs a hook that may change files, and stages what it has changed.
func (r *runner) fix(j job) error {
	if r.AllFiles {
		return r.fixAll(j)
	}
	if r.Hook != git.PreCommit { // it rewrites the message
		r.start(j, r.env)
		return nil
	}
	// A hook that is given no names, such as a generator, may change any tracked file.
	among := r.staged
	if !j.TakesFiles() {
		among = nil
	}
	before, err := r.modifiedAt(among)
	if err != nil {
		return err
	}
	if r.start(j, r.env); j.result.Status == Failed {
		return nil
	}
	after, err := r.modifiedAt(among)
	var left []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		switch earlier, hadChanges := before[name]; {
		case !hadChanges && (r.isStaged(name) || !j.TakesFiles() && !r.isPartial()):
			j.result.Fixed = append(j.result.Fixed, name)
		case !j.TakesFiles() && !earlier.Equal(after[name]): // it may have the user's changes too, or was left out by name
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		j.result.Caveat = "has also written " + text.Some(left, 5) + ", which ccx has not staged. If that belongs in the commit, add it"
	}
	return cmp.Or(err, r.stage(j.result.Fixed))
}

// modifiedAt is modified, with the time at which each file was last written.
func (e Event) modifiedAt(among []string) (map[string]time.Time, error) {
	names, err := e.modified(among)
	times := map[string]time.Time{}
	for _, name := range names {
		times[name] = disk.Modified(e.path(name))
	}
	return times, err
}

// isPartial reports whether git commit was given paths. It then has one index for the commit, and another for afterwards.
func (e Event) isPartial() bool { return strings.HasPrefix(filepath.Base(e.index()), "next-index-") }

func (r *runner) stage(names []string) error {
	update := func(g git.Runner, names []string) error {
		if len(names) == 0 {
			return nil
		}
		return g.WithPaths(names).Run("update-index", "--add", "--remove", "-z", "--stdin")
	}
	if err := update(r.git(), names); err != nil || !r.isPartial() {
		return err
	}
	// That is every file of the commit, since the hook may have staged some by itself.
	return update(r.git().With("GIT_INDEX_FILE="+filepath.Join(r.Checkout.GitDir, "index.lock")), r.staged)
}

// fixAll stages nothing. A fixer fails if it has found something to change, since nothing else would tell CI so.
func (r *runner) fixAll(j job) error {
	before, err := r.modifiedContent()
	if err != nil {
		return err
	}
	r.start(j, r.env)
	after, err := r.modifiedContent()
	for name, sum := range after {
		if earlier, was := before[name]; !was || earlier != sum {
			j.result.Fixed = append(j.result.Fixed, name)
		}
	}
	for name := range before {
		if _, is := after[name]; !is {
			j.result.Fixed = append(j.result.Fixed, name)
		}
	}
	if slices.Sort(j.result.Fixed); len(j.result.Fixed) > 0 {
		j.result.fail("had to change "+text.Some(j.result.Fixed, 5), false)
	}
	return err
}

// modifiedContent has the SHA-256 of each file that differs from the index.
func (e Event) modifiedContent() (map[string]string, error) {
	names, err := e.modified(nil)
	sums := map[string]string{}
	for _, name := range names {
		sums[name], _ = disk.SumFile(e.path(name)) // a deleted file has none
	}
	return sums, err
}
