package effects

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/tools"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
)

// guard is one of a project's command guards.
type guard struct {
	name      policy.RuleID
	commonDir string
	program   argv.Word
	words     []argv.Word // that follow the program
}

// lookForGuarded has the simulator report the commands that some project guards.
func (a *analyser) lookForGuarded(cwd string) {
	for commonDir, hooks := range a.ProjectHooks {
		for _, hook := range hooks.On(policy.Command) {
			if words := argv.Word(hook.Match).Split(" \t\r\n"); len(words) > 0 {
				a.guards = append(a.guards, guard{hook.Name, commonDir, words[0].Program(), words[1:]})
			}
		}
	}
	if len(a.guards) > 0 {
		a.session = argv.Word(disk.Resolve(cwd))
		a.sim.Sees = func(cmd bash.Command) {
			if cmd.Program.Program() != "git" { // whose model knows better where it runs
				a.matchGuards(cmd.Dir, commandLine(cmd))
			}
		}
		a.sim.Predicts = func(program argv.Word) bool { return tools.Knows(program) || a.isGuarded(program) }
	}
}

func (a *analyser) isGuarded(program argv.Word) bool {
	return slices.ContainsFunc(a.guards, func(g guard) bool { return g.program == program.Program() })
}

// matchGuards reports a command to the guards of the repository that it runs in. Outside any, those of the session's own apply.
func (a *analyser) matchGuards(dir argv.Word, command []argv.Word) {
	if !a.isGuarded(command[0]) {
		return
	}
	e := a.place(Effect{Kind: Match}, a.disk.Resolve(dir, "."))
	if e.Checkout.Root == "" && e.Checkout.GitDir == "" {
		e = a.place(e, a.session)
	}
	clone, _ := a.Clones.Governing(e.Checkout)
	for _, g := range a.guards {
		if g.commonDir != clone.CommonDir || g.program != command[0].Program() {
			continue
		}
		found := startsWith(command[1:], g.words)
		e.By, e.Guard, e.Unsure = string(argv.Join(append([]argv.Word{g.program}, g.words...), " ")), g.name, found == flow.Maybe
		isRepeat := func(o Effect) bool { return o.Guard == e.Guard && o.Unsure == e.Unsure && o.Checkout == e.Checkout }
		if found != flow.False && !slices.ContainsFunc(a.Effects, isRepeat) {
			a.emit(e)
		}
	}
}

// matchWrapped does that for a guarded command among the arguments of a program that may run it, as in "aws-vault exec x -- terraform".
func (a *analyser) matchWrapped(cmd bash.Command) {
	i := slices.IndexFunc(cmd.Args, a.isGuarded)
	if i >= 0 && !a.isGuarded(cmd.Program) && a.mayWrap(cmd, cmd.Args[:i]) {
		a.matchGuards(cmd.Dir, cmd.Args[i:])
	}
}

// startsWith looks for some words at the start of a program's arguments. Options may stand between them, as in "kubectl -n prod delete".
func startsWith(args, wanted []argv.Word) flow.Truth {
	mayBeValue := false // of the option before it
	for ; len(wanted) > 0 && len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == wanted[0], wanted[0].HasPrefix("-") && arg.HasPrefix(wanted[0]+"="):
			wanted, mayBeValue = wanted[1:], false
		case arg.In("-help --help --"):
			return flow.False
		case arg.HasPrefix("-"):
			mayBeValue = !arg.Contains("=")
		case mayBeValue:
			mayBeValue = false
		case !arg.Known():
			return flow.Maybe
		default:
			return flow.False
		}
	}
	return flow.Is(len(wanted) == 0)
}
