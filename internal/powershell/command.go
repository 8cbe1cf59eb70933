package powershell

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/overlay"
	"ccx/internal/shell"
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
	name     variable
	isSwitch bool
	fallback expression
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
	if name.Lower().HasSuffix(".ps1") {
		if body, err := parse(s.written(name)); err == nil && body.source != argv.Unknown && s.Budget.Admit(body.source) {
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
			for _, key := range slices.Sorted(maps.Keys(*v[0].entries)) {
				all = append(all, given{argument{parameter: "-" + key, attached: true}, (*v[0].entries)[key]})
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

// written returns a script that the command itself has written. One that lies on the disk is not read.
func (s scope) written(name argv.Word) argv.Word {
	path := s.Disk.Resolve(s.Dir, s.path(name))
	if s.Disk.Type(path) != overlay.File || s.Disk.Origin(path) != "" {
		return argv.Unknown
	}
	return s.Disk.Read(path).Read()
}

// invoke runs a function or a script block. The variables that it sets stay its own; the folder does not.
func (s scope) invoke(body *block, args []given, dotted bool) flow.Truth {
	var sig signature
	for _, p := range body.params {
		if p.isSwitch {
			sig.switches += " " + string(p.name)
		} else {
			sig.positional += " " + string(p.name)
		}
	}
	inner := s.with(s.Fork())
	bound, rest := sig.bind(args)
	for _, p := range body.params {
		v, ok := bound[argv.Word(p.name)]
		if !ok {
			v = p.fallback.eval(inner)
		}
		inner.set(p.name, v)
	}
	inner.set("args", rest)
	inner.set("input", s.in)
	inner.in = nil
	status := s.Budget.Nest(func() flow.Truth { return body.run(inner) })
	inner.EndFunction()
	s.Adopt(inner.State, func(name string) bool { return !dotted && !strings.HasPrefix(name, environment) })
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

// program starts an outside program.
func (s scope) program(name argv.Word, args []given) flow.Truth {
	launch, words := s.launching(), []argv.Word{s.path(name)}
	// Backslashes are read as Windows reads them, but for a script in another language.
	foreign := shell.Runs(name.Program()) || name.Program().In("pwsh powershell cmd sed perl awk")
	for _, arg := range args {
		more := arg.words()
		for i, word := range more {
			if !foreign {
				more[i] = word.Replace(`\`, "/")
			}
		}
		if arg.bare && len(more) == 1 {
			if matches := s.glob(s.tilde(more[0])); len(matches) > 0 {
				if hasWildcard(more[0]) {
					launch.Globbed = max(launch.Globbed, shell.GlobbingOf(more[0]))
				}
				more = matches
			}
		}
		words = append(words, more...)
	}
	if s.in != nil {
		launch.Stdin = s.in.lines()
	}
	outcome := s.Exec(launch, words...)
	if s.out != nil {
		s.emit(texts(outcome.Stdout.Read().Lines()...))
	}
	return outcome.Status
}

// words is what a program gets for an argument.
func (g given) words() []argv.Word {
	switch words := g.value.words(); {
	case g.attached:
		return []argv.Word{g.parameter + ":" + argv.Join(words, ",")}
	case g.parameter != "":
		return []argv.Word{g.parameter}
	case g.commas:
		return []argv.Word{argv.Join(words, ",")}
	default:
		return words
	}
}

func (s scope) launching() shell.Launch {
	launch := s.launch
	launch.Dir, launch.Unsure, launch.Stdin, launch.Vars = s.Dir, s.Doubts > 0, nil, map[string]argv.Word{}
	s.Budget.Spend(len(s.exported) / 8)
	for name := range s.exported {
		if v, ok := s.Get(string(name)); ok {
			launch.Vars[string(name[len(environment):])] = v.text()
		}
	}
	return launch
}

// posix reports a change to files as the command that would make it.
func (s scope) posix(as string, stdin argv.Text, words ...argv.Word) {
	s.Exec(shell.Launch{Dir: s.Dir, As: as, Stdin: stdin, Unsure: s.Doubts > 0}, words...)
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
