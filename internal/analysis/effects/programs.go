package effects

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/powershell"
)

// model finds what simulates a program.
func (a *analyser) model(program argv.Word) bash.Model {
	if command, ok := fileCommands[program]; ok {
		return func(cmd bash.Command) bash.Outcome { return a.simulateFiles(command, cmd) }
	}
	if verb, dashed := program.CutPrefix("git-"); dashed {
		return func(cmd bash.Command) bash.Outcome { return a.git(cmd, append([]argv.Word{verb}, cmd.Args...), nil) }
	}
	switch program {
	case "git", "hub":
		return func(cmd bash.Command) bash.Outcome { return a.git(cmd, cmd.Args, nil) }
	case "gh", "glab":
		return a.gh
	case "ccx":
		return a.ccx
	case "go":
		return a.goTool
	case "pwsh", "powershell", "cmd":
		return func(cmd bash.Command) bash.Outcome { return powershell.Start(a.sim, cmd) }
	}
	if !program.Known() {
		return a.unnamed
	}
	return nil
}

// unnamed is a program whose name is not known. If it is called as git would be, it may well be git.
func (a *analyser) unnamed(cmd bash.Command) bash.Outcome {
	c := gitCall{analyser: a, cmd: cmd, global: gitOptions.ParseLeading(cmd.Args)}
	if verbs[c.global.Operand(0)].mayChange() && c.locate() {
		c.uncheckedInPrimary("a program that is only known when the command runs may be git")
	}
	return a.unfollowed(cmd)
}

// unfollowed is the outcome of a program that may do anything.
func (a *analyser) unfollowed(cmd bash.Command) bash.Outcome {
	a.start(cmd)
	a.disk.Mention(cmd.Args)
	return bash.Outcome{}
}
