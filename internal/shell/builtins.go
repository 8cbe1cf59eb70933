package shell

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var jumps = map[Word]jump{"continue": nextTurn, "break": leaveLoop, "return": leaveFunction, "exit": leaveShell}

func (t *Tracer) call(s *state, c *syntax.CallExpr) status {
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			t.assign(s, a, false)
		}
		return maybe
	}
	name := c.Args[0].Lit()
	args := t.fields(s, c.Args, name == "cd" || name == "pushd")
	// Assignments in front of a command last for that command only.
	for _, a := range c.Assigns {
		old, had := s.vars[a.Name.Value]
		t.assign(s, a, true)
		defer func() {
			if s.vars[a.Name.Value] = old; !had {
				delete(s.vars, a.Name.Value)
			}
		}()
	}
	if len(args) == 0 {
		return succeeded
	}
	if body := s.funcs[string(args[0])]; body != nil {
		return t.function(s, body, args[1:])
	}
	return t.builtin(s, args)
}

func (t *Tracer) function(s *state, body *syntax.Stmt, params []Word) status {
	outerParams, outerShadowed := s.params, s.shadowed
	s.params, s.shadowed = params, map[string]variable{}
	st := t.nest(func() status { return t.stmt(s, body) })
	maps.Copy(s.vars, s.shadowed)
	if s.params, s.shadowed = outerParams, outerShadowed; s.jump == leaveFunction {
		s.jump = noJump
	}
	return st
}

// builtin runs what the shell does itself, and passes the rest on to program.
func (t *Tracer) builtin(s *state, args []Word) status {
	if len(args) == 0 {
		return succeeded
	}
	switch name, rest := args[0], args[1:]; name {
	case "true", ":":
	case "false":
		return failed
	case "continue", "break", "return", "exit":
		s.jump = jumps[name]
		return maybe
	case "cd", "pushd", "popd":
		return t.changeDir(s, name, Spec("").ParseLeading(rest))
	case "test":
		return t.test(s, rest)
	case "[":
		return t.test(s, rest[:max(0, len(rest)-1)])
	case "trap": // later is as bad as now
		t.script(s.branch(), Spec("").ParseLeading(rest).Operand(0))
	case "eval":
		return t.script(s, Join(rest))
	case "command", "builtin":
		if parsed := Spec("").ParseLeading(rest); !parsed.Has("v", "V") {
			return t.nest(func() status { return t.builtin(s, parsed.Operands) })
		}
		s.print(Unknown)
		return maybe
	case "set":
		s.setOptions(rest)
	case "shift":
		s.params = s.params[min(1, len(s.params)):]
	case "unset":
		for _, name := range rest {
			s.vars[string(name)] = variable{unset: true}
			delete(s.funcs, string(name))
		}
	case "read":
		for _, name := range Spec("d= n= N= p= t= u=").Parse(rest).Operands {
			s.set(string(name), Unknown, false)
		}
		return maybe
	case "pwd":
		s.print(s.dir + "\n")
	case "echo":
		s.print(Join(Spec("").ParseLeading(rest).Operands) + "\n")
	default:
		return t.program(s, args)
	}
	return succeeded
}

func (s *state) setOptions(args []Word) {
	for i, arg := range args {
		switch {
		case arg == "--":
			s.params = args[i+1:]
			return
		case arg == "errexit" && i > 0:
			s.errexit = strings.HasPrefix(string(args[i-1]), "-")
		case strings.Contains(string(arg), "e") && (arg[0] == '-' || arg[0] == '+'):
			s.errexit = arg[0] == '-'
		}
	}
}
