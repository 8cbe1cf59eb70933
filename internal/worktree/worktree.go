// Package worktree makes, lists and removes a clone's worktrees, and mends its primary.
// Whatever takes something away first proves that it is kept elsewhere.
package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

const (
	hookPatience = 10 * time.Second
	lockPatience = 10 * time.Minute // others may be fetching, or checking out a large tree
)

// Repo is a clone, with what it takes to work on it.
type Repo struct {
	repo.Clone
	Policy   config.Config
	Host     host.Host
	Home     home.Dir // whose binary the advice names
	Marks    home.Dir // the same, but for the doctor's probes
	Registry sessions.Registry
	// Say tells the user what is going on, a line at a time.
	Say func(line string)
}

func (r Repo) sayf(format string, args ...any) { r.Say(fmt.Sprintf(format, args...)) }

// git is for what all checkouts share.
func (r Repo) git() git.Runner { return r.in(r.Name()) }

func (r Repo) in(dir string) git.Runner { return git.In(dir, r.Host.Env).Patient() }

// at names the git dir, since in a folder that has lost its .git, git would act on whatever lies above.
func (r Repo) at(checkout repo.Checkout) git.Runner {
	dir := checkout.Root
	if !disk.IsDir(dir) {
		dir = checkout.GitDir
	}
	return r.in(dir).Using("--git-dir="+checkout.GitDir, "--work-tree="+dir)
}

// lock keeps other ccx commands off the clone's worktrees. Parallel runs of git worktree add race on git's config.
func (r Repo) lock(patience time.Duration) (unlock func(), err error) {
	state := r.Policy.StateDir(r.Clone)
	release, err := disk.LockWithin(filepath.Join(state, "worktrees.lock"), patience, nil)
	return func() {
		release()
		_ = os.Remove(state) // unless something is in it
	}, err
}

func (r Repo) needPrimary() error {
	if r.Primary == "" {
		return hint.With(fmt.Errorf("%s has no primary checkout that ccx knows of", r.Name()), "if it has one, run this there")
	}
	return nil
}

// primaryInUse names another session that is in the primary, or may be. It is "" when there is none.
func (r Repo) primaryInUse() string {
	roster := r.Registry.Read()
	if present := slices.Concat(roster.In(r.Main()), roster.Unplaced()); len(present) > 0 {
		return "it is in use by " + present[0].String()
	}
	return ""
}

// checkouts lists all that git remembers, the primary first.
func (r Repo) checkouts() []repo.Checkout {
	all := r.Linked()
	slices.SortFunc(all, func(a, b repo.Checkout) int { return strings.Compare(a.Root, b.Root) })
	if r.Primary != "" {
		all = slices.Insert(all, 0, r.Main())
	}
	return all
}

// find returns the checkout that a word stands for: its branch, the name that it was made with, its folder's name or its path.
func (r Repo) find(word string, among []repo.Checkout) (repo.Checkout, error) {
	named := func(c repo.Checkout) bool {
		return word != "" && (disk.Same(c.Root, r.Host.Abs(word)) || filepath.Base(c.Root) == word ||
			disk.Same(c.Root, r.Policy.WorktreeDir(r.Clone, word)) || r.Branch(c) == word)
	}
	switch found := slices.DeleteFunc(among, func(c repo.Checkout) bool { return !named(c) }); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return repo.Checkout{}, hint.With(fmt.Errorf("%q stands for both %s and %s", word, found[0].Root, found[1].Root), "give the path")
	case r.Primary != "" && named(r.Main()):
		return repo.Checkout{}, hint.With(errors.New(r.Primary+" is the primary, which cannot be removed"), "name a linked worktree")
	}
	return repo.Checkout{}, hint.With(fmt.Errorf("%s has no worktree %.200q", r.Name(), word), "see them with: "+r.Host.Command()+" worktree list")
}

// Branch is the one that a checkout is on, or "".
func (r Repo) Branch(checkout repo.Checkout) string {
	if disk.Exists(filepath.Join(checkout.GitDir, "reftable")) {
		return r.at(checkout).Branch()
	}
	return checkout.Branch()
}

// work leaves out of a status what belongs to another worktree, live or dead.
func (r Repo) work(checkout repo.Checkout, g git.Runner) ([]git.Change, error) {
	changes, err := g.Status()
	return slices.DeleteFunc(changes, func(c git.Change) bool {
		if !c.Untracked() {
			return false
		}
		if !checkout.Linked() && strings.HasPrefix(c.Path, ".claude/worktrees/") {
			return true
		}
		return strings.HasSuffix(c.Path, "/") && slices.Contains(r.Worktrees(), filepath.Join(checkout.Root, c.Path))
	}), err
}

// HasWork reports whether there may be uncommitted work in the primary. It is safe in a hook.
func (r Repo) HasWork() bool {
	changes, err := r.unsaved(r.at(r.Main()).Within(hookPatience).Unfiltered())
	return err != nil || len(changes) > 0
}

// unsaved is the primary's work, less the submodules that a switch leaves behind and takes nothing from.
func (r Repo) unsaved(g git.Runner) ([]git.Change, error) {
	changes, err := r.work(r.Main(), g)
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Lagging }), err
}

// keep makes a new ref below refs/ccx, so that git never collects a commit.
func (r Repo) keep(kind, name, commit string) (ref string, err error) {
	stem := "refs/ccx/" + kind + "/" + r.stamped(name)
	ref = stem
	for n := 2; r.git().Resolves(ref); n++ {
		ref = fmt.Sprint(stem, "-", n)
	}
	return ref, r.git().Run("update-ref", ref, commit, "")
}

// stamped is a name with the time, fit for a ref or a file.
func (r Repo) stamped(name string) string {
	plain := regexp.MustCompile(`[^\w-]+`).ReplaceAllString(name, "-")
	return plain[:min(len(plain), 100)] + r.Host.Now().UTC().Format("-20060102-150405")
}

// orphaned reports whether no branch, tag or remote's branch is known to hold a commit.
func (r Repo) orphaned(commit string) bool {
	out, err := r.git().Output("rev-list", "--max-count=1", commit, "--not", "--branches", "--tags", "--remotes")
	return err != nil || out != ""
}
