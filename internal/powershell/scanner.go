package powershell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

const (
	maxDepth = 500     // of the parser's recursion
	maxLinks = 100_000 // operators and members, whose chains are evaluated by recursion
)

// parser reads a script character by character, since what a character means
// depends on whether a command or an expression is being read.
type parser struct {
	rest         string
	depth, links int
	err          error
}

// fail ends the parse: with nothing left to read, every loop stops.
func (p *parser) fail(err error) {
	if p.rest = ""; p.err == nil {
		p.err = err
	}
}

// descend counts one level of nesting, until the function that it returns is called.
func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > maxDepth {
		p.fail(flow.ErrDeep)
	}
	return func() { p.depth-- }
}

// link counts one operator, after which the line may end.
func (p *parser) link() {
	if p.links++; p.links > maxLinks {
		p.fail(flow.ErrDeep)
	}
	p.skipLines()
}

// at reports whether the next character is one of some.
func (p *parser) at(some string) bool { return p.rest != "" && strings.IndexByte(some, p.rest[0]) >= 0 }

func (p *parser) sees(token string) bool { return strings.HasPrefix(p.rest, token) }

func (p *parser) take(token string) (taken bool) {
	p.rest, taken = strings.CutPrefix(p.rest, token)
	return taken
}

func (p *parser) advance(n int) string {
	taken := p.rest[:min(n, len(p.rest))]
	p.rest = p.rest[len(taken):]
	return taken
}

func (p *parser) while(accepts func(rune) bool) string {
	return p.advance(len(p.rest) - len(strings.TrimLeftFunc(p.rest, accepts)))
}

// until reads up to a token and past it.
func (p *parser) until(token string) string {
	before, after, found := strings.Cut(p.rest, token)
	if p.rest = after; !found {
		p.fail(flow.ErrSyntax)
	}
	return before
}

func (p *parser) expect(token string) {
	if p.skipLines(); !p.take(token) {
		p.fail(flow.ErrSyntax)
	}
}

// skip passes blanks, comments and escaped line ends.
func (p *parser) skip() {
	for {
		switch {
		case p.while(func(r rune) bool { return r != '\n' && unicode.IsSpace(r) }) != "", p.take("`\n"):
		case p.take("<#"):
			p.until("#>")
		case p.sees("#"):
			p.while(func(r rune) bool { return r != '\n' })
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skip(); p.take("\n"); {
		p.skip()
	}
}

// next takes a token that may come after blanks.
func (p *parser) next(token string) bool {
	p.skip()
	return p.take(token)
}

// attempt undoes what read has taken unless it reports true.
func (p *parser) attempt(read func() bool) bool {
	before := p.rest
	if read() {
		return true
	}
	if p.err == nil {
		p.rest = before
	}
	return false
}

// keyword takes one of some words, on this line or a later one.
func (p *parser) keyword(some string) (word argv.Word) {
	if !p.attempt(func() bool {
		p.skipLines()
		word = argv.Word(p.while(isNamePart)).Lower()
		return word.In(some) && (p.rest == "" || p.at(" \t\n;({})[|"))
	}) {
		return ""
	}
	return word
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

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
	p.attempt(func() bool {
		drive := p.take(":")
		item := p.while(isNamePart)
		if drive = drive && item != ""; drive {
			name += ":" + item
		}
		return drive
	})
	return named(name)
}

var escapes = map[string]string{"n": "\n", "r": "\r", "t": "\t", "0": "\x00", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}

// expandable reads text with variables and backticks in it, up to one of some characters.
func (p *parser) expandable(ends string) (parts template) {
	for p.rest != "" && !p.at(ends) {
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
			first := p.advance(1)
			parts = append(parts, literal(first+p.while(func(r rune) bool { return r != '`' && r != '$' && !strings.ContainsRune(ends, r) })))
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
		if parts = inner.expandable(""); inner.err != nil {
			p.fail(inner.err)
		}
		return parts
	}
	for {
		if quote == `"` {
			parts = append(parts, p.expandable(quote)...)
		}
		if parts = append(parts, literal(p.until(quote))); !p.take(quote) {
			return parts
		}
		parts = append(parts, literal(quote)) // a doubled quote stands for itself
	}
}

func (p *parser) atString() bool { return p.at(`'"`) || p.sees("@'") || p.sees(`@"`) }
