package effects

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
	"ccx/internal/git/repo"
)

const (
	initOptions  argv.Spec = "initial-branch|b= template= separate-git-dir= object-format= ref-format="
	cloneOptions argv.Spec = "branch|b= origin|o= upload-pack|u= config|c= jobs|j= depth= filter= template= reference= " +
		"reference-if-able= separate-git-dir= shallow-since= shallow-exclude= revision= ref-format="
)

// create notes a checkout that the script would make. commonDir is its clone's, or "" for a new clone.
func (c gitCall) create(name argv.Word, commonDir string) {
	root := c.resolve(name)
	if typ := c.disk.Type(below(root, ".git")); root.HasPrefix(argv.Unknown) || typ == overlay.File || typ == overlay.Folder {
		return
	}
	checkout := repo.Checkout{Root: string(root), CommonDir: commonDir}
	if commonDir != "" {
		checkout.GitDir = filepath.Join(commonDir, "worktrees", string(root.Base()))
	}
	c.added[checkout.Root] = checkout
	c.disk.Fill(root)
}

func initRepository(c gitCall) { c.create(cmp.Or(c.Operand(0), "."), "") }

// occupied reports whether a folder surely has something in it, which git will not make a checkout over.
func (c gitCall) occupied(name argv.Word) bool {
	path := c.resolve(name)
	return c.disk.Is(path, overlay.Folder) == flow.True && len(c.disk.List(path)) > 0
}

func (c gitCall) surelyAbsent(name argv.Word) bool {
	return c.disk.Is(c.resolve(name), overlay.Absent) == flow.True
}

func clone(c gitCall) bash.Outcome {
	source := argv.Word(strings.TrimRight(string(c.Operand(0)), "/")).TrimSuffix(".git")
	target := cmp.Or(c.Operand(1), source.Replace(":", "/").Base())
	lacksSource := source.HasPrefix(".") && c.surelyAbsent(source) && c.surelyAbsent(source+".git") && c.surelyAbsent(source+".bundle")
	if lacksSource || c.occupied(target) {
		return fails
	}
	if target != "" {
		c.emitInPrimary(Effect{Kind: Write, By: c.by}, below(c.resolve(target), argv.Unknown))
	}
	c.create(target, "")
	return bash.Outcome{}
}

func createSubmodules(c gitCall) {
	switch {
	case c.Operand(0) == "add":
		c.Operands = c.After(1)
		clone(c)
	case c.Has("init"):
		for _, entry := range c.query("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`).entries() {
			c.create(below(argv.Word(c.checkout.Root), entry.value), "")
		}
	}
}
