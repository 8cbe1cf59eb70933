package shell

import (
	"cmp"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/text"
)

var jumps = map[argv.Word]flow.Jump{
	"continue": flow.NextTurn, "break": flow.LeaveLoop, "return": flow.LeaveFunction, "exit": flow.LeaveScript,
}

func (t *Tracer) call(s *state, c *syntax.CallExpr) flow.Truth {
	s.globbed, t.substituted = Named, flow.True
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			t.assign(s, a, false)
		}
		return t.substituted
	}
	args := t.fields(s, c.Args...)
	if len(args) > 0 {
		defer s.Set("_", variable{value: args[len(args)-1]})
	}
	// Assignments in front of a command last for that command only.
	for _, a := range c.Assigns {
		old, seen := s.lookup(a.Name.Value)
		old.unset = old.unset || !seen && a.Name.Value == "IFS"
		t.assign(s, a, true)
		defer s.Set(a.Name.Value, old)
	}
	if len(args) == 0 || !t.Budget.Spend(len(args)/8) {
		return t.substituted
	}
	if alias, _ := s.Get(aliasKey(argv.Word(c.Args[0].Lit()))); alias.value != "" && alias.line < t.line {
		return t.alias(s, alias, args)
	}
	if function, _ := s.assigned(functionKey(args[0])); function.body != nil {
		return t.function(s, function.body, args[1:])
	}
	return t.builtin(s, args)
}

func (t *Tracer) alias(s *state, alias variable, args []argv.Word) flow.Truth {
	s.Set(aliasKey(args[0]), variable{}) // it does not expand within itself
	defer s.Set(aliasKey(args[0]), alias)
	return t.script(s, alias.value+" "+quoted(args[1:]))
}

// quoted is the script text that gives these words.
func quoted(words []argv.Word) argv.Word {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = argv.Word(text.POSIX(string(word)))
	}
	return argv.Join(words, " ")
}

func (t *Tracer) function(s *state, body *syntax.Stmt, params []argv.Word) flow.Truth {
	outerParams, outerShadowed := s.params, s.shadowed
	s.params, s.shadowed = params, map[string]variable{}
	status := t.enclosed(func() flow.Truth { return t.Budget.Nest(func() flow.Truth { return t.stmt(s, body) }) })
	for name, hidden := range s.shadowed {
		s.Set(name, hidden)
	}
	s.params, s.shadowed = outerParams, outerShadowed
	s.EndFunction()
	return status
}

// builtin runs what the shell does itself, and passes the rest on to program.
func (t *Tracer) builtin(s *state, args []argv.Word) flow.Truth {
	switch name, rest := args[0], args[1:]; name {
	case "continue", "break", "return", "exit":
		s.Jump = jumps[name]
		if len(rest) == 1 && rest[0].Known() {
			return flow.Is(rest[0] == "0")
		}
		return flow.Maybe
	case "cd", "pushd", "popd":
		return t.changeDir(s, name, argv.Spec("").ParseLeading(rest))
	case "trap": // later is as bad as now
		t.script(s.branch(), argv.Spec("").ParseLeading(rest).Operand(0))
	case "eval":
		return t.script(s, argv.Join(argv.Spec("").ParseLeading(rest).Operands, " "))
	case "source", ".":
		return t.source(s, rest)
	case "command", "builtin", "noglob":
		parsed := argv.Spec("").ParseLeading(rest)
		if parsed.Has("v", "V") {
			return t.program(s, append([]argv.Word{"which"}, parsed.Operands...))
		}
		if len(parsed.Operands) > 0 {
			return t.Budget.Nest(func() flow.Truth { return t.builtin(s, parsed.Operands) })
		}
	case "read":
		return t.read(s, rest)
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
		s.Set(string(cmp.Or(args.Operand(0), "MAPFILE")), variable{list: append([]argv.Word{}, s.stdin.rest().Read().Split("\n\x00")...)})
	default:
		return false
	}
	return true
}

// source follows a script that the command itself has written, in the same shell.
func (t *Tracer) source(s *state, args []argv.Word) flow.Truth {
	if len(args) == 0 {
		return flow.False
	}
	script := t.written(s, args[0])
	if script == argv.Unknown {
		t.starts(s, "sh", args)
		return t.opaque(s, args)
	}
	if len(args) > 1 {
		defer func(params []argv.Word) { s.params = params }(s.params)
		s.params = args[1:]
	}
	defer s.EndFunction()
	return t.enclosed(func() flow.Truth { return t.script(s, script) })
}
