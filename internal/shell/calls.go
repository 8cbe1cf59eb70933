package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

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
	return t.script(s, alias.value+" "+quoted(args[1:]...))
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
