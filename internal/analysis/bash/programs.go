package bash

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// Runs reports whether a program is one that runs the scripts or commands in its arguments.
func Runs(program argv.Word) bool {
	_, wraps := wrappers[program]
	return wraps || program.In(shells) || program.In("xargs parallel find")
}

// Wraps reports whether a program only runs the command in its arguments, as env and npx do.
func Wraps(program argv.Word) bool {
	w, wraps := wrappers[program]
	return wraps && !w.joins
}

// follows reports whether a program is simulated or predicted, or runs others that may be.
func (sim *Simulator) follows(program argv.Word) bool {
	return Runs(program) || sim.Models(program) != nil || sim.Predicts != nil && sim.Predicts(program)
}

// identify names the program that a word starts, even if that is a link to one or a copy of it.
func (sim *Simulator) identify(s *state, word argv.Word) argv.Word {
	name := word.Program()
	if sim.follows(name) {
		return name
	}
	original := name.TrimPrefix("g") // as macOS names the GNU programs
	if isPath := word.Base() != word; isPath {
		original = argv.Word(sim.Disk.Origin(sim.Disk.Resolve(s.Dir, word))).Program()
	}
	if sim.follows(original) {
		return original
	}
	return name
}

// program follows an outside program into whatever it would run in turn.
func (sim *Simulator) program(s *state, args []argv.Word) flow.Truth {
	if len(args) == 0 || !sim.Budget.Spend(1) {
		return flow.Maybe
	}
	args = withoutUnknownWrappers(args)
	name, rest := sim.identify(s, args[0]), args[1:]
	if sim.Sees != nil && s.as == "" {
		sim.Sees(Command{Program: args[0], Args: rest, Dir: s.Dir, state: s})
	}
	if Runs(name) && wrappers[name].isCalledBy(rest) {
		return sim.Budget.Nest(func() flow.Truth { return sim.runner(s, name, rest) })
	}
	outcome, ok := sim.utility(s, name, rest)
	if model := sim.Models(name); model != nil {
		simulated := model(Command{
			Program: name, Args: rest, Dir: s.Dir, Stdin: s.stdin.rest(), As: s.as, Globbed: s.globbed, Sure: s.Conditions == 0, state: s,
		})
		if !ok {
			outcome, ok = simulated, true
		}
	}
	switch {
	case ok:
		s.print(outcome.Stdout)
		return outcome.Status
	case args[0].Base() != args[0]:
		if script := sim.written(s, args[0]); IsScript(script) {
			return sim.enclosed(func() flow.Truth { return sim.script(s.child(rest), script) })
		}
	}
	sim.starts(s, args[0], rest)
	return sim.unknownProgram(s, rest)
}

// withoutUnknownWrappers drops $SUDO and its like, which are nothing or a wrapper.
// Before most names, though, an unknown word would be a program with a subcommand.
func withoutUnknownWrappers(args []argv.Word) []argv.Word {
	for len(args) > 1 && args[0] == argv.Unknown {
		next := args[1].Program()
		if args[1] != argv.Unknown && !Runs(next) && !next.In("git gh ccx rm tee sed") {
			break
		}
		args = args[1:]
	}
	return args
}

func (sim *Simulator) starts(s *state, program argv.Word, args []argv.Word) {
	if sim.Starts != nil {
		sim.Starts(Command{Program: program, Args: args, Dir: s.Dir, Sure: s.Conditions == 0, state: s})
	}
}

// startsOnFiles is starts for a program that xargs or find may run, without working out its arguments.
func (sim *Simulator) startsOnFiles(s *state, command []argv.Word) {
	if len(command) > 0 {
		sim.starts(s.branch(), command[0], []argv.Word{argv.Unknown})
	}
}

func (sim *Simulator) runner(s *state, name argv.Word, args []argv.Word) flow.Truth {
	switch {
	case name.In(shells):
		return sim.shell(s, name, args)
	case name == "xargs":
		sim.xargs(s, args)
	case name == "parallel":
		sim.parallel(s, args)
	case name == "find":
		sim.find(s, args)
	default:
		return sim.unwrap(s, name, args)
	}
	return flow.Maybe
}

// unknownProgram notes a run of a program whose effects and output are not known.
func (sim *Simulator) unknownProgram(s *state, args []argv.Word) flow.Truth {
	sim.Disk.Mention(args)
	sim.reportUnseen(s)
	s.print(nil)
	return flow.Maybe
}

func (sim *Simulator) reportUnseen(s *state) {
	if sim.Unseen != nil {
		sim.Unseen(Command{Dir: s.Dir, state: s})
	}
}
