package effects

import (
	"path/filepath"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/git"
)

const submoduleOptions argv.Spec = "init force|f jobs|j= depth= reference= filter= branch|b= name="

func submoduleKind(c gitCall) Kind {
	if c.Operand(0) == "update" && c.Has("force") {
		return when(len(c.editedSubmodules(c.After(1))) > 0, Discard)
	}
	return when(c.Operand(0).In("add deinit set-url set-branch") || c.Operand(0) == "foreach" && c.foreachDiscards(), Discard)
}

// editedSubmodules lists the roots of the primary's submodules that have uncommitted work, among some paths or anywhere.
func (c gitCall) editedSubmodules(paths []argv.Word) (roots []string) {
	if !c.located || !c.Clones.IsPrimary(c.checkout) || !c.sim.Budget.Spend(listingCost) {
		return nil
	}
	if !argv.Join(paths, "").Exact() {
		paths = nil
	}
	changes, err := git.In(string(c.dir), c.Env).Unfiltered().Status(argv.Strings(paths)...)
	if err != nil {
		c.unchecked("git cannot tell whether a submodule has uncommitted work")
	}
	for _, change := range changes {
		if change.Edited {
			roots = append(roots, filepath.Join(c.checkout.Root, change.Path))
		}
	}
	return roots
}

// foreachDiscards follows the command of git submodule foreach into each submodule that has something to lose.
func (c gitCall) foreachDiscards() bool {
	words := c.global.Operands[slices.Index(c.global.Operands, "foreach")+1:]
	command := argv.Flags.ParseLeading(words).Operands
	if len(command) == 0 {
		return false
	}
	script := command[0]
	if len(command) > 1 {
		script += ` "$@"`
	}
	reported := len(c.Effects)
	for _, root := range c.editedSubmodules(nil) {
		inside := c
		inside.checkout = c.find(root)
		inside.run(script, command...)
	}
	return slices.ContainsFunc(c.Effects[reported:], func(e Effect) bool {
		return e.Kind == Discard || e.Kind == Restore || e.Kind == Switch && slices.Contains(e.Options, "--force")
	})
}
