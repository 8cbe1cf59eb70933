package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/flow"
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
		list := []argv.Word{}
		if a.Append && t.Budget.Spend(len(old.list)/64) {
			list = append(list, old.list...)
		}
		for _, element := range a.Array.Elems {
			list = append(list, t.fields(s, element.Value)...)
		}
		s.Set(a.Name.Value, variable{list: list})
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
		if s.shadowed[name], _ = s.lookup(name); a.Naked {
			s.Set(name, variable{unset: true})
		}
	}
	t.assign(s, a, export)
	if v, _ := s.lookup(name); builtin == "export" && strings.Contains(options, "n") {
		v.exported = false
		s.Set(name, v)
	}
}

// read follows read, which splits a line of its input among variables.
func (t *Tracer) read(s *state, words []argv.Word) flow.Truth {
	args := argv.Spec("a= d= n= N= p= t= u= i=").Parse(words)
	line, found, end := argv.Unknown, flow.Maybe, "\n"
	if args.Has("d") {
		end = string(cmp.Or(args.Value("d"), "\x00"))
	}
	if !args.Has("n", "N", "u") {
		line, found = s.stdin.next(end)
	}
	separators := " \t\n"
	if ifs, set := s.assigned("IFS"); set && !ifs.unset {
		separators = string(ifs.value)
	}
	names := args.Operands
	if args.Has("a") {
		s.Set(string(args.Value("a")), variable{list: line.Split(separators)})
	} else if len(names) == 0 {
		names = []argv.Word{"REPLY"}
	}
	for i, name := range names {
		value := strings.Trim(string(line), separators)
		if cut := strings.IndexAny(value, separators); i < len(names)-1 && cut >= 0 {
			value, line = value[:cut], argv.Word(value[cut:])
		} else if line.Known() {
			line = ""
		}
		s.set(string(name), argv.Word(value), false)
	}
	return found
}

var optionNames = map[argv.Word]option{
	"errexit": errExit, "e": errExit, "noglob": noGlob, "f": noGlob,
	"nullglob": nullGlob, "dotglob": dotGlob, "globstar": globStar, "nocaseglob": noCaseGlob, "allexport": allExport, "a": allExport,
}

func (s *state) turn(name argv.Word, on bool) {
	if s.options &^= optionNames[name]; on {
		s.options |= optionNames[name]
	}
}

// setOptions reads the options of set, or of a shell, and returns what follows them.
func (s *state) setOptions(args []argv.Word) (rest []argv.Word, letters argv.Word) {
	for len(args) > 0 && (args[0].HasPrefix("-") || args[0].HasPrefix("+")) {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--" || arg == "-":
			return args, letters + "-"
		case arg.In("--rcfile --init-file"):
			args = args[min(1, len(args)):]
		case !arg.HasPrefix("--"):
			for _, letter := range arg[1:] {
				name := argv.Word(letter)
				if name.In("o O") && len(args) > 0 {
					name, args = args[0], args[1:]
				}
				s.turn(name, arg[0] == '-')
			}
			letters += arg[1:]
		}
	}
	return args, letters
}
