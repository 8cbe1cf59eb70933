package shell

import (
	"ccx/internal/argv"
	"ccx/internal/flow"
)

const shells = "sh bash dash zsh ksh ash mksh fish"

// Runs reports whether a program is one that runs the scripts or commands in its arguments.
func Runs(program argv.Word) bool {
	_, wraps := wrappers[program]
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
	// $SUDO and its like are nothing, or a wrapper. Before most other names, they would be a program with a subcommand.
	for len(args) > 1 && args[0] == argv.Unknown && (args[1] == argv.Unknown || Runs(args[1].Program()) || args[1].Program().In("git gh ccx rm tee sed")) {
		args = args[1:]
	}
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

// written returns a script that the command itself has written or piped. One that lies on the disk is not read.
func (t *Tracer) written(s *state, name argv.Word) argv.Word {
	if name.In("/dev/stdin /dev/fd/0") {
		return s.stdin.rest().Read()
	}
	return t.Disk.Written(t.Disk.Resolve(s.Dir, name))
}

// IsScript reports whether a shell would run a file with this content.
func IsScript(script argv.Word) bool {
	first, _, _ := script.Cut("\n")
	if !first.HasPrefix("#!") {
		return script != argv.Unknown
	}
	for _, word := range first[2:].Split(" \t") {
		if word.Program().In(shells) {
			return true
		}
	}
	return false
}

// shell follows sh -c SCRIPT, and a script that sh reads from a heredoc, a pipe or a file just written.
func (t *Tracer) shell(s *state, words []argv.Word) flow.Truth {
	child := s.child(nil)
	operands, letters := child.setOptions(words)
	var script argv.Word
	switch {
	case letters.Contains("n") || letters.Contains("c") && len(operands) == 0:
		return flow.Maybe
	case letters.Contains("c"):
		script, child.params = operands[0], operands[min(2, len(operands)):]
		if len(operands) > 1 {
			child.set("0", operands[1], false)
		}
	case len(operands) > 0 && !letters.Contains("s"):
		script, child.params = t.written(s, operands[0]), operands[1:]
		child.set("0", operands[0], false)
	default:
		script, child.params, child.stdin = s.stdin.rest().Read(), operands, nil
	}
	if script == argv.Unknown {
		t.starts(s, "sh", operands)
		return t.opaque(s, operands)
	}
	return t.enclosed(func() flow.Truth { return t.script(child, script) })
}
