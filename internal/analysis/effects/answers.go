package effects

import (
	"cmp"
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// What git would print for the questions by which scripts find their place and their files.

func prints(line string) bash.Outcome {
	if line == "" {
		return bash.Outcome{}
	}
	return bash.Prints(argv.Word(line))
}

func revParse(c gitCall) bash.Outcome {
	if !c.located || c.tree != "" {
		return bash.Outcome{}
	}
	root := c.checkout.Root
	// Paths are printed whole, whether or not that is asked for.
	question := argv.Join(without(c.global.After(1), func(w argv.Word) bool { return w == "--path-format=absolute" }), " ")
	switch {
	case c.checkout == (repo.Checkout{}):
		return fails
	case question == "--show-toplevel":
		return prints(root)
	case question.In("--git-dir --absolute-git-dir"):
		return prints(c.checkout.GitDir)
	case question == "--git-common-dir":
		return prints(c.checkout.CommonDir)
	case question == "--abbrev-ref HEAD":
		return prints(c.shownBranch())
	case question.HasPrefix("--git-path ") && len(c.Operands) == 1 && c.checkout.GitDir != "":
		if first, _, _ := c.Operand(0).Cut("/"); first.In("hooks config info objects refs packed-refs worktrees") {
			return prints(disk.Join(c.checkout.CommonDir, string(c.Operand(0))))
		}
		return prints(disk.Join(c.checkout.GitDir, string(c.Operand(0))))
	case len(c.Operands) == 1 && question.HasPrefix("--abbrev-ref origin/"):
		return c.asked("rev-parse", "--abbrev-ref", string(c.Operand(0)))
	case len(c.Operands) == 1 && !c.Has("resolve-git-dir"): // a commit id
		return bash.Outcome{Stdout: argv.Fixed(argv.Some + "\n")}
	}
	return bash.Outcome{}
}

// asked leaves a question that changes nothing to git itself, if the answer is ever read.
func (c gitCall) asked(question ...string) bash.Outcome {
	return bash.Outcome{Stdout: func() argv.Word { return c.query(question...).printed() }}
}

func readRef(c gitCall) bash.Outcome {
	switch {
	case len(c.Operands) != 1 || !c.Operand(0).HasPrefix(remotePrefix) || c.Has("delete"):
		return currentBranch(c)
	case c.Has("short"):
		return c.asked("symbolic-ref", "--short", string(c.Operand(0)))
	}
	return c.asked("symbolic-ref", string(c.Operand(0)))
}

// checkoutOutcome is the outcome of checking out the branch that is checked out, which succeeds.
func checkoutOutcome(c gitCall) bash.Outcome {
	if len(c.Operands) == 1 && !c.Has("b", "create", "orphan") && c.Operand(0) == argv.Word(c.checkout.Branch()) {
		return bash.Outcome{Status: flow.True}
	}
	return bash.Outcome{}
}

func currentBranch(c gitCall) bash.Outcome {
	if c.Has("show-current") || c.Has("short") && len(c.Operands) == 1 && c.Operand(0) == "HEAD" {
		return prints(c.shownBranch())
	}
	return bash.Outcome{}
}

// shownBranch is the branch that is checked out by this point of the call, or "" if that takes more than reading HEAD.
func (c gitCall) shownBranch() string {
	branch := argv.Word(c.checkout.Branch())
	for _, call := range c.earlier(switchers) {
		if call.checkout == c.checkout && (slices.Contains(call.kinds, Switch) || slices.Contains(call.kinds, Rename)) {
			branch, _ = call.newBranch()
		}
	}
	return string(branch)
}

// worktreeList asks git itself, but only if the script reads the output.
func worktreeList(c gitCall) bash.Outcome {
	if c.checkout.CommonDir == "" || len(c.added) > 0 || !c.HasOnly("porcelain") {
		return bash.Outcome{}
	}
	question := append([]string{"worktree", "list"}, c.Given()...)
	return bash.Outcome{Stdout: func() argv.Word { return c.ask(c.checkout.CommonDir, question...).printed() }}
}

// listedFiles prints some file in each folder among the operands from a position on.
func listedFiles(from int) func(gitCall) bash.Outcome {
	return func(c gitCall) bash.Outcome {
		return bash.Outcome{Stdout: func() argv.Word {
			var names []argv.Word
			for _, pathspec := range c.After(from) {
				if c.disk.IsDir(c.pathOf(pathspec)) {
					pathspec += "/" + argv.Unknown
				}
				names = append(names, "./"+pathspec.Replace("*", argv.Unknown))
			}
			end := argv.Word("\n")
			if c.Has("z", "null") {
				end = "\x00"
			}
			return cmp.Or(argv.PrintRecords(names, end), "./"+argv.Unknown+end)
		}}
	}
}

func grepFiles(c gitCall) bash.Outcome {
	switch {
	case !c.Has("name-only"):
		return bash.Outcome{}
	case c.Has("e"):
		return listedFiles(0)(c)
	}
	return listedFiles(1)(c)
}

func changedFiles(c gitCall) bash.Outcome {
	if !c.Has("name-only") {
		return bash.Outcome{}
	}
	return listedFiles(len(c.Operands))(c)
}
