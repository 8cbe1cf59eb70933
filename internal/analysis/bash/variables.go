package bash

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
)

// value is what $name expands to.
func (sim *Simulator) value(s *state, name string) argv.Word {
	return environ{state: s, sim: sim}.value(name)
}

func (sim *Simulator) assign(s *state, a *syntax.Assign, export bool) {
	old, _ := s.lookup(a.Name.Value)
	switch {
	case a.Index != nil || a.Array != nil && slices.ContainsFunc(a.Array.Elems, func(e *syntax.ArrayElem) bool { return e.Index != nil }):
		sim.substitutions(s, a)
		s.set(a.Name.Value, argv.Unknown, export)
	case a.Array != nil:
		var list []argv.Word
		if a.Append && sim.Budget.Spend(len(old.list)/64) {
			list = append(list, old.list...)
		}
		for _, element := range a.Array.Elems {
			list = append(list, sim.fields(s, element.Value)...)
		}
		s.Set(a.Name.Value, array(list))
	case a.Append:
		s.set(a.Name.Value, argv.Bounded(string(environ{state: s, sim: sim}.withinBudget(old.value)+sim.literal(s, a.Value))), export)
	case a.Naked:
		old.exported = old.exported || export
		s.Set(a.Name.Value, old)
	default:
		s.set(a.Name.Value, sim.literal(s, a.Value), export)
	}
}

// declare follows export, local, declare, typeset and readonly.
func (sim *Simulator) declare(s *state, c *syntax.DeclClause) {
	var options strings.Builder
	for _, a := range c.Args {
		assigns := []*syntax.Assign{a}
		if a.Name == nil {
			assigns = nil
			for _, word := range sim.fields(s, a.Value) {
				if word.HasPrefix("-") {
					options.WriteString(string(word))
				} else if named, ok := assignment(word); ok {
					assigns = append(assigns, named)
				}
			}
		}
		for _, a := range assigns {
			sim.declareOne(s, c.Variant.Value, options.String(), a)
		}
	}
	sim.reportUnseen(s)
}

// assignment reads a NAME=VALUE that came out of an expansion.
func assignment(word argv.Word) (*syntax.Assign, bool) {
	name, value, found := strings.Cut(string(word), "=")
	return &syntax.Assign{
		Name: &syntax.Lit{Value: name}, Naked: !found,
		Value: &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: value}}},
	}, syntax.ValidName(name)
}

func (sim *Simulator) declareOne(s *state, builtin, options string, a *syntax.Assign) {
	name, export := a.Name.Value, builtin == "export" || strings.Contains(options, "x")
	if strings.Contains(options, "f") {
		name = functionKey(argv.Word(name))
		a = &syntax.Assign{Name: &syntax.Lit{Value: name}, Naked: true}
	}
	local := s.shadowed != nil && builtin != "export" && builtin != "readonly" && !strings.ContainsAny(options, "gf")
	if _, hidden := s.shadowed[name]; local && !hidden {
		s.shadowed[name], _ = s.lookup(name)
		if a.Naked {
			s.Set(name, variable{unset: true})
		}
	}
	sim.assign(s, a, export)
	v, _ := s.lookup(name)
	if builtin == "export" && strings.Contains(options, "n") {
		v.exported = false
		s.Set(name, v)
	}
}

// isExact reports whether all the names in some arithmetic have values that are known.
func isExact(s *state, arithmetic syntax.Node) bool {
	for node := range syntax.Preorder(arithmetic) {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.Lit:
			v, _ := s.lookup(n.Value)
			if syntax.ValidName(n.Value) && !(v.value + argv.Join(v.list, "")).Exact() {
				return false
			}
		}
	}
	return true
}

// skipArithmetic simulates the commands inside some arithmetic, and makes the variables that it sets inexact.
func (sim *Simulator) skipArithmetic(s *state, node syntax.Node) {
	sim.substitutions(s, node)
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
