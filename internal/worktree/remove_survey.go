package worktree

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// survey is what a look at every file of a worktree finds, beyond what git status shows.
type survey struct {
	obstacles obstacles
	hidden    []string // changed files that git was told to overlook
	ignored   ignoredFiles
	modules   bool      // a submodule's git dir, which lies in the worktree's, has commits of its own
	latest    time.Time // at which anything in it changed
}

// walk returns when anything below a root last changed, and the folders there that have a .git.
func walk(root string) (latest time.Time, nested []string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Name() != ".git" {
			if modified := disk.Modified(path); modified.After(latest) {
				latest = modified
			}
			return nil
		}
		if filepath.Dir(path) != root {
			nested = append(nested, filepath.Dir(path))
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return latest, nested
}

func (r Repo) survey(info Info) (survey, error) {
	var s survey
	g := r.at(info.checkout)
	r.surveyModules(&s, info.checkout)
	if !disk.IsDir(info.Path) {
		if _, clean, _ := g.Query("diff-index", "--cached", "--quiet", "HEAD"); !clean && !disk.Exists(trash(info.Path)) {
			s.obstacles.add("its folder is missing, but git still has work that was staged there")
		}
		return s, nil
	}
	latest, nested := walk(info.Path)
	hidden, hiddenErr := overlooked(g, info.Path)
	if len(hidden) > 0 {
		s.obstacles.add("it has changes that git was told to overlook, in " + text.Some(hidden, 3))
	}
	ignored, ignoredErr := ignoredIn(g, "")
	for _, dir := range nested {
		ignored = append(ignored, r.surveyNested(&s, info.checkout, dir)...)
	}
	s.latest, s.hidden, s.ignored = latest, hidden, r.sortIgnored(info.Path, ignored)
	return s, cmp.Or(hiddenErr, ignoredErr)
}

// surveyNested looks into a folder that has a .git. For a submodule, it returns the ignored files, which the outer git does not list.
func (r Repo) surveyNested(s *survey, outer repo.Checkout, dir string) (ignored []string) {
	inner, ok := checkoutAt(dir)
	if !ok || slices.Contains(r.Worktrees(), dir) {
		return nil
	}
	name, _ := disk.Within(outer.Root, dir)
	changes, err := r.in(dir).Status()
	hidden, _ := overlooked(r.in(dir), dir)
	submodule := disk.Contains(outer.GitDir, inner.GitDir)
	if err != nil || len(changes)+len(hidden) > 0 || !submodule && r.unpushed(inner.GitDir) {
		s.obstacles.addFirm("the repository at "+name+" has work that no remote has", "push or discard that, or move it out first")
	}
	if submodule {
		ignored, _ = ignoredIn(r.in(dir), filepath.ToSlash(name)+"/") // if this fails, so has status
	}
	return ignored
}

// surveyModules covers a submodule that is no longer checked out too.
func (r Repo) surveyModules(s *survey, c repo.Checkout) {
	modules := filepath.Join(c.GitDir, "modules")
	_ = filepath.WalkDir(modules, func(path string, entry fs.DirEntry, _ error) error {
		gitDir := filepath.Dir(path)
		if entry == nil || !entry.IsDir() || entry.Name() != "objects" || !disk.Exists(filepath.Join(gitDir, "HEAD")) {
			return nil
		}
		if r.unpushed(gitDir) {
			name, _ := disk.Within(modules, gitDir)
			s.modules = true
			s.obstacles.add("its submodule " + name + " has commits that no remote's branch has")
		}
		return fs.SkipDir
	})
}

// unpushed reports whether a repository may have a commit or a stash that is only there.
func (r Repo) unpushed(gitDir string) bool {
	out, err := r.in(gitDir).Using("--git-dir=.", "--work-tree=.").Output("rev-list", "--max-count=1", "--all", "--not", "--remotes")
	return out != "" || err != nil
}

// overlooked lists the changed files that are marked assume-unchanged or skip-worktree. It fails for files in a submodule's empty place.
func overlooked(g git.Runner, root string) (hidden []string, err error) {
	const cached, unmerged = "H", "M" // the tags of the entries that git does look at
	entries, err := g.Paths("ls-files", "-z", "-v", "--stage")
	for _, entry := range entries {
		meta, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta)
		tag, mode, staged := fields[0], fields[1], fields[2]
		switch path := filepath.Join(root, name); {
		case mode == submoduleMode:
			if !hasDotGit(path) && !isEmpty(path) {
				unseen := obstacle{what: "git does not see the files in " + name + ", whose submodule is not checked out"}
				return nil, hint.With(&refusal{root, obstacles{unseen}}, "move them out first")
			}
		case tag != cached && tag != unmerged && disk.Exists(path):
			if id, _ := g.Output("hash-object", "--", name); id != staged {
				hidden = append(hidden, name)
			}
		}
	}
	return hidden, err
}
