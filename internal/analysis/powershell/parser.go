package powershell

import (
	"strings"
	"unicode"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

const (
	maxDepth = 500     // of the parser's recursion
	maxLinks = 100_000 // operators and members, whose chains are evaluated by recursion
)

// parser reads a script character by character, since what a character means
// depends on whether a command or an expression is being read. To look ahead, read from a copy.
type parser struct {
	rest         string
	depth, links int
	err          error
}

// fail ends the parse: with nothing left to read, every loop stops.
func (p *parser) fail(err error) {
	p.rest = ""
	if p.err == nil {
		p.err = err
	}
}

// descend counts one level of nesting, until the function that it returns is called.
func (p *parser) descend() (ascend func()) {
	p.depth++
	if p.depth > maxDepth {
		p.fail(flow.ErrDeep)
	}
	return func() { p.depth-- }
}

// link counts one operator, after which the line may end.
func (p *parser) link() {
	p.links++
	if p.links > maxLinks {
		p.fail(flow.ErrDeep)
	}
	p.skipLines()
}

// at reports whether the next character is one of some.
func (p *parser) at(some string) bool { return p.rest != "" && strings.IndexByte(some, p.rest[0]) >= 0 }

// endsAt is like at, but is also true at the end of the script.
func (p *parser) endsAt(some string) bool { return p.rest == "" || p.at(some) }

func (p *parser) sees(token string) bool { return strings.HasPrefix(p.rest, token) }

// seesName reports whether a character is next, with a name right after it.
func (p *parser) seesName(mark byte) bool {
	return len(p.rest) > 1 && p.rest[0] == mark && isNamePart(rune(p.rest[1]))
}

// atDashedName reports whether a parameter or an operator is next, rather than a negative number.
func (p *parser) atDashedName() bool { return p.seesName('-') && !isDigit(rune(p.rest[1])) }

// before skips lines, and reports whether there is more to read before a closing bracket.
func (p *parser) before(closer string) bool {
	p.skipLines()
	return p.rest != "" && !p.sees(closer)
}

// nextItem moves to the next of some items that semicolons or line ends separate. After the last, it takes the closing bracket.
func (p *parser) nextItem(closer string) bool {
	for p.before(closer) {
		if !p.take(";") {
			return true
		}
	}
	p.expect(closer)
	return false
}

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

// upTo reads until one of some characters is next, or to the end.
func (p *parser) upTo(some string) string {
	return p.while(func(r rune) bool { return !strings.ContainsRune(some, r) })
}

// until reads up to a token and past it.
func (p *parser) until(token string) string {
	before, after, found := strings.Cut(p.rest, token)
	p.rest = after
	if !found {
		p.fail(flow.ErrSyntax)
	}
	return before
}

func (p *parser) expect(token string) {
	p.skipLines()
	if !p.take(token) {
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
			p.upTo("\n")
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

// keyword takes one of some words, on this line or a later one. It returns "" if none is next.
func (p *parser) keyword(some string) argv.Word {
	ahead := *p
	ahead.skipLines()
	word := argv.Word(ahead.while(isNamePart)).Lower()
	if !word.In(some) || !ahead.endsAt(" \t\n;({})[|") {
		return ""
	}
	*p = ahead
	return word
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func parse(script argv.Word) (*block, error) {
	p := &parser{rest: strings.ReplaceAll(string(script), "\r\n", "\n")}
	body := p.statements()
	if p.rest != "" {
		p.fail(flow.ErrSyntax)
	}
	return body, p.err
}
