package gate

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/collision"
	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/git"
	"ccx/internal/repo"
	"ccx/internal/rules"
)

// facts answers the rules' questions about one effect. Where git cannot, the effect passes with a doubt.
type facts struct {
	*trial
	effects.Effect
	earlier []effects.Effect
	clone   repo.Clone
	rule    rules.ID
}

// memory keeps a call with many effects from asking the same thing for each. Its keys are paths.
type memory struct {
	policies    memo[config.Config]
	policyFiles memo[[]string]
	worktrees   memo[[]string]
	remembered  memo[[]string]
	ignored     memo[map[string]bool]
	unignored   memo[[]string]
	unsaved     memo[int]
	company     memo[[]collision.Rival]
	rivals      memo[collision.Finding]
	resolved    memo[string]
}

type memo[T any] map[string]T

func (m *memo[T]) get(key string, find func() T) T {
	if *m == nil {
		*m = memo[T]{}
	}
	if _, known := (*m)[key]; !known {
		(*m)[key] = find()
	}
	return (*m)[key]
}

func (f facts) git() git.Runner { return git.In(f.Checkout.Root, f.Env) }

func (f facts) unsure(why error) { f.doubt(f.rule, f.Shown(), why) }

func (f facts) Policy() config.Config {
	return f.policies.get(f.clone.CommonDir, func() config.Config {
		policy, _ := config.Load(f.clone, f.Env) // a broken policy leaves the defaults in force
		return policy
	})
}

func (f facts) PolicyFiles() []string {
	return f.policyFiles.get(f.clone.CommonDir, func() []string {
		file := filepath.Join(f.clone.Name(), config.FileName)
		if !disk.Exists(file) {
			return []string{file}
		}
		return []string{file, disk.Resolve(file)}
	})
}

// Ignored asks about all the call's files in the checkout at once.
func (f facts) Ignored() bool {
	ignored := f.ignored.get(f.Checkout.Root, func() map[string]bool {
		var paths []string
		for _, e := range f.Effects {
			if e.Checkout == f.Checkout && !e.Tree && !e.Missing && (e.Kind == effects.Write || e.Takes()) {
				paths = append(paths, e.Path)
			}
		}
		out, _, err := f.git().Fed(paths).Query("check-ignore", "--stdin", "-z")
		if err != nil {
			return nil
		}
		set := map[string]bool{}
		for path := range strings.SplitSeq(out, "\x00") {
			set[path] = true
		}
		return set
	})
	if ignored != nil {
		return ignored[f.Path]
	}
	// One path that git will not speak of spoils the answer for all.
	_, is, err := f.git().Query("check-ignore", "--quiet", "--", f.Path)
	f.unsure(err)
	return is || err != nil
}

// Unignored asks about the first few folders one by one. For more, it lists the whole checkout once.
func (f facts) Unignored() []string {
	const few = 3
	rel, _ := disk.Within(f.Checkout.Root, f.Path)
	if len(f.unignored) < few || rel == "." || !argv.Word(rel).Known() {
		return f.unignoredAt(f.Path)
	}
	all, prefix := f.unignoredAt(f.Checkout.Root), filepath.ToSlash(rel)
	from, _ := slices.BinarySearch(all, prefix+"/")
	to, _ := slices.BinarySearch(all, prefix+"0") // the character after the slash
	return all[from:to]
}

func (f facts) unignoredAt(path string) []string {
	return f.unignored.get(path, func() []string {
		asPattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, string(argv.Unknown), "*")
		pathspec := asPattern.Replace(filepath.ToSlash(path))
		files, err := f.git().Paths("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pathspec, pathspec+"/*")
		f.unsure(err)
		slices.Sort(files)
		// A name that ends in a slash is a checkout of its own.
		return slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "/") })
	})
}

func (f facts) Modified() bool { return len(f.changes(f.Checkout.Root, f.Path)) > 0 }

func (f facts) changes(root string, paths ...string) []git.Change {
	files, err := git.In(root, f.Env).Unfiltered().Status(paths...)
	f.unsure(err)
	return files
}

func (f facts) worktreesOf(clone repo.Clone) []string {
	return f.worktrees.get(clone.CommonDir, clone.Worktrees)
}

func (f facts) DeadWorktree(path string) string {
	return f.clone.DeadWorktree(path, f.remembered.get(f.clone.CommonDir, func() []string {
		roots := slices.Clone(f.worktreesOf(f.clone))
		claims, _ := coord.Claims(f.Policy().StateDir(f.clone)).List() // one that cannot be read remembers nothing
		for _, claim := range claims {
			roots = append(roots, disk.Resolve(claim.Worktree))
		}
		return roots
	}))
}

func (f facts) Unsaved() (root string, files int) {
	if f.Careful {
		return "", 0
	}
	for _, checkout := range f.taken() {
		root := checkout.Root
		if slices.ContainsFunc(f.earlier, func(e effects.Effect) bool {
			return e.Checkout.Root == root && (e.Kind == effects.Commit || e.Kind == effects.Discard || e.Kind == effects.Restore)
		}) {
			f.unsure(errors.New("whether the worktree still has uncommitted work is only known when the command runs"))
		} else if files := f.unsaved.get(root, func() int { return len(f.changes(root)) }); files > 0 {
			return root, files
		}
	}
	return "", 0
}

// taken lists the worktrees whose folder the effect takes, or git's record of them.
func (f facts) taken() (all []repo.Checkout) {
	if f.Missing || !f.Tree && filepath.Base(f.Path) != ".git" {
		return nil
	}
	for _, clone := range f.Guards.Repositories {
		for _, root := range f.worktreesOf(clone) {
			dotGit := filepath.Join(root, ".git")
			if !disk.Contains(f.Path, dotGit) && !disk.Contains(clone.CommonDir, f.Path) {
				continue
			}
			if checkout, live := repo.AtGitDir(dotGit); live && (disk.Contains(f.Path, dotGit) || disk.Contains(f.Path, checkout.GitDir)) {
				checkout.Root = root
				all = append(all, checkout)
			}
		}
	}
	return all
}
