package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent/sessions"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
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
	New       bool               `json:"new,omitempty"` // it has never had a commit of its own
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

// inspect reads the state of a checkout. It leaves out sessions, claims and the comparison with the trunk.
func (r Repo) inspect(c repo.Checkout) Info {
	g := r.at(c)
	lockReason, err := disk.Read(filepath.Join(c.GitDir, "locked"), disk.MaxText)
	info := Info{
		Path:       c.Root,
		Primary:    !c.Linked(),
		Branch:     r.Branch(c),
		Head:       g.Commit("HEAD"),
		Operation:  g.Operation(c.GitDir),
		Locked:     !disk.Absent(err),
		Missing:    isMissing(c),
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

// Branch returns the branch that a checkout is on, or "" if it is detached.
func (r Repo) Branch(checkout repo.Checkout) string {
	if disk.Exists(filepath.Join(checkout.GitDir, "reftable")) {
		return r.at(checkout).Branch()
	}
	return checkout.Branch()
}

// work lists a checkout's uncommitted changes, without the nested worktrees and what is left of removed ones.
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

// isRepository reports whether an untracked name is a nested repository, which git lists with a slash at the end.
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

// linkedByRoot lists the worktrees in the order of their paths.
func (r Repo) linkedByRoot() []repo.Checkout {
	return slices.DeleteFunc(r.Sorted(), func(c repo.Checkout) bool { return !c.Linked() })
}

// primaryInUse names another session that is in the primary, or may be. It is "" when there is none.
func (r Repo) primaryInUse() string {
	roster := r.Registry.Read()
	if present := slices.Concat(roster.In(r.Main()), roster.Unplaced()); len(present) > 0 {
		return "it is in use by " + present[0].String()
	}
	return ""
}

// NameOf returns a checkout's branch or, if it is detached, the name of its folder.
func (r Repo) NameOf(c repo.Checkout) string { return cmp.Or(r.Branch(c), filepath.Base(c.Root)) }

// Find returns the checkout that a word names: its branch, the name that it was made with, its folder's name or its path.
func (r Repo) Find(word string) (repo.Checkout, error) { return r.find(word, r.Sorted()) }

// find is Find among some of the checkouts.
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
	return repo.Checkout{}, hint.Run(err, "see them with: ", r.Host.Command()+" worktree list")
}

// checkoutAt returns the checkout that a folder's own .git leads to.
func checkoutAt(root string) (repo.Checkout, bool) {
	checkout, ok := repo.At(root)
	checkout.Root = root
	return checkout, ok
}

func hasDotGit(dir string) bool { return disk.Exists(filepath.Join(dir, ".git")) }

// isMissing reports whether a checkout's folder is gone, or no longer leads to its git dir.
func isMissing(c repo.Checkout) bool {
	onDisk, _ := checkoutAt(c.Root)
	return !disk.Same(onDisk.GitDir, c.GitDir)
}
