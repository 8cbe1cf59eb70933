package powershell

import (
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// wordEnds are the characters that end an argument without quotes.
const wordEnds = " \t\n;|&(){},"

func (p *parser) atCommandEnd() bool { return p.endsAt("\n;|&)}") }

// atExpression tells an expression from a command by how it starts.
func (p *parser) atExpression() bool {
	if afterNumber := strings.TrimLeft(p.rest, "0123456789"); afterNumber != p.rest {
		return afterNumber == "" || !isNamePart(rune(afterNumber[0]))
	}
	return p.at(`$"'([{@!-+,`)
}

// stage reads one part of a pipeline.
func (p *parser) stage() statement {
	var st statement
	var redirections []redirection
	if p.skip(); p.atExpression() {
		st = output{p.expression(true)}
		for p.skip(); p.redirection(&redirections); {
			p.skip()
		}
	} else {
		st = p.command(&redirections)
	}
	for _, r := range redirections {
		r.statement = st
		st = r
	}
	return st
}

// command reads a name and its arguments, among which there may be redirections.
func (p *parser) command(redirections *[]redirection) (c command) {
	if p.sees("&") || len(p.rest) > 1 && p.rest[0] == '.' && strings.IndexByte(" \t${(\"'", p.rest[1]) >= 0 {
		c.dotted = p.advance(1) == "."
		p.skip()
	}
	c.name = p.argument()
	for p.skip(); !p.atCommandEnd(); p.skip() {
		switch {
		case p.redirection(redirections):
		case p.take("--%"): // the rest of the line goes to the program as it is
			c.args = append(c.args, literals(splitLine(argv.Word(p.upTo("\n|"))))...)
		default:
			c.args = append(c.args, p.argument())
		}
	}
	return c
}

// redirection reads one, if one is next. Those that only merge streams are dropped.
func (p *parser) redirection(targets *[]redirection) bool {
	r := redirection{takesOutput: true}
	if len(p.rest) > 1 && p.rest[1] == '>' && p.at("123456*") {
		r.takesOutput = p.at("1*")
		p.advance(1)
	}
	if !p.take(">") {
		return false
	}
	r.appends = p.take(">")
	if p.take("&") {
		p.advance(1)
		return true
	}
	p.skip()
	r.target = p.argument()
	*targets = append(*targets, r)
	return true
}

func (p *parser) argument() argument {
	var a argument
	if ahead := *p; p.atDashedName() {
		name := argv.Word(ahead.advance(1) + ahead.while(isNamePart))
		if ahead.endsAt(wordEnds) {
			*p = ahead
			return argument{expression: list{}, parameter: name}
		}
		if ahead.take(":") {
			*p, a = ahead, argument{parameter: name, attached: true}
		}
	}
	p.skip()
	if p.seesName('@') {
		p.advance(1)
		return argument{expression: p.variable(), splat: true}
	}
	a.expression, a.bare = p.word()
	items := list{a.expression}
	for p.next(",") {
		p.skipLines()
		item, _ := p.word()
		items = append(items, item)
	}
	if len(items) > 1 {
		a.expression, a.commas = items, true
	}
	return a
}

// word reads one value among a command's arguments. It is bare if it has no quotes around it.
func (p *parser) word() (value expression, bare bool) {
	if p.atString() || p.at("({") || p.sees("@(") || p.sees("@{") || p.sees("$(") {
		return p.postfix(p.primary()), false
	}
	if ahead := *p; p.atVariable() {
		if value = ahead.primary(); ahead.endsAt(wordEnds+"[") || ahead.seesName('.') {
			*p = ahead
			return p.postfix(value), false
		}
	}
	var parts template
	for !p.endsAt(wordEnds) {
		if p.at(`'"`) {
			parts = append(parts, p.quoted()...)
		} else {
			parts = append(parts, p.expandable(wordEnds+`'"`)...)
		}
	}
	if len(parts) == 0 {
		p.fail(flow.ErrSyntax)
	}
	return parts, true
}
