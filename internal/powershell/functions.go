package powershell

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// parameter is one that a function declares.
type parameter struct {
	name       variable
	attributes argv.Word // its type among them
	fallback   expression
}

func (p parameter) isSwitch() bool   { return argv.Word("switch").In(string(p.attributes)) }
func (p parameter) takesRest() bool  { return p.attributes.Contains("valuefromremaining") }
func (p parameter) takesInput() bool { return p.attributes.Contains("valuefrompipeline") }

func signatureOf(params []parameter) signature {
	sig := signature{passesOn: true}
	for _, p := range params {
		switch {
		case p.isSwitch():
			sig.switches += " " + string(p.name)
		case p.takesRest():
			sig.valued += " " + string(p.name)
		default:
			sig.positional += " " + string(p.name)
		}
	}
	return sig
}

// invoke runs a function or a script block. The variables that it sets stay its own; the folder does not.
func (s scope) invoke(body *block, args []given, dotted bool) flow.Truth {
	inner := s.fork()
	s.Budget.Spend(len(body.params) * (1 + len(args)) / 4)
	bound, rest := signatureOf(body.params).bind(args)
	for _, p := range body.params {
		v, ok := bound[argv.Word(p.name)]
		switch {
		case ok:
		case p.takesRest():
			v = rest
		case p.takesInput() && s.in != nil:
			v = s.in
		default:
			v = p.fallback.eval(inner)
		}
		inner.set(p.name, v)
	}
	inner.set("args", rest)
	inner.set("input", s.in)
	inner.in = nil
	status := inner.nest(body)
	inner.EndFunction()
	s.Adopt(inner.State, func(name string) bool {
		return !dotted && !s.shared[variable(name)] && !strings.HasPrefix(name, environment)
	})
	return status
}

// each runs a block once for each object that comes down the pipeline.
func (s scope) each(body *block) {
	items := s.in
	s.in = nil
	if items == nil {
		items = value{{}}
	}
	for _, it := range items {
		s.set("_", value{it})
		s.set("psitem", value{it})
		s.nest(body)
		s.EndFunction()
		if s.Jump != flow.None || !s.Budget.Spend(1) {
			return
		}
	}
}

// perItem is a function's process block.
type perItem struct{ body *block }

func (p perItem) run(s scope) flow.Truth {
	s.in, _ = s.Get("input")
	s.each(p.body)
	return flow.Maybe
}
