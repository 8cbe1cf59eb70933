package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/repo"
	"ccx/internal/sessions"
	"ccx/internal/text"
)

// Info is the state of one checkout.
type Info struct {
	Path      string             `json:"path"`
	Primary   bool               `json:"primary"`
	Branch    string             `json:"branch"` // empty when detached
	Head      string             `json:"head"`
	Ahead     int                `json:"ahead"` // of the trunk
	Behind    int                `json:"behind"`
	Changes   int                `json:"changes"` // files that are modified, staged or untracked
	Merged    bool               `json:"merged"`
	MergedAs  Merged             `json:"mergedAs,omitempty"`
	Sessions  []sessions.Session `json:"sessions"`
	Claims    []string           `json:"claims"`
	Locked    bool               `json:"locked"`
	Missing   bool               `json:"missing"` // its folder, or the .git in it
	Operation git.Operation      `json:"operation,omitempty"`
	Error     string             `json:"error,omitempty"` // why the rest may be wrong

	checkout   repo.Checkout
	changes    []git.Change
	lockReason string
}

// inspect asks git about a checkout itself.
func (r Repo) inspect(c repo.Checkout) Info {
	g := r.at(c)
	onDisk, _ := checkoutAt(c.Root)
	lockReason, err := disk.Read(filepath.Join(c.GitDir, "locked"), disk.MaxText)
	info := Info{
		Path:       c.Root,
		Primary:    !c.Linked(),
		Branch:     r.Branch(c),
		Head:       g.Commit("HEAD"),
		Operation:  g.Operation(c.GitDir),
		Locked:     !disk.Absent(err),
		Missing:    !disk.Same(onDisk.GitDir, c.GitDir),
		checkout:   c,
		lockReason: strings.TrimSpace(string(lockReason)),
	}
	if disk.IsDir(c.Root) {
		if info.changes, err = r.work(c, g); err != nil {
			info.Error = err.Error()
		}
	}
	info.Changes = len(names(info.changes))
	return info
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
		if !checkout.Linked() && inNest(c.Path) {
			return true
		}
		return isRepository(c.Path) && slices.Contains(r.Worktrees(), filepath.Join(checkout.Root, c.Path))
	}), err
}

// inNest reports whether a name in the primary lies where the client, and the nested layout, put worktrees.
func inNest(name string) bool { return strings.HasPrefix(name, repo.Nest+"/") }

// isRepository reads a name from a list of untracked files, in which git ends a repository of its own with a slash.
func isRepository(name string) bool { return strings.HasSuffix(name, "/") }

// names lists each changed path once, sorted.
func names(changes []git.Change) []string {
	all := []string{}
	for _, change := range changes {
		all = append(all, change.Path)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// checkouts lists all that git remembers, the primary first.
func (r Repo) checkouts() []repo.Checkout {
	if r.Primary == "" {
		return r.linkedByRoot()
	}
	return slices.Insert(r.linkedByRoot(), 0, r.Main())
}

func (r Repo) linkedByRoot() []repo.Checkout {
	linked := r.Linked()
	slices.SortFunc(linked, func(a, b repo.Checkout) int { return strings.Compare(a.Root, b.Root) })
	return linked
}

// NameOf is the shortest word that stands for a checkout.
func (r Repo) NameOf(c repo.Checkout) string { return cmp.Or(r.Branch(c), filepath.Base(c.Root)) }

// find returns the checkout that a word stands for: its branch, the name that it was made with, its folder's name or its path.
func (r Repo) find(word string, among []repo.Checkout) (repo.Checkout, error) {
	named := func(c repo.Checkout) bool {
		return word != "" && (disk.Same(c.Root, r.Host.Abs(word)) || filepath.Base(c.Root) == word ||
			disk.Same(c.Root, r.Policy.WorktreeDir(r.Clone, word)) || r.Branch(c) == word)
	}
	found := slices.DeleteFunc(slices.Clone(among), func(c repo.Checkout) bool { return !named(c) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return repo.Checkout{}, hint.With(fmt.Errorf("%q stands for both %s and %s", word, found[0].Root, found[1].Root), "give the path")
	case r.Primary != "" && named(r.Main()):
		return repo.Checkout{}, hint.With(errors.New(r.Primary+" is the primary, which cannot be removed"), "name a linked worktree")
	}
	var names []string
	for _, c := range among {
		names = append(names, r.NameOf(c))
	}
	err := fmt.Errorf("%s has no worktree %.200q", r.Name(), word)
	if len(names) > 0 {
		err = fmt.Errorf("%w; the nearest is %q", err, text.Nearest(word, names))
	}
	return repo.Checkout{}, hint.With(err,
		"see them with: "+r.Host.Command()+" worktree list")
}

// checkoutAt returns the checkout that a folder's own .git leads to.
func checkoutAt(root string) (repo.Checkout, bool) {
	checkout, ok := repo.At(root)
	checkout.Root = root
	return checkout, ok
}

func hasDotGit(dir string) bool { return disk.Exists(filepath.Join(dir, ".git")) }
