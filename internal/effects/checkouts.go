package effects

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/flow"
	"ccx/internal/overlay"
	"ccx/internal/repo"
	"ccx/internal/shell"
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

// fails is the outcome of a command that git would turn down. What follows it then runs where the script already is.
var fails = shell.Outcome{Stdout: argv.Fixed(""), Status: flow.False}

// occupied reports whether a folder surely has something in it, which git will not make a checkout over.
func (c gitCall) occupied(name argv.Word) bool {
	path := c.disk.Resolve(c.dir, name)
	return c.disk.Is(path, overlay.Folder) == flow.True && len(c.disk.List(path)) > 0
}

func clone(c gitCall) shell.Outcome {
	source := argv.Word(strings.TrimSuffix(strings.TrimRight(string(c.Operand(0)), "/"), ".git"))
	target := cmp.Or(c.Operand(1), source.Replace(":", "/").Base())
	isAbsent := func(name argv.Word) bool { return c.disk.Is(c.disk.Resolve(c.dir, name), overlay.Absent) == flow.True }
	if c.occupied(target) || source.HasPrefix(".") && isAbsent(source) && isAbsent(source+".git") && isAbsent(source+".bundle") {
		return fails
	}
	c.create(target, "")
	return shell.Outcome{}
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

func worktree(c gitCall) shell.Outcome {
	switch c.Operand(0) {
	case "list":
		return worktreeList(c)
	case "add":
		if c.occupied(c.Operand(1)) || c.lacksBranch() {
			return fails
		}
		c.create(c.Operand(1), c.checkout.CommonDir)
	case "remove":
		c.takeWorktree(c.Operands[len(c.Operands)-1])
	case "move":
		root := c.takeWorktree(c.Operand(1))
		if target := c.disk.Resolve(c.dir, c.Operand(2)); c.disk.Type(target) == overlay.Folder {
			c.create(below(target, root.Base()), c.checkout.CommonDir)
		} else {
			c.create(target, c.checkout.CommonDir)
		}
	}
	return shell.Outcome{}
}

// lacksBranch reports whether git worktree add would surely find its new branch taken, or the one to start from missing or in use.
func (c gitCall) lacksBranch() bool {
	start, created := c.Operand(2), c.Value("b")
	untouched := c.disk.Is(c.disk.Resolve(c.dir, c.Operand(1)), overlay.Absent) == flow.True && !c.ran["branch"] && !c.ran["worktree"] && !c.ran["update-ref"]
	switch {
	case !c.exact() || !untouched || !(start + created).Exact():
		return false
	case created != "" && c.resolves("refs/heads/"+created):
		return true
	case start == "" || start == "-":
		return false
	case !c.Has("b", "B", "detach", "force") && slices.Contains(argv.Word(c.query("worktree", "list", "--porcelain").out).Lines(), "branch refs/heads/"+start):
		return true
	case c.ran["fetch"] || c.ran["pull"] || c.ran["push"] || c.ran["remote"] || c.ran["tag"] || c.resolves(start):
		return false
	}
	remote := c.query("for-each-ref", "refs/remotes/*/"+string(start))
	return remote.yes && remote.out == ""
}

// takeWorktree reports the removal or move of a worktree, and returns its root.
func (c gitCall) takeWorktree(name argv.Word) argv.Word {
	root := c.worktreeNamed(name)
	e := c.place(Effect{Kind: RemoveWorktree, By: c.by + " " + string(c.Operand(0)), Options: c.Given(), Tree: true}, root)
	if e.Path != "" && (e.Checkout.Root != e.Path || !e.Checkout.Linked()) {
		return root // git turns it down
	}
	// Unforced, git keeps uncommitted work by itself, so what cannot be judged now can be left to it.
	forced := c.Operand(0) == "move" || c.Has("force")
	if e.Careful = !forced && c.touched[e.Path]; forced || e.Path != "" {
		c.emit(e)
	}
	c.disk.Remove(root, c.cmd.Sure)
	return root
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
