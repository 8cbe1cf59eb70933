package worktree

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/text"
)

// contents is what a worktree has that git status does not show. Nothing is lost if this misses something, since the whole
// folder is set aside. It serves to refuse a worktree with unfinished work, which should not be left to expire.
type contents struct {
	obstacles  obstacles
	hidden     []string // changed files that git was told to overlook
	caches     []string // folders that look as if they can be rebuilt
	submodules []holding.Submodule
	keep       string // why its entry must not expire
}

func (r Repo) contentsOf(info Info) (found contents, err error) {
	g := r.at(info.checkout)
	r.checkSubmoduleCommits(&found, info.checkout)
	if !disk.IsDir(info.Path) {
		if _, clean, _ := g.Query("diff-index", "--cached", "--quiet", "HEAD"); !clean {
			found.obstacles.add("its folder is missing, but git still has work that was staged there")
		}
		return found, nil
	}
	var nested, unreadable []string
	parallel.Do(
		func() { nested, found.caches, unreadable = walk(info.Path) },
		func() { found.hidden, err = overlooked(g, info.Path) },
	)
	if len(found.hidden) > 0 {
		found.obstacles.add("it has changes that git was told to overlook, in " + text.Some(found.hidden, 3))
	}
	if len(unreadable) > 0 {
		found.keep = "git cannot tell what is in " + text.Some(unreadable, 3)
	}
	for _, name := range nested {
		r.checkNested(&found, info.checkout, name)
	}
	return found, err
}

// walk lists the folders below a root that have a .git, those that look as if they can be rebuilt, and those that cannot be read.
func walk(root string) (nested, caches, unreadable []string) {
	nameOf := func(path string) string {
		name, _ := disk.Within(root, path)
		return filepath.ToSlash(name)
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == root || disk.Absent(err):
		case err != nil:
			unreadable = append(unreadable, nameOf(path))
		case entry.Name() == ".git":
			if filepath.Dir(path) != root {
				nested = append(nested, nameOf(filepath.Dir(path)))
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == "__pycache__"):
			caches = append(caches, nameOf(path)+"/")
		case entry.Name() == "CACHEDIR.TAG" && filepath.Dir(path) != root && isCacheTag(path):
			caches = append(caches, nameOf(filepath.Dir(path))+"/")
		}
		return nil
	})
	return nested, caches, unreadable
}

// isObjectStore reports whether a folder is the object store of a git dir.
func isObjectStore(path string, entry fs.DirEntry) bool {
	return entry != nil && entry.IsDir() && entry.Name() == "objects" && disk.Exists(filepath.Join(filepath.Dir(path), "HEAD"))
}

// checkNested looks into a folder that has a .git.
func (r Repo) checkNested(found *contents, outer repo.Checkout, name string) {
	dir := filepath.Join(outer.Root, name)
	inner, ok := checkoutAt(dir)
	if !ok || slices.Contains(r.Worktrees(), dir) {
		return
	}
	changes, err := r.in(dir).Status()
	hidden, _ := overlooked(r.in(dir), dir)
	gitDir, isSubmodule := disk.Within(outer.GitDir, inner.GitDir)
	if isSubmodule {
		found.submodules = append(found.submodules, holding.Submodule{Folder: holding.Path(name), GitDir: holding.Path(gitDir)})
	}
	switch {
	case err != nil || len(changes)+len(hidden) > 0 || !isSubmodule && r.unpushed(inner.GitDir):
		found.obstacles.addFirm("the repository at "+name+" has work that no remote has", "push or discard that, or move it out first")
	case !isSubmodule && r.unpushed(inner.GitDir, "--reflog"):
		found.keep = "the repository at " + name + " has commits that no remote has"
	}
}

// checkSubmoduleCommits covers a submodule that is no longer checked out too.
// A branch that stays may point to any commit that was ever made in one, so such a commit is kept for good.
func (r Repo) checkSubmoduleCommits(found *contents, c repo.Checkout) {
	modules := filepath.Join(c.GitDir, "modules")
	for _, gitDir := range submoduleGitDirs(c) {
		name, _ := disk.Within(modules, gitDir)
		if r.unpushed(gitDir, "--reflog") {
			found.keep = "its submodule " + name + " has commits that no remote has"
		}
		if r.unpushed(gitDir) {
			found.obstacles.add("its submodule " + name + " has commits that no remote's branch has")
		}
	}
}

// submoduleGitDirs lists the git dirs of a worktree's submodules.
func submoduleGitDirs(c repo.Checkout) (gitDirs []string) {
	_ = filepath.WalkDir(filepath.Join(c.GitDir, "modules"), func(path string, entry fs.DirEntry, _ error) error {
		if !isObjectStore(path, entry) {
			return nil
		}
		gitDirs = append(gitDirs, filepath.Dir(path))
		return fs.SkipDir
	})
	return gitDirs
}

// inGitDir runs git in a repository whose checkout may be gone.
func (r Repo) inGitDir(gitDir string) git.Runner {
	return r.in(gitDir).Using("--git-dir=.", "--work-tree=.")
}

// unpushed reports whether a repository may have a commit or a stash that is only there.
func (r Repo) unpushed(gitDir string, more ...string) bool {
	list := slices.Concat([]string{"rev-list", "--max-count=1", "--all"}, more, []string{"--not", "--remotes"})
	out, err := r.inGitDir(gitDir).Output(list...)
	return out != "" || err != nil
}

// overlooked lists the changed files that are marked assume-unchanged or skip-worktree. It fails for files in a submodule's empty place.
func overlooked(g git.Runner, root string) (hidden []string, err error) {
	const cached, unmerged = "H", "M" // the tags of the entries that git does look at
	entries, err := g.Paths("ls-files", "-z", "-v", "--stage")
	flagged := map[string]string{}
	for _, entry := range entries {
		meta, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta)
		switch tag, mode, staged := fields[0], fields[1], fields[2]; {
		case mode == git.SubmoduleMode:
			if dir := filepath.Join(root, name); !hasDotGit(dir) && !isEmpty(dir) {
				unseen := obstacle{what: "git does not see the files in " + name + ", whose submodule is not checked out"}
				return nil, hint.With(&refusal{root, obstacles{unseen}}, "move them out first")
			}
		case tag != cached && tag != unmerged && disk.Exists(filepath.Join(root, name)):
			flagged[name] = staged
		}
	}
	return g.Unlike(flagged), err
}
