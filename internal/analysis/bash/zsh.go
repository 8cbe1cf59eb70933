package bash

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
)

// zsh is followed by turning its words into those that mean the same to bash. What has no such form is unknown, and the script unchecked.

var errZsh = errors.New("the command uses a feature of zsh that ccx does not follow")

func (s *state) isZsh() bool { return s.options&asZsh != 0 }

func (s *state) language() syntax.LangVariant {
	if s.isZsh() {
		return syntax.LangZsh
	}
	return syntax.LangBash
}

// zshBuiltin turns a command into the one that bash has for it.
func (sim *Simulator) zshBuiltin(args []argv.Word) []argv.Word {
	switch name := args[0]; {
	case name == "echo": // which reads backslashes
		return slices.Insert(slices.Clone(args), 1, "-e")
	case name.In("nocorrect -") && len(args) > 1:
		return sim.zshBuiltin(args[1:])
	case name == "repeat" && len(args) > 2:
		return sim.zshBuiltin(args[2:])
	case name.In("cd chdir") && len(argv.Flags.ParseLeading(args[1:]).Operands) == 2: // replaces a part of the folder's path
		return []argv.Word{"cd", argv.Unknown}
	case name == "chdir":
		return append([]argv.Word{"cd"}, args[1:]...)
	case name.In("setopt unsetopt emulate zmv zargs zmodload") && len(args) > 1:
		sim.Budget.Fail(errZsh)
	}
	return args
}

func (sim *Simulator) zshFields(s *state, word *syntax.Word) []argv.Word {
	if name, found := strings.CutPrefix(word.Lit(), "="); found && syntax.ValidName(name) {
		return []argv.Word{sim.which(argv.Word(name))}
	}
	isOwnPattern := func(part syntax.WordPart) bool { // a qualifier, a choice, a range of numbers or ***
		lit, isLit := part.(*syntax.Lit)
		return isLit && strings.ContainsAny(lit.Value, "(<*") && regexp.MustCompile(`(^|[^\\])([(<]|\*\*\*)`).MatchString(lit.Value)
	}
	if slices.ContainsFunc(word.Parts, isOwnPattern) || hasPart[*syntax.ExtGlob](word) {
		sim.Budget.Fail(errZsh)
		sim.substitutions(s, word)
		return []argv.Word{argv.Unknown}
	}
	if text, ok := plain(word); ok {
		return []argv.Word{text}
	}
	fields := sim.wordFields(s, &syntax.Word{Parts: sim.forBash(s, word.Parts, false)})
	if !hasPart[*syntax.DblQuoted](word) && !hasPart[*syntax.SglQuoted](word) {
		return slices.DeleteFunc(fields, func(field argv.Word) bool { return field == "" })
	}
	return fields
}

// forBash rewrites the parameters in the parts of a word.
func (sim *Simulator) forBash(s *state, parts []syntax.WordPart, quoted bool) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Left: p.Left, Right: p.Right, Parts: sim.forBash(s, p.Parts, true)}
		case *syntax.ParamExp:
			param, known := paramForBash(s, *p, quoted)
			switch {
			case !known || i+1 < len(parts) && isModifier(p, parts[i+1]):
				sim.Budget.Fail(errZsh)
				sim.substitutions(s, p)
				parts[i] = &syntax.Lit{Value: string(argv.Unknown)}
			case quoted || p.Split == syntax.OptOn:
				parts[i] = param
			default: // zsh neither splits a value nor takes it for a pattern
				parts[i] = &syntax.DblQuoted{Left: p.Pos(), Right: p.End(), Parts: []syntax.WordPart{param}}
			}
		}
	}
	return parts
}

// isModifier reports whether a part changes the parameter before it, as in $file:h.
func isModifier(p *syntax.ParamExp, next syntax.WordPart) bool {
	lit, isLit := next.(*syntax.Lit)
	return p.Short && isLit && len(lit.Value) > 1 && lit.Value[0] == ':' && strings.ContainsAny(lit.Value[1:2], "aAcehlPqQrstu")
}

func paramForBash(s *state, p syntax.ParamExp, quoted bool) (param *syntax.ParamExp, known bool) {
	ownOperator := p.Exp != nil && argv.Word(p.Exp.Op.String()).In(":# :| :*")
	if p.Param == nil || p.Flags != nil || p.IsSet || len(p.Modifiers) > 0 || ownOperator ||
		p.GlobSubst == syntax.OptOn || p.RcExpand == syntax.OptOn {
		return nil, false
	}
	v, _ := s.lookup(p.Param.Value)
	index := func(text string) *syntax.Word {
		return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
	}
	subscript, isWord := p.Index.(*syntax.Word)
	switch {
	case p.Index == nil && v.list == nil, isWord && argv.Word(subscript.Lit()).In("@ *"):
	case p.Index == nil && quoted && !p.Length: // the name alone stands for the whole array
		p.Index = index("*")
	case p.Index == nil:
		p.Index = index("@")
	case v.list == nil || !isWord:
		return nil, false
	default:
		n, err := strconv.Atoi(subscript.Lit())
		p.Index = index(strconv.Itoa(n - 1)) // arrays start at 1
		return &p, err == nil && n > 0
	}
	return &p, true
}
