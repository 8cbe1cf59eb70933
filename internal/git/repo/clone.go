package repo

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Nest is the folder of the primary that holds nested worktrees. Claude Code makes its own there too.
const Nest = ".claude/worktrees"

// Clone is a repository with all its checkouts. The common dir is its identity.
type Clone struct {
	CommonDir string `json:"commonDir"`
	// Primary is empty for a bare clone, and for a separate git dir that has
	// only been seen from a linked worktree: git keeps no way back to it.
	Primary string `json:"primary,omitempty"`
	Bare    bool   `json:"bare,omitempty"`
}

// Open returns the clone that holds a resolved path, once git has agreed to work there.
func Open(path string, env host.Env) (Clone, error) {
	checkout, ok := Find(path)
	if !ok || !disk.IsDir(path) {
		cause := "is not in a git repository"
		if !disk.IsDir(path) {
			cause = "is not a folder"
		}
		return Clone{}, hint.With(fmt.Errorf("%s %s", path, cause), "name a checkout with --repo PATH")
	}
	if _, err := git.In(path, env).Output("rev-parse", "--git-dir"); err != nil {
		return Clone{}, hint.Default(fmt.Errorf("%s: %w", path, err), "get git to work there, then try again")
	}
	common := git.In(checkout.CommonDir, env)
	bare, _, err := common.Query("--git-dir=.", "config", "--type=bool", "--get", "core.bare")
	if err != nil {
		return Clone{}, fmt.Errorf("%s: %w", path, err)
	}
	clone := Clone{CommonDir: checkout.CommonDir, Bare: bare == "true"}
	switch {
	case clone.Bare:
	case !checkout.Linked() && checkout.Root != "":
		clone.Primary = checkout.Root
	default:
		root, _, _ := common.Query("--git-dir=.", "config", "--get", "core.worktree")
		root = disk.Resolve(disk.Join(clone.CommonDir, cmp.Or(root, "..")))
		if primary, ok := At(root); ok && primary.GitDir == clone.CommonDir {
			clone.Primary = root
		}
	}
	disk.Prefer(clone.Primary, clone.CommonDir) // its worktrees and sessions may spell it in other ways, even if it is not governed
	return clone, nil
}

// Name is the path by which people know the clone.
func (c Clone) Name() string { return cmp.Or(c.Primary, c.CommonDir) }

// HasTurnedBare reports whether core.bare has been set in a clone that had a primary, which is nearly always an accident.
func (c Clone) HasTurnedBare() bool {
	return c.Primary != "" && git.HasTurnedBare(c.CommonDir)
}

// Unbare is the command that repairs that.
func (c Clone) Unbare() string {
	return "git config --file " + text.Shell(filepath.Join(c.CommonDir, "config")) + " core.bare false"
}

// Present reports whether the clone is still where it was recorded.
func (c Clone) Present() bool {
	checkout, ok := Find(c.Name())
	return ok && disk.Same(checkout.CommonDir, c.CommonDir)
}

// Linked lists the linked worktrees that git remembers, whether or not they exist.
func (c Clone) Linked() []Checkout {
	var linked []Checkout
	admin := filepath.Join(c.CommonDir, "worktrees")
	entries, _ := os.ReadDir(admin) // absent until the first worktree
	for _, entry := range entries {
		gitDir := filepath.Join(admin, entry.Name())
		if dotGit, ok := pointer(filepath.Join(gitDir, "gitdir"), ""); ok {
			linked = append(linked, Checkout{filepath.Dir(dotGit), gitDir, c.CommonDir})
		}
	}
	return linked
}

// Worktrees lists their roots.
func (c Clone) Worktrees() []string {
	var roots []string
	for _, checkout := range c.Linked() {
		roots = append(roots, checkout.Root)
	}
	return roots
}

// Main is the primary as a checkout.
func (c Clone) Main() Checkout { return Checkout{c.Primary, c.CommonDir, c.CommonDir} }

// All lists the primary and then the linked worktrees that git remembers.
func (c Clone) All() []Checkout { return append([]Checkout{c.Main()}, c.Linked()...) }

// Sorted lists the checkouts that git remembers: the primary, if there is one, and then the worktrees in the order of their paths.
func (c Clone) Sorted() []Checkout {
	all := c.Linked()
	slices.SortFunc(all, func(a, b Checkout) int { return strings.Compare(a.Root, b.Root) })
	if c.Primary == "" {
		return all
	}
	return slices.Insert(all, 0, c.Main())
}

// Checkouts lists the roots of the checkouts that exist, the primary first.
func (c Clone) Checkouts() []string {
	var roots []string
	for _, root := range append([]string{c.Primary}, c.Worktrees()...) {
		if checkout, ok := At(root); ok && root != "" && disk.Same(checkout.CommonDir, c.CommonDir) {
			roots = append(roots, root)
		}
	}
	return roots
}

// Severed lists the worktrees whose .git leads nowhere, as it does once the clone has been moved.
func (c Clone) Severed() []string {
	return slices.DeleteFunc(c.Worktrees(), func(root string) bool {
		_, attached := At(root)
		return attached || !disk.Exists(filepath.Join(root, ".git"))
	})
}

// Reattach is the command that repairs those.
func (c Clone) Reattach() string { return "git -C " + text.Shell(c.Name()) + " worktree repair" }

// DeadWorktree returns the folder that looks like a worktree but has no .git, if a path
// that belongs to the primary lies in one. remembered lists the roots that were once worktrees.
func (c Clone) DeadWorktree(path string, remembered []string) string {
	nest := filepath.Join(c.Primary, Nest)
	if rel, ok := disk.Within(nest, path); ok && rel != "." {
		if name, _, deeper := strings.Cut(rel, string(filepath.Separator)); deeper || disk.IsDir(path) {
			return filepath.Join(nest, name)
		}
	}
	for _, root := range remembered {
		if disk.Contains(c.Primary, root) && !disk.Same(c.Primary, root) && disk.Contains(root, path) {
			return root
		}
	}
	return ""
}

// Clones is the governed clones.
type Clones []Clone

// Folders lists the primary, if it has one, and the common dir of each clone.
func (cs Clones) Folders() (dirs []string) {
	for _, clone := range cs {
		dirs = append(dirs, clone.Primary, clone.CommonDir)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
}

// MayBeClone reports whether a folder looks like a primary or a common dir. It resolves nothing.
func MayBeClone(dir string) bool {
	return disk.Exists(filepath.Join(dir, ".git")) && RecordedRoot(dir) == "" || disk.Exists(filepath.Join(dir, "objects"))
}

// Governing returns the clone that a checkout is part of. disk.Resolve has given a governed one the name that install recorded.
func (cs Clones) Governing(checkout Checkout) (Clone, bool) {
	i := slices.IndexFunc(cs, func(c Clone) bool { return disk.Same(c.CommonDir, checkout.CommonDir) })
	if i < 0 || checkout.CommonDir == "" {
		return Clone{}, false
	}
	clone := cs[i]
	if clone.Primary == "" && !clone.Bare && !checkout.Linked() {
		clone.Primary = checkout.Root
	}
	return clone, true
}

// IsPrimary reports whether a checkout is the primary of one of the clones.
func (cs Clones) IsPrimary(checkout Checkout) bool {
	clone, governed := cs.Governing(checkout)
	return governed && !clone.Bare && !checkout.Linked()
}

// Primaries lists the primaries of the clones that have one.
func (cs Clones) Primaries() (roots []string) {
	for _, clone := range cs {
		if clone.Primary != "" {
			roots = append(roots, clone.Primary)
		}
	}
	return roots
}
