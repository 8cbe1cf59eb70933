package powershell

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// wordEnds are the characters that end an argument without quotes.
const wordEnds = " \t\n;|&(){},"

func (p *parser) atCommandEnd() bool { return p.rest == "" || p.at("\n;|&)}") }

// atExpression tells an expression from a command by how it starts.
func (p *parser) atExpression() bool {
	if afterNumber := strings.TrimLeft(p.rest, "0123456789"); afterNumber != p.rest {
		return afterNumber == "" || !isNamePart(rune(afterNumber[0]))
	}
	return p.at(`$"'([{@!-+,`)
}

// stage reads one part of a pipeline.
func (p *parser) stage() statement {
	var c command
	var targets []redirection
	p.skip()
	switch {
	case p.atExpression():
		value := output{p.expression(true)}
		for p.skip(); p.redirection(&targets); {
			p.skip()
		}
		return redirect(value, targets)
	case p.sees("&") || len(p.rest) > 1 && p.rest[0] == '.' && strings.IndexByte(" \t${(\"'", p.rest[1]) >= 0:
		c.dotted = p.advance(1) == "."
		p.skip()
	}
	if p.atCommandEnd() {
		p.fail(flow.ErrSyntax)
	}
	c.name = p.argument()
	for p.skip(); !p.atCommandEnd(); p.skip() {
		switch {
		case p.redirection(&targets):
		case p.take("--%"): // the rest of the line goes to the program as it is
			line := p.while(func(r rune) bool { return r != '\n' && r != '|' })
			c.args = append(c.args, literals(splitLine(argv.Word(line)))...)
		default:
			c.args = append(c.args, p.argument())
		}
	}
	return redirect(c, targets)
}

func redirect(s statement, targets []redirection) statement {
	for _, target := range targets {
		target.statement = s
		s = target
	}
	return s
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
	if p.atCommandEnd() {
		p.fail(flow.ErrSyntax)
	}
	r.target = p.argument()
	*targets = append(*targets, r)
	return true
}

func (p *parser) argument() argument {
	var a argument
	if p.atDashedName() {
		p.attempt(func() bool {
			name := p.advance(1) + p.while(isNamePart)
			a.attached = p.take(":")
			if a.attached || p.rest == "" || p.at(wordEnds) {
				a.parameter = argv.Word(name)
			}
			return a.parameter != ""
		})
	}
	if a.parameter != "" && !a.attached {
		a.expression = list{}
		return a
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
	if p.atVariable() && p.attempt(func() bool {
		value = p.primary()
		return p.rest == "" || p.at(wordEnds+"[") || p.seesName('.')
	}) {
		return p.postfix(value), false
	}
	var parts template
	for p.rest != "" && !p.at(wordEnds) {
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
