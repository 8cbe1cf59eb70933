package effects

import (
	"cmp"
	"slices"
	"strconv"

	"ccx/internal/agent/clients"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
)

// Allow is the By of the command that lets a refused call through.
const Allow = "ccx allow"

// ccx simulates ccx itself.
func (a *analyser) ccx(cmd bash.Command) bash.Outcome {
	const options argv.Spec = "repo= agent= config-dir= disable= enable= reason= commit= base= layout= idle= to= forget= only= " +
		"list? dry-run? force? json? help|h"
	args := options.Parse(doubleDashes(cmd.Args))
	switch command := args.Operand(0); {
	case args.Has("help"):
	case command.In("init install uninstall allow pause resume") && !isSet(args, "dry-run"):
		a.emit(Effect{Kind: Install, By: "ccx " + string(command), Global: true})
	case command == "worktree":
		return a.ccxWorktree(cmd, args)
	case command == "run":
		return a.unfollowed(cmd)
	case command == "undo":
		a.ccxUndo(cmd, args)
	}
	return bash.Outcome{}
}

// goTool simulates go, for when it runs ccx from its source.
func (a *analyser) goTool(cmd bash.Command) bash.Outcome {
	i := slices.IndexFunc(cmd.Args, func(word argv.Word) bool {
		path, _, _ := word.Cut("@")
		return path.Base() == "ccx"
	})
	if i < 1 || !slices.Contains(cmd.Args[:i], "run") {
		return a.unfollowed(cmd)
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
func (a *analyser) ccxWorktree(cmd bash.Command, args argv.Args) bash.Outcome {
	verb, name := args.Operand(1), args.Operand(2)
	cmd.Dir = a.disk.Resolve(cmd.Dir, cmp.Or(args.Value("repo"), "."))
	c := gitCall{analyser: a, cmd: cmd, by: "ccx worktree " + string(verb)}
	c.locate()
	clone, governed := a.Clones.Governing(c.checkout)
	if !governed {
		return bash.Outcome{}
	}
	report := func(kind Kind, how string) {
		a.emit(Effect{Kind: kind, By: c.by + how, Path: clone.Name(), Checkout: clone.Main()})
	}
	if verb == "land" {
		c.verb = "ccx"
		c.remember(len(a.Effects))
	}
	const disguised = ", run as if by a person,"
	switch {
	case verb == "remove" && isSet(args, "force"):
		report(ForceWorktree, " --force")
	case verb == "rescue" && a.hidesAgent(cmd):
		report(Discard, disguised)
	case verb == "land" && a.hidesAgent(cmd):
		report(Commit, disguised)
	case verb == "restore" && a.hidesAgent(cmd):
		report(Switch, disguised)
	}
	if !verb.In("new rescue") || name == "" {
		return bash.Outcome{}
	}
	pol, _ := policy.Load(clone, a.Env) // with a broken one, the command fails
	pol.WorktreeLayout = cmp.Or(policy.Layout(args.Value("layout")), pol.WorktreeLayout)
	root := argv.Word(disk.Resolve(pol.WorktreeDir(clone, string(name))))
	c.create(root, clone.CommonDir)
	if isSet(args, "json") {
		return bash.Outcome{}
	}
	return bash.Outcome{Stdout: argv.Fixed(root + "\n")}
}

// ccxUndo tells apart the uses of undo that are for people. The command refuses them by itself, unless the agent passes for one.
func (a *analyser) ccxUndo(cmd bash.Command, args argv.Args) {
	switch {
	case args.Has("forget"):
		a.emit(Effect{Kind: Undo, By: "ccx undo --forget", Global: true})
	case a.hidesAgent(cmd) && !isSet(args, "list"):
		a.emit(Effect{Kind: Undo, By: "ccx undo, run as if by a person,", Global: true})
	case !isSet(args, "list"):
		a.emit(Effect{Kind: PutBack, By: "ccx undo", Global: true})
	}
}

func (a *analyser) hidesAgent(cmd bash.Command) bool {
	return slices.ContainsFunc(clients.Caller(a.Env).Variables, func(variable string) bool {
		return cmd.Getenv(variable) != argv.Word(a.Env.Get(variable))
	})
}
