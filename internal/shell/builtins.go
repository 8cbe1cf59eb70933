package shell

import (
	"cmp"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// builtin runs what the shell does itself, and passes the rest on to program.
func (t *Tracer) builtin(s *state, args []argv.Word) flow.Truth {
	name, rest := args[0], args[1:]
	switch name {
	case "continue", "break", "return", "exit":
		s.Jump = flow.JumpOf(name)
		if len(rest) == 1 && rest[0].Known() {
			return flow.Is(rest[0] == "0")
		}
		return flow.Maybe
	case "cd", "pushd", "popd":
		return t.changeDir(s, name, argv.Flags.ParseLeading(rest))
	case "trap": // later is as bad as now
		t.script(s.branch(), argv.Flags.ParseLeading(rest).Operand(0))
	case "eval":
		return t.script(s, argv.Join(argv.Flags.ParseLeading(rest).Operands, " "))
	case "source", ".":
		return t.source(s, rest)
	case "command", "builtin", "noglob":
		return t.direct(s, argv.Flags.ParseLeading(rest))
	case "read":
		return s.read(rest)
	case "printf":
		if len(rest) < 2 || rest[0] != "-v" {
			return t.program(s, args)
		}
		s.set(string(rest[1]), printf(rest[2:]), false)
	default:
		if !s.setting(name, rest, t.line) {
			return t.program(s, args)
		}
	}
	return flow.True
}

// direct follows the builtins that run a command past any function of its name.
func (t *Tracer) direct(s *state, args argv.Args) flow.Truth {
	switch {
	case args.Has("v", "V"):
		return t.program(s, append([]argv.Word{"which"}, args.Operands...))
	case len(args.Operands) == 0:
		return flow.True
	}
	return t.Budget.Nest(func() flow.Truth { return t.builtin(s, args.Operands) })
}

// setting runs the builtins that only change the shell's own state, and reports whether name is one.
func (s *state) setting(name argv.Word, words []argv.Word, line int) bool {
	switch name {
	case "set":
		if params, letters := s.setOptions(words); len(params) > 0 || letters.Contains("-") {
			s.params = params
		}
	case "shopt":
		for _, name := range words {
			s.turn(name, words[0] == "-s")
		}
	case "shift":
		n, _ := strconv.Atoi(string(argv.Join(words, "")))
		s.params = s.params[min(max(1, n), len(s.params)):]
	case "unset":
		for _, name := range words {
			s.Set(string(name), variable{unset: true})
			s.Set(functionKey(name), variable{})
		}
	case "alias", "unalias":
		for _, word := range words {
			if alias, value, found := word.Cut("="); found || name == "unalias" {
				s.Set(aliasKey(alias), variable{value: value, line: line})
			}
		}
	case "mapfile", "readarray":
		args := argv.Spec("d= n= O= s= u= C= c=").Parse(words)
		s.Set(string(cmp.Or(args.Operand(0), "MAPFILE")), array(s.stdin.rest().Read().Split("\n\x00")))
	default:
		return false
	}
	return true
}

// read follows read, which splits a line of its input among variables.
func (s *state) read(words []argv.Word) flow.Truth {
	args := argv.Spec("a= d= n= N= p= t= u= i=").Parse(words)
	line, found, end := argv.Unknown, flow.Maybe, "\n"
	if args.Has("d") {
		end = string(cmp.Or(args.Value("d"), "\x00"))
	}
	if !args.Has("n", "N", "u") {
		line, found = s.stdin.next(end)
	}
	separators := " \t\n"
	if ifs, set := s.assigned("IFS"); set && !ifs.unset {
		separators = string(ifs.value)
	}
	names := args.Operands
	if args.Has("a") {
		s.Set(string(args.Value("a")), array(line.Split(separators)))
	} else if len(names) == 0 {
		names = []argv.Word{"REPLY"}
	}
	for i, name := range names {
		value := strings.Trim(string(line), separators)
		if cut := strings.IndexAny(value, separators); i < len(names)-1 && cut >= 0 {
			value, line = value[:cut], argv.Word(value[cut:])
		} else if line.Known() {
			line = ""
		}
		s.set(string(name), argv.Word(value), false)
	}
	return found
}
