package effects

import (
	"cmp"
	"slices"
	"strconv"

	"ccx/internal/argv"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/shell"
)

// ccx plays ccx itself, also when go run starts it.
func (a *analyser) ccx(cmd shell.Command) shell.Outcome {
	words := cmd.Args
	if cmd.Program == "go" {
		i := slices.IndexFunc(words, func(word argv.Word) bool { path, _, _ := word.Cut("@"); return path.Base() == "ccx" })
		if i < 1 || !slices.Contains(words[:i], "run") {
			a.disk.Mention(words, true)
			return shell.Outcome{}
		}
		words = words[i+1:]
	}
	words = slices.Clone(words)
	for i, word := range words { // Go's flags take one dash or two
		if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			words[i] = "-" + word
		}
	}
	args := argv.Spec("repo= config-dir= disable= enable= reason= commit= dry-run? force? json? help|h").Parse(words)
	switch command := args.Operand(0); {
	case args.Has("help"):
	case command.In("install uninstall") && !isSet(args, "dry-run"):
		a.emit(Effect{Kind: Install, By: "ccx " + string(command), Global: true})
	case command == "worktree":
		return a.ccxWorktree(cmd, args)
	}
	return shell.Outcome{}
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
	inDisguise := slices.ContainsFunc([]string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID"}, func(variable string) bool {
		return a.Env.Get(variable) != "" && cmd.Getenv(variable) != argv.Word(a.Env.Get(variable))
	})
	switch kind := map[argv.Word]Kind{"rescue": Discard, "restore": Switch}[verb]; {
	case verb == "remove" && isSet(args, "force"):
		a.emit(Effect{Kind: ForceWorktree, By: c.by + " --force", Path: clone.Name(), Checkout: clone.Main()})
	case kind != none && inDisguise:
		a.emit(Effect{Kind: kind, By: c.by + ", run as if by a person,", Path: clone.Name(), Checkout: clone.Main()})
	}
	if !verb.In("new rescue") || name == "" {
		return shell.Outcome{}
	}
	policy, _ := config.Load(clone, a.Env) // with a broken one, the command fails
	root := argv.Word(disk.Resolve(policy.WorktreeDir(clone, string(name))))
	if c.create(root, clone.CommonDir); isSet(args, "json") {
		return shell.Outcome{}
	}
	return shell.Outcome{Stdout: argv.Fixed(root + "\n")}
}
