package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
)

// value is what $name expands to.
func (t *Tracer) value(s *state, name string) argv.Word {
	return environ{state: s, tracer: t}.value(name)
}

func (t *Tracer) assign(s *state, a *syntax.Assign, export bool) {
	old, _ := s.lookup(a.Name.Value)
	switch {
	case a.Index != nil || a.Array != nil && slices.ContainsFunc(a.Array.Elems, func(e *syntax.ArrayElem) bool { return e.Index != nil }):
		t.substitutions(s, a)
		s.set(a.Name.Value, argv.Unknown, export)
	case a.Array != nil:
		var list []argv.Word
		if a.Append && t.Budget.Spend(len(old.list)/64) {
			list = append(list, old.list...)
		}
		for _, element := range a.Array.Elems {
			list = append(list, t.fields(s, element.Value)...)
		}
		s.Set(a.Name.Value, array(list))
	case a.Append:
		s.set(a.Name.Value, argv.Bounded(string(environ{state: s, tracer: t}.afford(old.value)+t.literal(s, a.Value))), export)
	case a.Naked:
		old.exported = old.exported || export
		s.Set(a.Name.Value, old)
	default:
		s.set(a.Name.Value, t.literal(s, a.Value), export)
	}
}

// declare follows export, local, declare, typeset and readonly.
func (t *Tracer) declare(s *state, c *syntax.DeclClause) {
	var options strings.Builder
	for _, a := range c.Args {
		assigns := []*syntax.Assign{a}
		if a.Name == nil {
			assigns = nil
			for _, word := range t.fields(s, a.Value) {
				if word.HasPrefix("-") {
					options.WriteString(string(word))
				} else if named, ok := assignment(word); ok {
					assigns = append(assigns, named)
				}
			}
		}
		for _, a := range assigns {
			t.declareOne(s, c.Variant.Value, options.String(), a)
		}
	}
	t.handOn(s)
}

// assignment reads a NAME=VALUE that came out of an expansion.
func assignment(word argv.Word) (*syntax.Assign, bool) {
	name, value, found := strings.Cut(string(word), "=")
	return &syntax.Assign{
		Name: &syntax.Lit{Value: name}, Naked: !found,
		Value: &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: value}}},
	}, syntax.ValidName(name)
}

func (t *Tracer) declareOne(s *state, builtin, options string, a *syntax.Assign) {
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
	t.assign(s, a, export)
	v, _ := s.lookup(name)
	if builtin == "export" && strings.Contains(options, "n") {
		v.exported = false
		s.Set(name, v)
	}
}
