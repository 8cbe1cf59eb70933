package worktree

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
)

// What would be lost if git or the shell deleted something that ccx would set aside. These only look, and are safe in a hook.

// OnlyCopy is something in a worktree that the clone does not have.
type OnlyCopy struct {
	Kind OnlyCopyKind
	Name string // a path in the worktree, with slashes, or the id of a commit
}

// OnlyCopyKind says what it is, to go before its name.
type OnlyCopyKind string

// The kinds.
const (
	IgnoredFile      OnlyCopyKind = "the ignored file"
	IgnoredFolder    OnlyCopyKind = "the ignored folder"
	InnerRepository  OnlyCopyKind = "the repository at"
	DetachedCommit   OnlyCopyKind = "the detached commit"
	SubmoduleCommits OnlyCopyKind = "commits of the submodule"
)

// OnlyCopies lists what a worktree has besides its uncommitted work that is nowhere else, and cannot plainly be rebuilt.
func (r Repo) OnlyCopies(c repo.Checkout) (all []OnlyCopy, err error) {
	for _, name := range r.submodulesWithOwnCommits(c) {
		all = append(all, OnlyCopy{SubmoduleCommits, name})
	}
	nested, caches, _ := walk(c.Root)
	checkouts := []repo.Checkout{c}
	for _, name := range nested {
		switch inner, ok := checkoutAt(filepath.Join(c.Root, name)); {
		case !ok || inner.Linked(): // a worktree is judged by itself
		case disk.Contains(c.GitDir, inner.GitDir):
			checkouts = append(checkouts, inner)
		default:
			all = append(all, OnlyCopy{InnerRepository, name})
		}
	}
	for _, checkout := range checkouts {
		ignored, err := r.ignoredOnlyCopies(c.Root, checkout, caches)
		if err != nil {
			return nil, err
		}
		all = append(all, ignored...)
	}
	return all, nil
}

// submodulesWithOwnCommits lists the submodules that have a commit which neither a remote nor the primary's submodule has.
func (r Repo) submodulesWithOwnCommits(c repo.Checkout) (names []string) {
	modules := filepath.Join(c.GitDir, "modules")
	for _, gitDir := range submoduleGitDirs(c) {
		name, _ := disk.Within(modules, gitDir)
		out, err := r.inGitDir(gitDir).Output("rev-list", "--all", "--not", "--remotes")
		commits := strings.Fields(out)
		if len(commits) > 0 {
			inPrimary, _ := r.inGitDir(filepath.Join(r.CommonDir, "modules", name)).IDs(commits) // none, if it has no such submodule
			if slices.Equal(inPrimary, commits) {
				continue
			}
		}
		if len(commits) > 0 || err != nil {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

// ignoredOnlyCopies looks at what one checkout ignores: the worktree at root, or a submodule of it. caches are relative to root.
func (r Repo) ignoredOnlyCopies(root string, c repo.Checkout, caches []string) (all []OnlyCopy, err error) {
	ignored, err := r.at(c).Within(hookTimeout).Unfiltered().Ignored()
	var own, rebuildable []string
	for _, name := range caches {
		if inside, ok := disk.Within(c.Root, filepath.Join(root, name)); ok {
			own = append(own, filepath.ToSlash(inside)+"/")
		}
	}
	for _, name := range r.rebuildable(c, own, ignored) {
		rebuildable = append(rebuildable, filepath.Join(c.Root, name))
	}
	for _, entry := range ignored {
		path, kind := filepath.Join(c.Root, entry), IgnoredFile
		if strings.HasSuffix(entry, "/") {
			kind = IgnoredFolder
		}
		if name, _ := disk.Within(root, path); r.differsFromPrimary(root, path, rebuildable) {
			all = append(all, OnlyCopy{kind, filepath.ToSlash(name)})
		}
	}
	return all, err
}

// differsFromPrimary reports whether a path in a worktree has any content that the primary lacks at the same place.
// Links and empty files have no content. Repositories, what tools make and some other folders are skipped.
func (r Repo) differsFromPrimary(root, path string, skipped []string) bool {
	return filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (slices.Contains(skipped, path) || hasDotGit(path) || isToolOutput(path)):
			return fs.SkipDir
		case !entry.Type().IsRegular() || isToolOutput(path):
			return nil
		}
		name, _ := disk.Within(root, path)
		if info, err := entry.Info(); err == nil && info.Size() == 0 || r.Primary != "" && (file{root, name}).same(r.inPrimary(name)) {
			return nil
		}
		return fs.ErrExist
	}) != nil
}

// toolOutput has the names that tools give to what they build, and nobody gives to their own work.
// That is sure enough to let git delete it, though ccx itself sets it aside. build, out and bin are used for too much else.
const toolOutput = "dist target coverage htmlcov .coverage .nyc_output .next .nuxt .output .svelte-kit .astro .angular .turbo .vite " +
	".parcel-cache .docusaurus storybook-static playwright-report .eslintcache .stylelintcache next-env.d.ts *.tsbuildinfo " +
	".venv venv .tox .nox .hypothesis *.egg-info *.pyc .gradle *.class .dart_tool _build .build .zig-cache zig-out CMakeFiles *.o .DS_Store"

func isToolOutput(path string) bool {
	return slices.ContainsFunc(strings.Fields(toolOutput), func(pattern string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path))
		return matches
	})
}

// Strands reports whether a commit's work would be lost with some refs: no other ref has the commit,
// and it is merged neither into the trunk nor into the branch of a checkout, if one is given.
func (r Repo) Strands(commit string, deleted []string, into repo.Checkout) (bool, error) {
	holders, err := r.git().Within(hookTimeout).Refs("--contains", commit)
	maps.DeleteFunc(holders, func(ref, _ string) bool { return slices.Contains(deleted, ref) || holding.IsPin(ref) })
	if err != nil || len(holders) > 0 {
		return false, err
	}
	against, done, err := r.comparer()
	if err != nil {
		return false, err
	}
	defer done()
	if ref := branchRef(into.Branch()); into.Branch() != "" && !slices.Contains(against.refs, ref) && against.git.Resolves(ref) {
		against.refs, against.trees = append(against.refs, ref), append(against.trees, against.output("rev-parse", ref+"^{tree}"))
	}
	for _, ref := range deleted {
		if i := slices.Index(against.refs, ref); i >= 0 {
			against.refs, against.trees = slices.Delete(against.refs, i, i+1), slices.Delete(against.trees, i, i+1)
		}
	}
	_, _, merged, err := against.measure(commit)
	return err == nil && merged == "", err
}

// HasStagedWork reports whether a worktree's index differs from its commit. Its folder need not be there.
func (r Repo) HasStagedWork(c repo.Checkout) bool {
	_, clean, err := r.at(c).Within(hookTimeout).Query("diff-index", "--cached", "--quiet", "HEAD")
	return err == nil && !clean
}

// DetachedAt is a worktree's commit if its HEAD is detached, and "" otherwise.
func (r Repo) DetachedAt(c repo.Checkout) string {
	if g := r.at(c).Within(hookTimeout); c.Branch() == "" && g.Branch() == "" {
		return g.Commit("HEAD")
	}
	return ""
}

// MayBeUnmounted reports whether a missing worktree's place looks like a disk that is not mounted.
func (r Repo) MayBeUnmounted(root string) bool {
	return isEmpty(filepath.Dir(root)) && !disk.Contains(r.Primary, root)
}
