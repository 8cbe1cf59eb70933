package effects

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/disk"
	"ccx/internal/flow"
	"ccx/internal/repo"
	"ccx/internal/shell"
)

// What git would print for the questions by which scripts find their place and their files.

func prints(line string) shell.Outcome {
	if line == "" {
		return shell.Outcome{}
	}
	return shell.Prints(argv.Word(line))
}

func revParse(c gitCall) shell.Outcome {
	if !c.placed || c.tree != "" {
		return shell.Outcome{}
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
		return prints(c.checkout.Branch())
	case question == "--show-cdup" && root != "":
		up, _ := filepath.Rel(string(c.dir), root)
		return shell.Prints(argv.Word(strings.TrimPrefix(up+"/", "./")))
	case question.HasPrefix("--git-path ") && len(c.Operands) == 1 && c.checkout.GitDir != "":
		if first, _, _ := c.Operand(0).Cut("/"); first.In("hooks config info objects refs packed-refs worktrees") {
			return prints(disk.Join(c.checkout.CommonDir, string(c.Operand(0))))
		}
		return prints(disk.Join(c.checkout.GitDir, string(c.Operand(0))))
	case len(c.Operands) == 1 && question.HasPrefix("--abbrev-ref origin/"):
		return c.asked("rev-parse", "--abbrev-ref", string(c.Operand(0)))
	case len(c.Operands) == 1 && !c.Has("resolve-git-dir"): // a hash
		return shell.Outcome{Stdout: argv.Fixed(argv.Some + "\n")}
	}
	return shell.Outcome{}
}

// asked leaves a question that changes nothing to git itself, if the answer is ever read.
func (c gitCall) asked(question ...string) shell.Outcome {
	return shell.Outcome{Stdout: func() argv.Word { return c.query(question...).printed() }}
}

func readRef(c gitCall) shell.Outcome {
	switch {
	case len(c.Operands) != 1 || !c.Operand(0).HasPrefix("refs/remotes/") || c.Has("delete"):
		return currentBranch(c)
	case c.Has("short"):
		return c.asked("symbolic-ref", "--short", string(c.Operand(0)))
	}
	return c.asked("symbolic-ref", string(c.Operand(0)))
}

// stays is the outcome of checking out the branch that is checked out, which succeeds.
func stays(c gitCall) shell.Outcome {
	if len(c.Operands) == 1 && !c.Has("b", "create", "orphan") && c.Operand(0) == argv.Word(c.checkout.Branch()) {
		return shell.Outcome{Status: flow.True}
	}
	return shell.Outcome{}
}

func currentBranch(c gitCall) shell.Outcome {
	if c.Has("show-current") || c.Has("short") && len(c.Operands) == 1 && c.Operand(0) == "HEAD" {
		return prints(c.checkout.Branch())
	}
	return shell.Outcome{}
}

// worktreeList is known when it is read, which is rare, so git itself is asked.
func worktreeList(c gitCall) shell.Outcome {
	if c.checkout.CommonDir == "" || len(c.born) > 0 || !c.HasOnly("porcelain") {
		return shell.Outcome{}
	}
	question := append([]string{"worktree", "list"}, c.Given()...)
	return shell.Outcome{Stdout: func() argv.Word { return c.ask(c.checkout.CommonDir, question...).printed() }}
}

// listedFiles prints some file in each folder among the operands from a position on.
func listedFiles(from int) func(gitCall) shell.Outcome {
	return func(c gitCall) shell.Outcome {
		return shell.Outcome{Stdout: func() argv.Word {
			var names []argv.Word
			for _, pathspec := range c.After(from) {
				if c.disk.IsDir(c.pathOf(pathspec)) {
					pathspec += "/" + argv.Unknown
				}
				names = append(names, "./"+pathspec.Replace("*", argv.Unknown))
			}
			return cmp.Or(argv.Print(names...), "./"+argv.Unknown+"\n")
		}}
	}
}

func grepFiles(c gitCall) shell.Outcome {
	switch {
	case !c.Has("name-only"):
		return shell.Outcome{}
	case c.Has("e"):
		return listedFiles(0)(c)
	}
	return listedFiles(1)(c)
}

func changedFiles(c gitCall) shell.Outcome {
	if !c.Has("name-only") {
		return shell.Outcome{}
	}
	return listedFiles(len(c.Operands))(c)
}
