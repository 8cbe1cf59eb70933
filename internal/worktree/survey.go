package worktree

import (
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
	obstacles []obstacle
	hidden    []string // changed files that git was told to overlook
	ignored   ignoredFiles
	modules   bool      // a submodule's git dir, which lies in the worktree's, has commits of its own
	latest    time.Time // at which anything in it changed
}

func (s *survey) add(what, next string) { s.obstacles = append(s.obstacles, obstacle{what, next}) }

// walk returns when anything below a root last changed, and the folders there that have a .git.
func walk(root string) (latest time.Time, nested []string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" {
			if filepath.Dir(path) != root {
				nested = append(nested, filepath.Dir(path))
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		} else if modified := disk.Modified(path); modified.After(latest) {
			latest = modified
		}
		return nil
	})
	return latest, nested
}

func (r Repo) survey(info Info) (s survey, err error) {
	g := r.at(info.checkout)
	r.surveyModules(&s, info.checkout)
	if !disk.IsDir(info.Path) {
		if _, clean, _ := g.Query("diff-index", "--cached", "--quiet", "HEAD"); !clean && !disk.Exists(trash(info.Path)) {
			s.add("its folder is missing, but git still has work that was staged there", "")
		}
		return s, nil
	}
	var nested []string
	s.latest, nested = walk(info.Path)
	if s.hidden, err = overlooked(g, info.Path); len(s.hidden) > 0 {
		s.add("it has changes that git was told to overlook, in "+text.Some(s.hidden, 3), "")
	}
	ignored, ignoredErr := ignoredIn(g, "")
	for _, dir := range nested {
		inner, isRepository := repo.AtGitDir(filepath.Join(dir, ".git"))
		if !isRepository || slices.Contains(r.Worktrees(), dir) {
			continue
		}
		name, _ := disk.Within(info.Path, dir)
		changes, statusErr := r.in(dir).Status()
		hidden, _ := overlooked(r.in(dir), dir)
		submodule := disk.Contains(info.checkout.GitDir, inner.GitDir)
		if statusErr != nil || len(changes)+len(hidden) > 0 || !submodule && r.unpushed(inner.GitDir) {
			s.add("the repository at "+name+" has work that no remote has", "push or discard that, or move it out first")
		}
		if submodule {
			more, _ := ignoredIn(r.in(dir), filepath.ToSlash(name)+"/") // if this fails, so has status
			ignored = append(ignored, more...)
		}
	}
	if s.ignored = r.sortIgnored(info.Path, ignored); err == nil {
		err = ignoredErr
	}
	return s, err
}

// surveyModules covers a submodule that is no longer checked out too.
func (r Repo) surveyModules(s *survey, c repo.Checkout) {
	modules := filepath.Join(c.GitDir, "modules")
	_ = filepath.WalkDir(modules, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() || entry.Name() != "objects" || !disk.Exists(filepath.Join(filepath.Dir(path), "HEAD")) {
			return nil
		}
		if name, _ := disk.Within(modules, filepath.Dir(path)); r.unpushed(filepath.Dir(path)) {
			s.modules = true
			s.add("its submodule "+name+" has commits that no remote's branch has", "")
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
	entries, err := g.Paths("ls-files", "-z", "-v", "--stage")
	for _, entry := range entries {
		meta, name, _ := strings.Cut(entry, "\t")
		switch fields, path := strings.Fields(meta), filepath.Join(root, name); {
		case fields[1] == "160000":
			if !disk.Exists(filepath.Join(path, ".git")) && len(filesIn(path)) > 0 {
				return nil, hint.With(&refusal{root, []obstacle{{what: "git does not see the files in " + name + ", whose submodule is not checked out"}}}, "move them out first")
			}
		case fields[0] != "H" && fields[0] != "M" && disk.Exists(path):
			if id, _ := g.Output("hash-object", "--", name); id != fields[2] {
				hidden = append(hidden, name)
			}
		}
	}
	return hidden, err
}
