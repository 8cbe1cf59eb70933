package shell

import (
	"io"
	"io/fs"
	"slices"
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
		more := t.globFields(s, word)
		// bash expands the ~ in any word that looks like an assignment.
		if name, _, ok := strings.Cut(word.Lit(), "=~/"); ok && syntax.ValidName(name) && len(more) > 0 {
			more[0] = more[0].Replace("=~/", "="+t.value(s, "HOME")+"/")
		}
		fields = append(fields, more...)
	}
	return fields
}

func (t *Tracer) wordFields(s *state, word *syntax.Word) (fields []argv.Word) {
	config, inexact, ok := t.config(s, word)
	if !ok {
		return []argv.Word{argv.Unknown}
	}
	if s.options&noGlob == 0 {
		config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
			s.globbed = max(s.globbed, GlobbingOf(argv.Word(word.Lit())))
			return t.Disk.ReadDir(dir)
		}
	}
	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil || len(fields) >= maxFields || !t.Budget.Spend(1+len(field)/256) {
			return append(fields, argv.Unknown)
		}
		fields = append(fields, argv.Bounded(field)+inexact)
	}
	return fields
}

// globFields is wordFields for a word that may have a !( ) in it.
func (t *Tracer) globFields(s *state, word *syntax.Word) []argv.Word {
	all, excluded := withoutNegation(word)
	fields := t.wordFields(s, all)
	for _, other := range excluded {
		drop := map[argv.Word]bool{}
		for _, name := range t.wordFields(s, other) {
			drop[name] = true
		}
		fields = slices.DeleteFunc(fields, func(name argv.Word) bool { return drop[name] })
	}
	return fields
}

// withoutNegation turns !(a|b), which the library cannot glob, into * and the words whose matches are to be left out.
func withoutNegation(word *syntax.Word) (all *syntax.Word, excluded []*syntax.Word) {
	for i, part := range word.Parts {
		if glob, ok := part.(*syntax.ExtGlob); ok && glob.Op == syntax.GlobExcept {
			with := func(pattern string) *syntax.Word {
				return &syntax.Word{Parts: slices.Replace(slices.Clone(word.Parts), i, i+1, syntax.WordPart(&syntax.Lit{Value: pattern}))}
			}
			for _, pattern := range strings.SplitN(glob.Pattern.Value, "|", 64) {
				excluded = append(excluded, with(pattern))
			}
			return with("*"), excluded
		}
	}
	return word, nil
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
	config, inexact, ok := t.config(s, word)
	if !ok {
		return argv.Unknown
	}
	value, err := how(config, word)
	if err != nil || !t.Budget.Spend(len(value)/256) {
		return argv.Unknown
	}
	return argv.Bounded(value) + inexact
}

// config readies the expansion of a word. If that could take unbounded memory, it
// only follows the commands in the word and reports false. inexact is for the end of the
// result, if the word has arithmetic in which the library would take what is unknown for 0.
func (t *Tracer) config(s *state, word *syntax.Word) (config *expand.Config, inexact argv.Word, ok bool) {
	env := environ{state: s, tracer: t}
	bounded := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.ArithmExp:
			if !isExact(s, n) {
				inexact = argv.Some
			}
		case *syntax.ParamExp:
			if n.Length && n.Param != nil && !isExact(s, n.Param) {
				inexact = argv.Some
			}
			if n.Exp != nil && n.Param != nil && hasDefault(n.Exp.Op) {
				env.defaulted = append(env.defaulted, n.Param.Value)
			}
			if n.Repl != nil {
				env.replaces = true
				bounded = bounded && isSmall(n.Repl.With) && isSmall(n.Repl.Orig)
			}
		}
		return true
	})
	if !bounded {
		t.substitutions(s, word)
		return nil, "", false
	}
	return &expand.Config{
		Env: env, NullGlob: s.options&nullGlob != 0, DotGlob: s.options&dotGlob != 0, GlobStar: s.options&globStar != 0,
		NoCaseGlob: s.options&noCaseGlob != 0, ExtGlob: true,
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
	}, inexact, true
}

func hasDefault(op syntax.ParExpOperator) bool {
	return op == syntax.DefaultUnset || op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull
}

// isSmall reports whether a word is short, and made of text and plain variables.
func isSmall(word *syntax.Word) bool {
	const longest = 64
	if word == nil {
		return true
	}
	small := word.End().Offset()-word.Pos().Offset() <= longest
	syntax.Walk(word, func(node syntax.Node) bool {
		param, isParam := node.(*syntax.ParamExp)
		_, runs := node.(*syntax.CmdSubst)
		small = small && !runs && (!isParam || param.Repl == nil)
		return small
	})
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
