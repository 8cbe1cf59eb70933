package shell

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxFields is how many words one word may expand to before the rest become one Unknown.
const maxFields = 1000

func (t *Tracer) config(s *state) *expand.Config {
	return &expand.Config{
		Env: environ{s, t},
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			_, err := io.WriteString(w, string(t.capture(s, c.Stmts)))
			return err
		},
		ProcSubst: func(p *syntax.ProcSubst) (string, error) {
			t.capture(s, p.Stmts)
			return string(Unknown), nil
		},
	}
}

// fields expands the words of a command. Patterns stay as written unless glob is set.
func (t *Tracer) fields(s *state, words []*syntax.Word, glob bool) []Word {
	config := t.config(s)
	if glob && s.dir.Known() {
		config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
			if !t.spend(100) {
				return nil, errors.ErrUnsupported
			}
			return os.ReadDir(dir)
		}
	}
	var fields []Word
	for _, word := range words {
		start := len(fields)
		for field, err := range expand.FieldsSeq(config, word) {
			if err != nil || len(fields)-start >= maxFields || !t.spend(1) {
				fields = append(fields, Unknown)
				break
			}
			fields = append(fields, bounded(field))
		}
	}
	return fields
}

// literal expands a word without splitting it.
func (t *Tracer) literal(s *state, word *syntax.Word) Word {
	value, err := expand.Literal(t.config(s), word)
	if err != nil {
		return Unknown
	}
	return bounded(value)
}

func (t *Tracer) heredoc(s *state, r *syntax.Redirect) Word {
	if r.Hdoc == nil {
		return ""
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) { // quoted, so nothing expands
		return Word(r.Hdoc.Lit())
	}
	value, err := expand.Document(t.config(s), r.Hdoc)
	if err != nil {
		return Unknown
	}
	return bounded(value)
}

// substitutions follows the commands inside syntax whose own value is of no interest.
func (t *Tracer) substitutions(s *state, node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			t.capture(s, n.Stmts)
		case *syntax.ProcSubst:
			t.capture(s, n.Stmts)
		default:
			return true
		}
		return false
	})
}

func (t *Tracer) assign(s *state, a *syntax.Assign, export bool) {
	if a.Name == nil {
		return
	}
	value := environ{s, t}.value(a.Name.Value)
	switch {
	case a.Array != nil && !a.Append:
		var list strings.Builder
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				for _, field := range t.fields(s, []*syntax.Word{element.Value}, true) {
					list.WriteString(string(field) + "\x00")
				}
			}
		}
		s.vars[a.Name.Value] = variable{value: bounded(list.String()), array: true}
		return
	case a.Array != nil || a.Index != nil:
		t.substitutions(s, a)
		value = Unknown
	case a.Append:
		value = bounded(string(value + t.literal(s, a.Value)))
	case !a.Naked:
		value = t.literal(s, a.Value)
	}
	s.set(a.Name.Value, value, export)
}

func (t *Tracer) declare(s *state, c *syntax.DeclClause) {
	export := c.Variant.Value == "export"
	for _, a := range c.Args {
		if a.Name == nil {
			option := string(t.literal(s, a.Value))
			export = export || strings.HasPrefix(option, "-") && strings.Contains(option, "x")
		}
		if a.Name != nil && s.shadowed != nil && c.Variant.Value == "local" {
			if _, hidden := s.shadowed[a.Name.Value]; !hidden {
				s.shadowed[a.Name.Value] = s.saved(a.Name.Value)
			}
		}
		t.assign(s, a, export)
	}
}

func bounded(value string) Word {
	if len(value) > maxScript {
		return Unknown
	}
	return Word(value)
}

// environ shows a state to the expand package.
type environ struct {
	*state
	tracer *Tracer
}

func (e environ) Get(name string) expand.Variable {
	if name == "@" || name == "*" {
		list := make([]string, len(e.params))
		for i, param := range e.params {
			list[i] = string(param)
		}
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	if n, err := strconv.Atoi(name); err == nil && n > len(e.params) {
		return expand.Variable{}
	}
	switch v, ok := e.vars[name]; {
	case v.unset || name == "IFS" && !ok:
		return expand.Variable{}
	case v.array:
		list := strings.FieldsFunc(string(e.value(name)), func(r rune) bool { return r == 0 })
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: string(e.value(name))}
}

// value is Unknown for a variable that ccx has not seen: the user's profile may set it.
func (e environ) value(name string) Word {
	if n, err := strconv.Atoi(name); err == nil && n > 0 && n <= len(e.params) {
		return e.params[n-1]
	}
	switch name {
	case "PWD":
		return e.dir
	case "OLDPWD":
		return e.oldDir
	}
	if v, ok := e.lookup(name); ok && e.tracer.spend(len(v.value)/256) {
		return v.value
	}
	return Unknown
}

func (e environ) Set(name string, v expand.Variable) error {
	e.set(name, Word(v.String()), false)
	return nil
}

func (environ) Each(func(string, expand.Variable) bool) {}

// Split takes the quotes off a line of words, as git does for an alias.
func Split(line string) []Word {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(shallowReader{strings.NewReader(line)}) {
		if err != nil {
			break
		}
		words = append(words, word)
	}
	return NewTracer(func(Command) Word { return Unknown }).fields(newState(Unknown, nil), words, false)
}
