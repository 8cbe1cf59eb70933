package bash

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

func (sim *Simulator) call(s *state, c *syntax.CallExpr) flow.Truth {
	s.globbed, sim.substituted = Named, flow.True
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			sim.assign(s, a, false)
		}
		return sim.substituted
	}
	args := sim.fields(s, c.Args...)
	if len(args) > 0 {
		defer s.Set("_", variable{value: args[len(args)-1]})
	}
	// Assignments in front of a command last for that command only.
	for _, a := range c.Assigns {
		old, _ := s.lookup(a.Name.Value)
		sim.assign(s, a, true)
		defer s.Set(a.Name.Value, old)
	}
	if len(args) == 0 || !sim.Budget.Spend(len(args)/8) {
		return sim.substituted
	}
	if alias, _ := s.Get(aliasKey(argv.Word(c.Args[0].Lit()))); alias.value != "" && alias.line < sim.line {
		return sim.alias(s, alias, args)
	}
	if function, _ := s.assigned(functionKey(args[0])); function.body != nil {
		return sim.function(s, function.body, args[1:])
	}
	return sim.builtin(s, args)
}

func (sim *Simulator) alias(s *state, alias variable, args []argv.Word) flow.Truth {
	s.Set(aliasKey(args[0]), variable{}) // it does not expand within itself
	defer s.Set(aliasKey(args[0]), alias)
	return sim.script(s, alias.value+" "+quoted(args[1:]...))
}

func (sim *Simulator) function(s *state, body *syntax.Stmt, params []argv.Word) flow.Truth {
	outerParams, outerShadowed := s.params, s.shadowed
	s.params, s.shadowed = params, map[string]variable{}
	status := sim.enclosed(func() flow.Truth { return sim.Budget.Nest(func() flow.Truth { return sim.stmt(s, body) }) })
	for name, hidden := range s.shadowed {
		s.Set(name, hidden)
	}
	s.params, s.shadowed = outerParams, outerShadowed
	s.EndFunction()
	return status
}

// builtin runs what the shell does itself, and passes the rest on to program.
func (sim *Simulator) builtin(s *state, args []argv.Word) flow.Truth {
	if s.isZsh() {
		args = sim.zshBuiltin(args)
	}
	name, rest := args[0], args[1:]
	switch name {
	case "continue", "break", "return", "exit":
		s.Jump = flow.Jumps[name]
		if len(rest) == 1 && rest[0].Known() {
			return flow.Is(rest[0] == "0")
		}
		return flow.Maybe
	case "cd", "pushd", "popd":
		return sim.changeDir(s, name, argv.Flags.ParseLeading(rest))
	case "trap": // its script is judged as if it might run now
		sim.script(s.branch(), argv.Flags.ParseLeading(rest).Operand(0))
	case "eval":
		return sim.script(s, argv.Join(argv.Flags.ParseLeading(rest).Operands, " "))
	case "source", ".":
		return sim.source(s, rest)
	case "command", "builtin", "noglob":
		return sim.direct(s, argv.Flags.ParseLeading(rest))
	case "read":
		return s.read(rest)
	case "printf":
		if len(rest) < 2 || rest[0] != "-v" {
			return sim.program(s, args)
		}
		s.set(string(rest[1]), printf(rest[2:]), false)
	case "set":
		if params, letters := s.setOptions(rest); len(params) > 0 || letters.Contains("-") {
			s.params = params
		}
	case "shopt":
		for _, option := range rest {
			s.turn(option, rest[0] == "-s")
		}
	case "shift":
		n, _ := strconv.Atoi(string(argv.Join(rest, "")))
		s.params = s.params[min(max(1, n), len(s.params)):]
	case "unset":
		for _, name := range rest {
			s.Set(string(name), variable{unset: true})
			s.Set(functionKey(name), variable{})
		}
	case "alias", "unalias":
		for _, word := range rest {
			if alias, value, found := word.Cut("="); found || name == "unalias" {
				s.Set(aliasKey(alias), variable{value: value, line: sim.line})
			}
		}
	case "mapfile", "readarray":
		s.mapfile(rest)
	default:
		return sim.program(s, args)
	}
	return flow.True
}

// direct follows the builtins that run a command past any function of its name.
func (sim *Simulator) direct(s *state, args argv.Args) flow.Truth {
	switch {
	case args.Has("v", "V"):
		return sim.program(s, append([]argv.Word{"which"}, args.Operands...))
	case len(args.Operands) == 0:
		return flow.True
	}
	return sim.Budget.Nest(func() flow.Truth { return sim.builtin(s, args.Operands) })
}
