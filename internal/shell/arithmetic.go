package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
)

// isExact reports whether all the names in some arithmetic have values that are known.
func isExact(s *state, arithmetic syntax.Node) bool {
	exact := true
	syntax.Walk(arithmetic, func(node syntax.Node) bool {
		_, runs := node.(*syntax.CmdSubst)
		if name, ok := node.(*syntax.Lit); ok && syntax.ValidName(name.Value) {
			v, _ := s.lookup(name.Value)
			exact = exact && v.value.Exact() && !slices.ContainsFunc(v.list, func(w argv.Word) bool { return !w.Exact() })
		}
		exact = exact && !runs
		return exact
	})
	return exact
}

// forget takes what is known from the variables that arithmetic sets.
func (t *Tracer) forget(s *state, node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		var target syntax.ArithmExpr
		switch n := node.(type) {
		case *syntax.Stmt:
			return false
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				target = n.X
			}
		case *syntax.BinaryArithm:
			if operator := argv.Word(n.Op.String()); operator.HasSuffix("=") && !operator.In("== != <= >=") {
				target = n.X
			}
		}
		if name, ok := target.(*syntax.Word); ok {
			s.set(name.Lit(), argv.Some, false)
		}
		return true
	})
}
