package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/overlay"
	"ccx/internal/repo"
)

const (
	initOptions  argv.Spec = "initial-branch|b= template= separate-git-dir= object-format= ref-format="
	cloneOptions argv.Spec = "branch|b= origin|o= upload-pack|u= config|c= jobs|j= depth= filter= template= reference= " +
		"reference-if-able= separate-git-dir= shallow-since= shallow-exclude= revision= ref-format="
)

// create notes a checkout that the script would make. commonDir is its clone's, or "" for a new clone.
func (c gitCall) create(name argv.Word, commonDir string) {
	root := c.disk.Resolve(c.dir, name)
	if typ := c.disk.Type(below(root, ".git")); root.HasPrefix(argv.Unknown) || typ == overlay.File || typ == overlay.Folder {
		return
	}
	checkout := repo.Checkout{Root: string(root), CommonDir: commonDir}
	if commonDir != "" {
		checkout.GitDir = filepath.Join(commonDir, "worktrees", string(root.Base()))
	}
	c.born[checkout.Root] = checkout
	c.disk.Fill(root)
}

func initRepository(c gitCall) { c.create(cmp.Or(c.Operand(0), "."), "") }

func clone(c gitCall) {
	source := strings.TrimSuffix(strings.TrimRight(string(c.Operand(0)), "/"), ".git")
	c.create(cmp.Or(c.Operand(1), argv.Word(strings.ReplaceAll(source, ":", "/")).Base()), "")
}

func createSubmodules(c gitCall) {
	switch {
	case c.Operand(0) == "add":
		c.Operands = c.After(1)
		clone(c)
	case c.Has("init"):
		for _, entry := range argv.Word(c.query("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`).out).Split("\x00") {
			_, path, _ := entry.Cut("\n")
			c.create(below(argv.Word(c.checkout.Root), path), "")
		}
	}
}

func worktree(c gitCall) {
	switch c.Operand(0) {
	case "add":
		c.create(c.Operand(1), c.checkout.CommonDir)
	case "remove", "move":
		root := c.worktreeNamed(c.Operand(1))
		e := c.place(Effect{Kind: RemoveWorktree, By: c.by + " " + string(c.Operand(0)), Options: c.Given(), Tree: true}, root)
		if e.Path != "" && (e.Checkout.Root != e.Path || !e.Checkout.Linked()) {
			return // git turns it down
		}
		// Unforced, git keeps uncommitted work by itself, so what cannot be judged now can be left to it.
		if c.Operand(0) == "move" || c.Has("force") || e.Path != "" && !c.touched[e.Path] {
			c.emit(e)
		}
		if target := c.disk.Resolve(c.dir, c.Operand(2)); c.Operand(0) == "move" {
			if c.disk.Type(target) == overlay.Folder {
				target = below(target, root.Base())
			}
			c.create(target, c.checkout.CommonDir)
		}
		c.disk.Remove(root, c.cmd.Sure)
	}
}

// worktreeNamed finds a worktree as git does: by the end of its path if only one has that, else by its path.
func (c gitCall) worktreeNamed(name argv.Word) argv.Word {
	if c.checkout.CommonDir != "" && name.Known() && c.tracer.Budget.Spend(20) {
		roots := slices.DeleteFunc(repo.Clone{CommonDir: c.checkout.CommonDir}.Worktrees(), func(root string) bool {
			suffix := string(filepath.Separator) + filepath.FromSlash(string(name))
			return len(root) < len(suffix) || !disk.Same(root[len(root)-len(suffix):], suffix)
		})
		if len(roots) == 1 {
			return argv.Word(roots[0])
		}
	}
	return c.disk.Resolve(c.dir, name)
}
