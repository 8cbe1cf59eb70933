package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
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

// literals is words that are arguments as they stand.
func literals(words []argv.Word) (args []argument) {
	for _, word := range words {
		args = append(args, argument{expression: literal(word)})
	}
	return args
}

// spread is each element of a value as an argument of its own.
func spread(v value) (args []given) {
	for _, it := range v {
		args = append(args, given{value: value{it}})
	}
	return args
}

func (c command) run(s scope) flow.Truth {
	target, args := c.name.eval(s), s.arguments(c.args)
	name := target.text()
	if alias, ok := s.Get(aliases + string(name.Lower())); ok {
		name = alias.text()
	}
	if function, ok := s.Get(functions + string(name.Lower())); ok {
		target = function
	}
	if body := target.first().block; body != nil {
		return s.invoke(body, args, c.dotted)
	}
	if dir, joined := name.Lower().CutPrefix("cd"); joined && dir.In(`.. \ ~`) {
		return s.enter(dir)
	}
	if body := s.writtenScript(name); body != nil {
		return s.invoke(body, args, c.dotted)
	}
	if known, ok := cmdletNamed(name, args); ok {
		return s.cmdlet(known, args)
	}
	return s.program(name, args)
}

// writtenScript returns a .ps1 file that the command itself has written, or nil. One that lies on the disk is not read.
func (s scope) writtenScript(name argv.Word) *block {
	if !name.Lower().HasSuffix(".ps1") {
		return nil
	}
	return s.compile(s.Disk.Written(s.Disk.Resolve(s.Dir, s.path(name))))
}

// compile parses text that the script may go on to run. It returns nil for what cannot be followed.
func (s scope) compile(text argv.Word) *block {
	body, err := parse(text)
	if err != nil || text == argv.Unknown || !s.Budget.Admit(text) {
		return nil
	}
	return body
}

func (s scope) arguments(args []argument) (all []given) {
	for _, arg := range args {
		switch v := arg.eval(s); {
		case arg.splat && v.first().entries != nil:
			for _, e := range *v[0].entries {
				all = append(all, given{argument{parameter: "-" + e.key, attached: true}, e.value})
			}
		case arg.splat:
			all = append(all, spread(v)...)
		default:
			all = append(all, given{arg, v})
		}
	}
	return all
}
