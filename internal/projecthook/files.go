package projecthook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccx/internal/git"
	"ccx/internal/git/ignore"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// file is one that an event is about.
type file struct {
	name     string
	id, mode string // as git has it
}

// isPlain reports whether the file can be given to a hook: it is not deleted, a symlink or a submodule.
func (f file) isPlain() bool { return f.mode == git.PlainMode || f.mode == git.ExecutableMode }

// plainDiff keeps the user's settings for git diff out of what ccx reads.
var plainDiff = []string{"--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}

// files lists what the event is about, once each.
func (e Event) files() ([]file, error) {
	differences, err := e.differences()
	var files []file
	seen := map[string]bool{}
	for _, d := range differences {
		if !seen[d.Path] {
			seen[d.Path] = true
			files = append(files, file{d.Path, d.ID, d.Mode})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return files, err
}

func (e Event) differences() ([]git.Difference, error) {
	g := e.git()
	switch {
	case e.AllFiles:
		return allFiles(g)
	case e.Hook.SeesStaged(), e.Hook == git.PostMerge && slices.Equal(e.Args, []string{"1"}): // a squash merge commits nothing
		return g.Diff("diff", append([]string{"--cached"}, plainDiff...)...)
	case e.Hook == git.PrePush:
		return e.outgoing()
	case e.Hook == git.PostCommit:
		return g.Diff("diff-tree", "-r", "--root", "--no-commit-id", "--diff-merges=first-parent", "HEAD")
	}
	before := "ORIG_HEAD" // of a merge
	if e.Hook == git.PostCheckout && len(e.Args) > 0 {
		before = e.Args[0]
	}
	if g.Commit(before) == "" { // as in a new worktree
		return allFiles(g)
	}
	return g.Diff("diff-tree", "-r", before, "HEAD")
}

func allFiles(g git.Runner) ([]git.Difference, error) {
	nothing, err := g.EmptyTree()
	if err != nil {
		return nil, err
	}
	return g.Diff("diff-index", "--cached", nothing)
}

// outgoing is what the pushed commits change, if the remote is not known to have them.
func (e Event) outgoing() (all []git.Difference, err error) {
	updates, err := git.ParseUpdates(e.Input)
	if updates = slices.DeleteFunc(updates, git.Update.Deletes); err != nil || len(updates) == 0 || len(e.Args) == 0 {
		return nil, err
	}
	g, selection := e.git().Outgoing(updates, e.Args[0])
	out, err := g.Output(append([]string{"rev-list"}, selection...)...)
	if err != nil || out == "" {
		return nil, err
	}
	// With -c, a merge counts where it differs from every parent.
	names, err := e.git().WithLines(strings.Fields(out)).
		Paths("diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id")
	for _, name := range names {
		all = append(all, git.Difference{Path: name, Mode: git.PlainMode}) // the checkout will tell if it is not
	}
	return all, err
}

// pick returns the names to give a hook, and whether it is to run at all. Deleting a matching file is a reason to run
// a hook that takes no names, such as a build. exists says whether a file is in the checkout.
func pick(hook approved.Hook, files []file, exists func(name string) bool) (names []string, runs bool) {
	patterns, takesFiles := ignore.Parse("", hook.Files), hook.TakesFiles()
	if hook.Files == nil && !takesFiles {
		return nil, true
	}
	for _, f := range files {
		switch {
		case hook.Files != nil && !patterns.MatchLast(f.name):
		case !takesFiles:
			return nil, true
		case f.isPlain() && exists(f.name):
			names = append(names, f.name)
		}
	}
	return names, len(names) > 0
}

// noteUnchecked gives a caveat to each hook that cannot see some of its files as git is about to commit or push them.
func (e Event) noteUnchecked(files []file, exists func(string) bool, results []Result) {
	isElsewhere := sync.OnceValue(func() bool { return e.Hook == git.PrePush && !e.AllFiles && e.pushesOtherCommits() })
	for i, result := range results {
		if result.Hook.Files == nil && !result.Hook.TakesFiles() {
			continue
		}
		if _, matches := pick(result.Hook, files, func(string) bool { return true }); matches && isElsewhere() {
			results[i].Caveat = "saw the files of this checkout, which is not on the branch that is pushed. " +
				"To check that, push from its worktree"
		} else if e.Hook.SeesStaged() && !e.AllFiles {
			if absent, _ := pick(result.Hook, files, func(name string) bool { return !exists(name) }); len(absent) > 0 {
				results[i].Caveat = "did not check " + text.Some(absent, 5) + ", which this sparse checkout lacks"
			}
		}
	}
}

// pushesOtherCommits reports whether a push sends a commit that HEAD does not have.
func (e Event) pushesOtherCommits() bool {
	updates, _ := git.ParseUpdates(e.Input) // they have been read once
	g, selection := e.git().Outgoing(slices.DeleteFunc(updates, git.Update.Deletes), e.Args[0])
	other, _ := g.Output(slices.Concat([]string{"rev-list", "-1"}, selection, []string{"HEAD"})...)
	return other != ""
}

func (e Event) path(name string) string { return filepath.Join(e.Host.Dir, name) }

// inCheckout is false for a file that is outside a sparse checkout, or on a pushed branch that is not checked out.
func (e Event) inCheckout(name string) bool { return disk.IsRegular(e.path(name)) }

// mostNamed is how many files are looked at one by one. For more, it is quicker to have git look at the whole checkout.
const mostNamed = 100

// isAsStaged reports whether a small file in the checkout is surely what the index has. It saves most commits a run of git.
func (e Event) isAsStaged(f file) bool {
	info, err := os.Lstat(e.path(f.name))
	if err != nil || !info.Mode().IsRegular() || (info.Mode()&0o100 != 0) != (f.mode == git.ExecutableMode) {
		return false
	}
	content, err := disk.Read(e.path(f.name), 256<<10)
	return err == nil && git.Format(len(f.id)/2).BlobID(content) == f.id
}

// modified lists the files that differ from the index: all of them, or at least those among some.
func (e Event) modified(among []string) (names []string, err error) {
	args := slices.Clone(plainDiff)
	if len(among) <= mostNamed {
		args = append(append(args, "--"), among...)
	}
	differences, err := e.git().Literal().Diff("diff", args...)
	for _, d := range differences {
		if d.Mode != git.SubmoduleMode && d.Status != 'A' && d.Status != 'U' { // an intent to add, and a conflict
			names = append(names, d.Path)
		}
	}
	return names, err
}
