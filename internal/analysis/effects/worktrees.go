package effects

import (
	"path/filepath"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

func worktree(c gitCall) bash.Outcome {
	switch c.Operand(0) {
	case "list":
		return worktreeList(c)
	case "add":
		if c.occupied(c.Operand(1)) || c.branchIsUnusable() {
			return fails
		}
		c.create(c.Operand(1), c.checkout.CommonDir)
	case "prune":
		c.prunesWorktrees()
	case "remove":
		c.takeWorktree(c.Operands[len(c.Operands)-1])
	case "move":
		root := c.takeWorktree(c.Operand(1))
		if target := c.resolve(c.Operand(2)); c.disk.Type(target) == overlay.Folder {
			c.create(below(target, root.Base()), c.checkout.CommonDir)
		} else {
			c.create(target, c.checkout.CommonDir)
		}
	}
	return bash.Outcome{}
}

// branchIsUnusable reports whether git worktree add would surely find its new branch taken, or the one to start from missing or in use.
func (c gitCall) branchIsUnusable() bool {
	start, created := c.Operand(2), c.Value("b")
	untouched := c.surelyAbsent(c.Operand(1)) && !c.hasRun("branch", "worktree", "update-ref")
	switch {
	case !c.worthAsking() || !untouched || !(start + created).Exact():
		return false
	case created != "" && c.resolves(branchPrefix+created):
		return true
	case start == "" || start == "-":
		return false
	case !c.Has("b", "B", "detach", "force") && c.isCheckedOut(start):
		return true
	case c.hasRun("fetch", "pull", "push", "remote", "tag") || c.resolves(start):
		return false
	}
	remote := c.query("for-each-ref", "refs/remotes/*/"+string(start))
	return remote.yes && remote.out == ""
}

func (c gitCall) isCheckedOut(branch argv.Word) bool {
	return slices.Contains(c.query("worktree", "list", "--porcelain").printed().Lines(), "branch "+branchPrefix+branch)
}

// takeWorktree reports the removal or move of a worktree, and returns its root.
func (c gitCall) takeWorktree(name argv.Word) argv.Word {
	root := c.worktreeNamed(name)
	e := c.place(Effect{Kind: RemoveWorktree, By: c.by + " " + string(c.Operand(0)), Options: c.Given(), Tree: true}, root)
	if e.Path != "" && (e.Checkout.Root != e.Path || !e.Checkout.Linked()) {
		return root // git turns it down
	}
	e.Verb, e.Operands = c.verb, c.Operands
	// Without --force, git refuses to lose uncommitted work, so what cannot be judged now is left to git.
	forced := c.Operand(0) == "move" || c.Has("force")
	e.GitWouldRefuse = !forced && c.touched[e.Path]
	if forced || e.Path != "" {
		c.emit(e)
	}
	c.disk.Remove(root, c.cmd.Sure)
	return root
}

// worktreeNamed finds a worktree as git does: by the end of its path if only one has that, else by its path.
func (c gitCall) worktreeNamed(name argv.Word) argv.Word {
	if c.checkout.CommonDir != "" && name.Known() && c.sim.Budget.Spend(listingCost) {
		roots := slices.DeleteFunc(repo.Clone{CommonDir: c.checkout.CommonDir}.Worktrees(), func(root string) bool {
			suffix := separator + filepath.FromSlash(string(name))
			return len(root) < len(suffix) || !disk.Same(root[len(root)-len(suffix):], suffix)
		})
		if len(roots) == 1 {
			return argv.Word(roots[0])
		}
	}
	return c.resolve(name)
}
