package projecthook

import (
	"path/filepath"
	"slices"
	"strings"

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
		r.start(j)
		return nil
	}
	// A hook that is given no names, such as a generator, may also change tracked files that had no changes.
	among, isWide := r.staged, !j.TakesFiles() && !r.isPartial()
	if isWide {
		among = nil
	}
	before, err := r.modified(among)
	if err != nil {
		return err
	}
	if r.start(j); j.result.Status == Failed {
		return nil
	}
	after, err := r.modified(among)
	if err != nil {
		return err
	}
	// A file that had changes before may have the user's, or those of a fixer that failed.
	isOthers := func(name string) bool { return slices.Contains(before, name) || !isWide && !r.isStaged(name) }
	j.result.Fixed = slices.DeleteFunc(after, isOthers)
	return r.stage(j.result.Fixed)
}

// isPartial reports whether git commit was given paths. It then has one index for the commit, and another for afterwards.
func (e Event) isPartial() bool { return strings.HasPrefix(filepath.Base(e.index()), "next-index-") }

func (e Event) stage(names []string) error {
	if len(names) == 0 {
		return nil
	}
	g := e.git().WithPaths(names)
	update := []string{"update-index", "--add", "--remove", "-z", "--stdin"}
	if err := g.Run(update...); err != nil || !e.isPartial() {
		return err
	}
	return g.With("GIT_INDEX_FILE=" + filepath.Join(e.Checkout.GitDir, "index.lock")).Run(update...)
}

// fixAll stages nothing. A fixer fails if it has found something to change, since nothing else would tell CI so.
func (r *runner) fixAll(j job) error {
	before, err := r.modifiedContent()
	if err != nil {
		return err
	}
	r.start(j)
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
