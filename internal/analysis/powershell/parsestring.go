package powershell

import (
	"strings"
	"unicode/utf8"

	"ccx/internal/analysis/flow"
)

// atVariable reports whether a $ starts something, rather than being text.
func (p *parser) atVariable() bool {
	if !p.sees("$") {
		return false
	}
	r, _ := utf8.DecodeRuneInString(p.rest[1:])
	return isNamePart(r) || strings.ContainsRune("{(?", r)
}

// variable reads a name after its $ or @.
func (p *parser) variable() variable {
	switch {
	case p.take("{"):
		return named(p.until("}"))
	case p.at("?$^"):
		return named(p.advance(1))
	}
	name := p.while(isNamePart)
	if p.seesName(':') { // what came before is a drive or a scope
		name += p.advance(1) + p.while(isNamePart)
	}
	return named(name)
}

var escapes = map[string]string{"n": "\n", "r": "\r", "t": "\t", "0": "\x00", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}

// expandable reads text with variables and backticks in it, up to one of some characters.
func (p *parser) expandable(ends string) (parts template) {
	for !p.endsAt(ends) {
		switch {
		case p.take("`"):
			escaped := p.advance(1)
			if control, ok := escapes[escaped]; ok {
				escaped = control
			}
			parts = append(parts, literal(escaped))
		case p.take("$("):
			parts = append(parts, p.enclosed(")"))
		case p.atVariable():
			p.advance(1)
			parts = append(parts, p.variable())
		default:
			first := p.advance(1) // which may be a $ that starts nothing
			parts = append(parts, literal(first+p.upTo("`$"+ends)))
		}
	}
	return parts
}

// quoted reads a string of any of the four kinds.
func (p *parser) quoted() (parts template) {
	here := p.take("@")
	quote := p.advance(1)
	if here {
		p.while(func(r rune) bool { return r == ' ' || r == '\t' })
		if !p.sees("\n") {
			p.fail(flow.ErrSyntax)
		}
		body := strings.TrimPrefix(p.until("\n"+quote+"@"), "\n")
		if quote == "'" {
			return template{literal(body)}
		}
		inner := parser{rest: body, depth: p.depth}
		parts = inner.expandable("")
		if inner.err != nil {
			p.fail(inner.err)
		}
		return parts
	}
	for {
		if quote == `"` {
			parts = append(parts, p.expandable(quote)...)
		}
		parts = append(parts, literal(p.until(quote)))
		if !p.take(quote) {
			return parts
		}
		parts = append(parts, literal(quote)) // a doubled quote stands for itself
	}
}

func (p *parser) atString() bool { return p.at(`'"`) || p.sees("@'") || p.sees(`@"`) }
