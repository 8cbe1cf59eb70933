package bash

import (
	"io"
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
)

const (
	// maxFields is how many words one word may expand to before the rest become one Unknown.
	maxFields = 10_000
	// maxReplaced bounds the values in ${a//b/c}, whose result can be the product of their sizes.
	maxReplaced = 1 << 10
)

// fields expands the words of a command.
func (sim *Simulator) fields(s *state, words ...*syntax.Word) []argv.Word {
	fields := make([]argv.Word, 0, len(words))
	for _, word := range words {
		if s.isZsh() {
			fields = append(fields, sim.zshFields(s, word)...)
			continue
		}
		if text, ok := plain(word); ok {
			fields = append(fields, text)
			continue
		}
		more := sim.globFields(s, word)
		// bash expands the ~ in any word that looks like an assignment.
		if name, _, ok := strings.Cut(word.Lit(), "=~/"); ok && syntax.ValidName(name) && len(more) > 0 {
			more[0] = more[0].Replace("=~/", "="+sim.value(s, "HOME")+"/")
		}
		fields = append(fields, more...)
	}
	return fields
}

func (sim *Simulator) wordFields(s *state, word *syntax.Word) (fields []argv.Word) {
	// The library drops the empty fields that a separator such as a comma leaves.
	isSplit := hasPart[*syntax.ParamExp](word) || hasPart[*syntax.CmdSubst](word)
	if ifs := s.separators(); isSplit && ifs.all != ifs.blanks {
		sim.substitutions(s, word)
		return []argv.Word{argv.Unknown}
	}
	config, inexact, ok := sim.config(s, word)
	if !ok {
		return []argv.Word{argv.Unknown}
	}
	hasPattern := false
	if s.options&noGlob == 0 {
		config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
			hasPattern = true
			s.globbed = max(s.globbed, GlobbingOf(argv.Word(word.Lit())))
			return sim.Disk.ReadDir(dir)
		}
	}
	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil || len(fields) >= maxFields || !sim.Budget.Spend(1+len(field)/256) {
			return append(fields, argv.Unknown)
		}
		fields = append(fields, argv.Bounded(field)+inexact)
	}
	if inGitBash && hasPattern {
		return sim.gitBashMatches(config, fields)
	}
	return fields
}

// hasPart reports whether a word has a part of type T outside any quotes.
func hasPart[T syntax.WordPart](word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		_, ok := part.(T)
		return ok
	})
}

// globFields is wordFields for a word that may have a !( ) in it.
func (sim *Simulator) globFields(s *state, word *syntax.Word) []argv.Word {
	all, excluded := withoutNegation(word)
	fields := sim.wordFields(s, all)
	for _, other := range excluded {
		drop := map[argv.Word]bool{}
		for _, name := range sim.wordFields(s, other) {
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

// plain returns the text of a word that has nothing to expand. Such a word costs nothing from the budget.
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
func (sim *Simulator) literal(s *state, word *syntax.Word) argv.Word {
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
	return sim.expanded(s, unescaped, expand.Literal)
}

func (sim *Simulator) expanded(s *state, word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) argv.Word {
	if s.isZsh() {
		word = &syntax.Word{Parts: sim.forBash(s, word.Parts, true)}
	}
	config, inexact, ok := sim.config(s, word)
	if !ok {
		return argv.Unknown
	}
	value, err := how(config, word)
	if err != nil || !sim.Budget.Spend(len(value)/256) {
		return argv.Unknown
	}
	return argv.Bounded(value) + inexact
}

// config readies the expansion of a word. If that could take unbounded memory, it
// only follows the commands in the word and reports false. inexact is for the end of the
// result, if the word has arithmetic in which the library would take what is unknown for 0.
func (sim *Simulator) config(s *state, word *syntax.Word) (config *expand.Config, inexact argv.Word, ok bool) {
	env := environ{state: s, sim: sim}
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
			if n.Exp != nil && n.Param != nil && argv.Word(n.Exp.Op.String()).In("- :- = :=") {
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
		sim.substitutions(s, word)
		return nil, "", false
	}
	return &expand.Config{
		Env: env, NullGlob: s.options&nullGlob != 0, DotGlob: s.options&dotGlob != 0, GlobStar: s.options&globStar != 0,
		NoCaseGlob: s.options&noCaseGlob != 0, ExtGlob: true,
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			inner := *s
			inner.options &^= errExit // bash turns it off in here
			printed := sim.capture(&inner, c.Stmts...).Read()
			if !sim.Budget.Spend(len(printed) / 256) {
				printed = argv.Unknown
			}
			_, err := io.WriteString(w, string(printed))
			return err
		},
		ProcSubst: func(p *syntax.ProcSubst) (string, error) { return string(sim.pipeFile(s, p)), nil },
	}, inexact, true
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
func (sim *Simulator) substitutions(s *state, node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			sim.capture(s, n.Stmts...)
		case *syntax.ProcSubst:
			sim.capture(s, n.Stmts...)
		default:
			return true
		}
		return false
	})
}
