package effects

import (
	"ccx/internal/argv"
	"ccx/internal/powershell"
	"ccx/internal/shell"
)

// model finds what plays a program.
func (a *analyser) model(program argv.Word) shell.Model {
	if command, ok := fileCommands()[program]; ok {
		return func(cmd shell.Command) shell.Outcome { return a.playFiles(command, cmd) }
	}
	if verb, dashed := program.CutPrefix("git-"); dashed {
		return func(cmd shell.Command) shell.Outcome { return a.git(cmd, append([]argv.Word{verb}, cmd.Args...), nil) }
	}
	switch program {
	case "git", "hub":
		return func(cmd shell.Command) shell.Outcome { return a.git(cmd, cmd.Args, nil) }
	case "gh", "glab":
		return a.gh
	case "ccx":
		return a.ccx
	case "go":
		return a.goTool
	case "pwsh", "powershell", "cmd":
		return func(cmd shell.Command) shell.Outcome { return powershell.Start(a.tracer, cmd) }
	}
	if !program.Known() {
		return a.unnamed
	}
	return nil
}

// unnamed is a program whose name is not known. If it is called as git would be, it may well be git.
func (a *analyser) unnamed(cmd shell.Command) shell.Outcome {
	c := gitCall{analyser: a, cmd: cmd, global: gitOptions.ParseLeading(cmd.Args)}
	if verbs()[c.global.Operand(0)].mayChange() && c.locate() {
		c.doubtInPrimary("a program that is only known when the command runs may be git")
	}
	return a.unfollowed(cmd.Args)
}

// unfollowed is the outcome of a program that may do anything.
func (a *analyser) unfollowed(args []argv.Word) shell.Outcome {
	a.disk.Mention(args, true)
	return shell.Outcome{}
}
