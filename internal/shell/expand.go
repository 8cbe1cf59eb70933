package shell

import (
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
)

const (
	// maxFields is how many words one word may expand to before the rest become one Unknown.
	maxFields = 10_000
	// maxReplaced bounds the values in ${a//b/c}, whose result can be the product of their sizes.
	maxReplaced = 1 << 10
)

// fields expands the words of a command.
func (t *Tracer) fields(s *state, words ...*syntax.Word) []argv.Word {
	fields := make([]argv.Word, 0, len(words))
	for _, word := range words {
		if text, ok := plain(word); ok {
			fields = append(fields, text)
			continue
		}
		config, ok := t.config(s, word)
		if !ok {
			fields = append(fields, argv.Unknown)
			continue
		}
		if s.options&noGlob == 0 {
			config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
				s.globbed = true
				return t.Disk.ReadDir(dir)
			}
		}
		start := len(fields)
		for field, err := range expand.FieldsSeq(config, word) {
			if err != nil || len(fields)-start >= maxFields || !t.Budget.Spend(1+len(field)/256) {
				fields = append(fields, argv.Unknown)
				break
			}
			fields = append(fields, argv.Bounded(field))
		}
		// bash expands the ~ in any word that looks like an assignment.
		if name, _, ok := strings.Cut(word.Lit(), "=~/"); ok && syntax.ValidName(name) && len(fields) > start {
			fields[start] = fields[start].Replace("=~/", "="+t.value(s, "HOME")+"/")
		}
	}
	return fields
}

// plain is the short way for a word with nothing to expand, which most are.
func plain(word *syntax.Word) (argv.Word, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return argv.Word(part.Value), !strings.ContainsAny(part.Value, `\*?[{~`) || part.Value == "["
	case *syntax.SglQuoted:
		return argv.Word(part.Value), !part.Dollar
	}
	return "", false
}

// literal expands a word without splitting it.
func (t *Tracer) literal(s *state, word *syntax.Word) argv.Word {
	if word == nil {
		return ""
	}
	if text, ok := plain(word); ok {
		return text
	}
	// The library leaves the backslashes of unquoted text for a later step to take out.
	unescaped := &syntax.Word{Parts: slices.Clone(word.Parts)}
	for i, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, `\`) {
			unescaped.Parts[i] = &syntax.Lit{Value: strings.NewReplacer(`\\`, `\`, `\`, "").Replace(lit.Value)}
		}
	}
	return t.expanded(s, unescaped, expand.Literal)
}

func (t *Tracer) expanded(s *state, word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) argv.Word {
	config, ok := t.config(s, word)
	if !ok {
		return argv.Unknown
	}
	value, err := how(config, word)
	if err != nil || !t.Budget.Spend(len(value)/256) {
		return argv.Unknown
	}
	return argv.Bounded(value)
}

// config readies the expansion of a word. If that could take unbounded memory, it
// only follows the commands in the word and reports false.
func (t *Tracer) config(s *state, word *syntax.Word) (*expand.Config, bool) {
	env, bounded := environ{state: s, tracer: t}, true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.ParamExp:
			if n.Exp != nil && n.Param != nil && hasDefault(n.Exp.Op) {
				env.defaulted = append(env.defaulted, n.Param.Value)
			}
			if n.Repl != nil {
				env.replaces, bounded = true, bounded && isSmall(n.Repl.With) && isSmall(n.Repl.Orig)
			}
		}
		return true
	})
	if !bounded {
		t.substitutions(s, word)
		return nil, false
	}
	return &expand.Config{
		Env: env, NullGlob: s.options&nullGlob != 0, DotGlob: s.options&dotGlob != 0, GlobStar: s.options&globStar != 0, ExtGlob: true,
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			inner := *s
			inner.options &^= errExit // bash turns it off in here
			printed := t.capture(&inner, c.Stmts...).Read()
			if !t.Budget.Spend(len(printed) / 256) {
				printed = argv.Unknown
			}
			_, err := io.WriteString(w, string(printed))
			return err
		},
		ProcSubst: func(p *syntax.ProcSubst) (string, error) { return string(t.pipeFile(s, p)), nil },
	}, true
}

func hasDefault(op syntax.ParExpOperator) bool {
	return op == syntax.DefaultUnset || op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull
}

// isSmall reports whether a word is short, and made of text and plain variables.
func isSmall(word *syntax.Word) bool {
	small := word == nil || word.End().Offset()-word.Pos().Offset() <= 64
	if word != nil && small {
		syntax.Walk(word, func(node syntax.Node) bool {
			param, isParam := node.(*syntax.ParamExp)
			_, runs := node.(*syntax.CmdSubst)
			small = small && !runs && (!isParam || param.Repl == nil)
			return small
		})
	}
	return small
}

// substitutions follows the commands inside syntax whose own value is of no interest.
func (t *Tracer) substitutions(s *state, node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			t.capture(s, n.Stmts...)
		case *syntax.ProcSubst:
			t.capture(s, n.Stmts...)
		default:
			return true
		}
		return false
	})
}

// environ shows a state to the expand package.
type environ struct {
	state     *state
	tracer    *Tracer
	defaulted []string // those that the word gives a default for, which is taken if ccx has not seen them
	replaces  bool
}

func (e environ) Get(name string) expand.Variable {
	v, seen := e.state.lookup(name)
	n, notNumber := strconv.Atoi(name)
	switch {
	case name == "@" || name == "*":
		return e.array(e.state.params)
	case v.list != nil:
		return e.array(v.list)
	case notNumber == nil && n > len(e.state.params), v.unset && name != "PWD":
		return expand.Variable{}
	}
	value := e.value(name)
	if !seen && value == argv.Unknown && notNumber != nil && (name == "IFS" || slices.Contains(e.defaulted, name)) {
		return expand.Variable{}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: string(e.afford(value))}
}

func (e environ) array(words []argv.Word) expand.Variable {
	if e.afford(argv.Join(words, " ")) == argv.Unknown || !e.tracer.Budget.Spend(len(words)/8) {
		words = []argv.Word{argv.Unknown}
	}
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = string(word)
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
}

func (e environ) afford(value argv.Word) argv.Word {
	if e.replaces && len(value) > maxReplaced || !e.tracer.Budget.Spend(len(value)/256) {
		return argv.Unknown
	}
	return value
}

func (e environ) value(name string) argv.Word {
	if n, err := strconv.Atoi(name); err == nil && n > 0 && n <= len(e.state.params) {
		return e.state.params[n-1]
	}
	switch name {
	case "PWD", "HOME +": // the library asks for ~NAME as "HOME NAME"
		return e.state.Dir
	case "OLDPWD", "HOME -":
		return e.state.OldDir
	case "#":
		if argv.Join(e.state.params, "").Known() {
			return argv.Word(strconv.Itoa(len(e.state.params)))
		}
	}
	v, _ := e.state.lookup(name)
	return v.value
}

func (e environ) Set(name string, v expand.Variable) error {
	e.state.set(name, argv.Bounded(v.String()), false)
	return nil
}

func (environ) Each(func(string, expand.Variable) bool) {}
