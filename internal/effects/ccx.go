package effects

import (
	"cmp"
	"slices"
	"strconv"

	"ccx/internal/argv"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/host"
	"ccx/internal/shell"
)

// ccx plays ccx itself.
func (a *analyser) ccx(cmd shell.Command) shell.Outcome {
	const options argv.Spec = "repo= config-dir= disable= enable= reason= commit= dry-run? force? json? help|h"
	args := options.Parse(doubleDashes(cmd.Args))
	switch command := args.Operand(0); {
	case args.Has("help"):
	case command.In("install uninstall") && !isSet(args, "dry-run"):
		a.emit(Effect{Kind: Install, By: "ccx " + string(command), Global: true})
	case command == "worktree":
		return a.ccxWorktree(cmd, args)
	}
	return shell.Outcome{}
}

// goTool plays go, for when it runs ccx from its source.
func (a *analyser) goTool(cmd shell.Command) shell.Outcome {
	i := slices.IndexFunc(cmd.Args, func(word argv.Word) bool {
		path, _, _ := word.Cut("@")
		return path.Base() == "ccx"
	})
	if i < 1 || !slices.Contains(cmd.Args[:i], "run") {
		return a.unfollowed(cmd.Args)
	}
	cmd.Args = cmd.Args[i+1:]
	return a.ccx(cmd)
}

// doubleDashes respells Go's flags, which take one dash or two.
func doubleDashes(words []argv.Word) []argv.Word {
	words = slices.Clone(words)
	for i, word := range words {
		if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			words[i] = "-" + word
		}
	}
	return words
}

func isSet(args argv.Args, flag string) bool {
	on, _ := strconv.ParseBool(string(cmp.Or(args.Value(flag), "true")))
	return args.Has(flag) && on
}

// ccxWorktree follows where the commands lead. They hold an agent back by themselves, unless it passes for a person.
func (a *analyser) ccxWorktree(cmd shell.Command, args argv.Args) shell.Outcome {
	verb, name := args.Operand(1), args.Operand(2)
	cmd.Dir = a.disk.Resolve(cmd.Dir, cmp.Or(args.Value("repo"), "."))
	c := gitCall{analyser: a, cmd: cmd, by: "ccx worktree " + string(verb)}
	c.locate()
	clone, governed := a.Clones.Governing(c.checkout)
	if !governed {
		return shell.Outcome{}
	}
	report := func(kind Kind, how string) {
		a.emit(Effect{Kind: kind, By: c.by + how, Path: clone.Name(), Checkout: clone.Main()})
	}
	const disguised = ", run as if by a person,"
	switch {
	case verb == "remove" && isSet(args, "force"):
		report(ForceWorktree, " --force")
	case verb == "rescue" && a.hidesAgent(cmd):
		report(Discard, disguised)
	case verb == "restore" && a.hidesAgent(cmd):
		report(Switch, disguised)
	}
	if !verb.In("new rescue") || name == "" {
		return shell.Outcome{}
	}
	policy, _ := config.Load(clone, a.Env) // with a broken one, the command fails
	root := argv.Word(disk.Resolve(policy.WorktreeDir(clone, string(name))))
	c.create(root, clone.CommonDir)
	if isSet(args, "json") {
		return shell.Outcome{}
	}
	return shell.Outcome{Stdout: argv.Fixed(root + "\n")}
}

func (a *analyser) hidesAgent(cmd shell.Command) bool {
	return slices.ContainsFunc([]string{host.ClientVariable, host.SessionVariable}, func(variable string) bool {
		return a.Env.Get(variable) != "" && cmd.Getenv(variable) != argv.Word(a.Env.Get(variable))
	})
}
