package shell

import (
	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Runs reports whether a program is one that runs the scripts or commands in its arguments.
func Runs(program argv.Word) bool {
	_, wraps := wrappers()[program]
	return wraps || program.In(shells) || program.In("xargs parallel find")
}

// heeds reports whether starting a program can have an effect that is followed.
func (t *Tracer) heeds(program argv.Word) bool { return Runs(program) || t.Models(program) != nil }

// identify names the program that a word starts, even if that is a link to one or a copy of it.
func (t *Tracer) identify(s *state, word argv.Word) argv.Word {
	name := word.Program()
	switch {
	case t.heeds(name):
	case word.Base() != word:
		if original := argv.Word(t.Disk.Origin(t.Disk.Resolve(s.Dir, word))).Program(); t.heeds(original) {
			return original
		}
	case name.HasPrefix("g") && t.heeds(name[1:]): // GNU's, where the system has its own
		return name[1:]
	}
	return name
}

// program follows an outside program into whatever it would run in turn.
func (t *Tracer) program(s *state, args []argv.Word) flow.Truth {
	if len(args) == 0 || !t.Budget.Spend(1) {
		return flow.Maybe
	}
	args = withoutUnknownWrappers(args)
	name, rest := t.identify(s, args[0]), args[1:]
	if Runs(name) {
		return t.Budget.Nest(func() flow.Truth { return t.runner(s, name, rest) })
	}
	outcome, ok := t.utility(s, name, rest)
	if model := t.Models(name); model != nil {
		played := model(Command{
			Program: name, Args: rest, Dir: s.Dir, Stdin: s.stdin.rest(), As: s.as, Globbed: s.globbed, Sure: s.Doubts == 0, state: s,
		})
		if !ok {
			outcome, ok = played, true
		}
	}
	switch {
	case ok:
		s.print(outcome.Stdout)
		return outcome.Status
	case args[0].Base() != args[0]:
		if script := t.written(s, args[0]); IsScript(script) {
			return t.enclosed(func() flow.Truth { return t.script(s.child(rest), script) })
		}
	}
	t.starts(s, args[0], rest)
	return t.opaque(s, rest)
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

func (t *Tracer) starts(s *state, program argv.Word, args []argv.Word) {
	if t.Starts != nil {
		t.Starts(Command{Program: program, Args: args, Dir: s.Dir, Sure: s.Doubts == 0, state: s})
	}
}

func (t *Tracer) runner(s *state, name argv.Word, args []argv.Word) flow.Truth {
	switch {
	case name.In(shells):
		return t.shell(s, args)
	case name == "xargs":
		t.xargs(s, args)
	case name == "parallel":
		t.parallel(s, args)
	case name == "find":
		t.find(s, args)
	default:
		return t.unwrap(s, name, args)
	}
	return flow.Maybe
}

// opaque is a program of which nothing is known.
func (t *Tracer) opaque(s *state, args []argv.Word) flow.Truth {
	t.Disk.Mention(args, true)
	t.handOn(s)
	s.print(nil)
	return flow.Maybe
}

func (t *Tracer) handOn(s *state) {
	if t.Unseen != nil {
		t.Unseen(Command{Dir: s.Dir, state: s})
	}
}
