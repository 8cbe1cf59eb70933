package powershell

import (
	"runtime"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// command is a call of a function, a cmdlet or a program.
type command struct {
	name   argument
	args   []argument
	dotted bool // it runs in the caller's own scope
}

type argument struct {
	expression
	parameter argv.Word // with its dash, if this names one
	attached  bool      // the parameter has its value after a colon
	bare      bool      // it has no quotes, so a program gets the files that it matches
	commas    bool      // it was written as a list
	splat     bool
}

// given is an argument with its value.
type given struct {
	argument
	value value
}

// parameter is one that a function declares.
type parameter struct {
	name       variable
	attributes argv.Word // its type among them
	fallback   expression
}

func (c command) run(s scope) flow.Truth {
	target, args := c.name.eval(s), s.arguments(c.args)
	name := target.text()
	if alias, ok := s.Get("alias:" + string(name.Lower())); ok {
		name = alias.text()
	}
	if function, ok := s.Get("function:" + string(name.Lower())); ok {
		target = function
	}
	if body := target.first().block; body != nil {
		return s.invoke(body, args, c.dotted)
	}
	if dir, joined := strings.CutPrefix(string(name.Lower()), "cd"); joined && argv.Word(dir).In(`.. \ ~`) {
		return s.enter(argv.Word(dir))
	}
	if name.Lower().HasSuffix(".ps1") {
		if body, err := parse(s.Disk.Written(s.Disk.Resolve(s.Dir, s.path(name)))); err == nil && body.source != argv.Unknown && s.Budget.Admit(body.source) {
			return s.invoke(body, args, c.dotted)
		}
	}
	if known, ok := cmdletNamed(name, args); ok {
		return s.cmdlet(known, args)
	}
	return s.program(name, args)
}

func (s scope) arguments(args []argument) (all []given) {
	for _, arg := range args {
		switch v := arg.eval(s); {
		case arg.splat && v.first().entries != nil:
			for _, e := range *v[0].entries {
				all = append(all, given{argument{parameter: "-" + e.key, attached: true}, e.value})
			}
		case arg.splat:
			for _, it := range v {
				all = append(all, given{value: value{it}})
			}
		default:
			all = append(all, given{arg, v})
		}
	}
	return all
}

// invoke runs a function or a script block. The variables that it sets stay its own; the folder does not.
func (s scope) invoke(body *block, args []given, dotted bool) flow.Truth {
	sig := signature{passesOn: true}
	for _, p := range body.params {
		switch {
		case argv.Word("switch").In(string(p.attributes)):
			sig.switches += " " + string(p.name)
		case p.attributes.Contains("valuefromremaining"):
			sig.valued += " " + string(p.name)
		default:
			sig.positional += " " + string(p.name)
		}
	}
	inner := s.with(s.Fork())
	s.Budget.Spend(len(body.params) * (1 + len(args)) / 4)
	bound, rest := sig.bind(args)
	for _, p := range body.params {
		v, ok := bound[argv.Word(p.name)]
		switch {
		case ok:
		case p.attributes.Contains("valuefromremaining"):
			v = rest
		case p.attributes.Contains("valuefrompipeline") && s.in != nil:
			v = s.in
		default:
			v = p.fallback.eval(inner)
		}
		inner.set(p.name, v)
	}
	inner.set("args", rest)
	inner.set("input", s.in)
	inner.in = nil
	status := s.Budget.Nest(func() flow.Truth { return body.run(inner) })
	inner.EndFunction()
	s.Adopt(inner.State, func(name string) bool {
		return !dotted && !s.shared[variable(name)] && !strings.HasPrefix(name, environment)
	})
	return status
}

// each runs a block once for each object that comes down the pipeline.
func (s scope) each(body *block) {
	items := s.in
	if s.in = nil; items == nil {
		items = value{{}}
	}
	for _, it := range items {
		s.set("_", value{it})
		s.set("psitem", value{it})
		s.Budget.Nest(func() flow.Truth { return body.run(s) })
		if s.EndFunction(); s.Jump != flow.None || !s.Budget.Spend(1) {
			return
		}
	}
}

// cmdletNamed finds a cmdlet by its name or an alias.
func cmdletNamed(name argv.Word, args []given) (cmdlet, bool) {
	if name = name.Lower(); name.HasPrefix("microsoft.powershell.") {
		name = name.Base()
	}
	// These are aliases on Windows alone. Elsewhere they are programs, unless they are called as only a cmdlet is.
	if name.In("cat cp ls mkdir mv rm rmdir sort tee") && runtime.GOOS != "windows" && !slices.ContainsFunc(args, func(g given) bool {
		return g.commas || g.parameter.Lower().In("-recurse -force -path -literalpath -destination -filepath -append -whatif -erroraction")
	}) {
		return cmdlet{}, false
	}
	known, ok := cmdlets()[name]
	return known, ok
}
