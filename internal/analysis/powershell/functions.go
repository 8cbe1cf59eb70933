package powershell

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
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
		switch v, isBound := bound[argv.Word(p.name)]; {
		case isBound:
			inner.set(p.name, v)
		case p.takesRest():
			inner.set(p.name, rest)
		case p.takesInput() && s.in != nil:
			inner.set(p.name, s.in)
		default:
			inner.set(p.name, p.fallback.eval(inner))
		}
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

func invokeExpression(c call) flow.Truth {
	script := argv.Join(c.piped("command").words(), "\n")
	c.in = nil
	return c.script(script)
}

func invokeCommand(c call) flow.Truth {
	body := c.arg("process").first().block
	if body == nil {
		return flow.Maybe
	}
	return c.invoke(body, spread(c.arg("argumentlist")), false)
}

func startJob(c call) flow.Truth {
	c.scope = c.fork()
	if c.has("workingdirectory") {
		c.enter(c.arg("workingdirectory").text())
	}
	return invokeCommand(c)
}

func startProcess(c call) flow.Truth {
	c.scope = c.fork()
	c.write(c.name, c.paths(slices.Concat(c.arg("redirectstandardoutput"), c.arg("redirectstandarderror")), false), nil, false)
	if c.has("workingdirectory") && c.enter(c.arg("workingdirectory").text()) == flow.False {
		return flow.False
	}
	c.program(c.arg("filepath").text(), []given{{value: texts(splitLine(c.arg("argumentlist").text())...)}})
	return flow.Maybe
}

func sets(drive string) func(call) flow.Truth {
	return func(c call) flow.Truth {
		c.set(named(drive+string(c.arg("name").text())), c.piped("value"))
		return flow.True
	}
}

func getCommand(c call) flow.Truth { return c.gives(places(c.arg("name").text())) }
