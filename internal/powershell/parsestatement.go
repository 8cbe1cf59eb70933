package powershell

import (
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// statements reads up to a closing bracket or the end.
func (p *parser) statements() *block {
	b, start := &block{}, p.rest
	for {
		p.skipLines()
		if p.take(";") {
			continue
		}
		if p.rest == "" || p.at(")}") {
			b.source = argv.Word(start[:len(start)-len(p.rest)])
			return b
		}
		before := len(p.rest)
		if p.keyword("param") != "" {
			b.params = p.parameters()
		} else {
			b.body = append(b.body, p.statement())
		}
		if len(p.rest) == before {
			p.fail(flow.ErrSyntax)
		}
	}
}

// enclosed reads statements and the bracket that ends them.
func (p *parser) enclosed(closer string) *block {
	defer p.expect(closer)
	return p.statements()
}

func (p *parser) braces() *block {
	p.expect("{")
	return p.enclosed("}")
}

func (p *parser) parentheses() *block {
	p.expect("(")
	return p.enclosed(")")
}

func (p *parser) statement() statement {
	defer p.descend()()
	if p.take(":") { // a loop's label
		p.while(isNamePart)
	}
	switch word := p.keyword("if foreach for while do switch try function filter begin process end trap class enum " +
		"return exit throw break continue"); word {
	case "":
		return p.chain()
	case "if":
		return p.conditional()
	case "foreach":
		return p.foreach()
	case "for", "while", "do":
		return p.loop(word)
	case "switch":
		return p.switchStatement()
	case "try":
		return p.try()
	case "function", "filter":
		return p.function()
	case "begin", "end":
		return p.braces()
	case "process":
		return perItem{p.braces()}
	case "trap":
		p.until("{")
		return conditional{test: blockOf(output{unknownLiteral}), then: p.enclosed("}")}
	case "class", "enum":
		p.until("{")
		p.enclosed("}")
		return &block{}
	default:
		p.skip()
		if p.atCommandEnd() {
			return jump{word: word, result: &block{}}
		}
		return jump{word: word, result: p.chain()}
	}
}

func (p *parser) conditional() statement {
	defer p.descend()()
	c := conditional{test: p.parentheses(), then: p.braces()}
	switch p.keyword("elseif else") {
	case "elseif":
		c.otherwise = p.conditional()
	case "else":
		c.otherwise = p.braces()
	}
	return c
}

func (p *parser) foreach() statement {
	p.expect("(")
	p.expect("$")
	name := p.variable()
	if p.keyword("in") == "" {
		p.fail(flow.ErrSyntax)
	}
	return foreach{name: name, items: p.enclosed(")"), body: p.braces()}
}

func (p *parser) loop(word argv.Word) statement {
	if word != "do" {
		return loop{head: p.parentheses(), body: p.braces()}
	}
	body := p.braces()
	p.keyword("while until")
	return loop{head: p.parentheses(), body: body, bodyFirst: true}
}

func (p *parser) switchStatement() statement {
	s := switchStatement{operator: p.switchOperator()}
	p.skipLines()
	if p.at("(") {
		s.subject = p.parentheses()
	} else { // after -File
		p.argument()
		s.subject = blockOf(output{unknownLiteral})
	}
	p.expect("{")
	for p.before("}") {
		if !p.take(";") {
			s.cases = append(s.cases, switchCase{pattern: p.argument(), body: p.braces()})
		}
	}
	p.expect("}")
	return s
}

func (p *parser) try() statement {
	t := try{body: p.braces(), finally: &block{}}
	for p.keyword("catch") != "" {
		p.until("{")
		t.catches = append(t.catches, p.enclosed("}"))
	}
	if p.keyword("finally") != "" {
		t.finally = p.braces()
	}
	return t
}

func (p *parser) function() statement {
	p.skip()
	name := p.while(func(r rune) bool { return !strings.ContainsRune(" \t\n({", r) })
	var params []parameter
	p.skipLines()
	if p.at("(") {
		params = p.parameters()
	}
	body := p.braces()
	body.params = append(params, body.params...)
	return assignment{target: named(functions + string(named(name))), source: output{scriptBlock{body}}}
}

func (p *parser) parameters() (params []parameter) {
	p.expect("(")
	var attributes argv.Word
	for p.before(")") {
		switch {
		case p.take(","):
		case p.at("["):
			attributes += " " + p.typeName()
		default:
			p.expect("$")
			param := parameter{name: p.variable(), attributes: attributes, fallback: list{}}
			attributes = ""
			if p.next("=") {
				param.fallback = p.expression(false)
			}
			params = append(params, param)
		}
		if len(params) > maxDepth || len(attributes) > 4<<10 {
			p.fail(flow.ErrDeep)
		}
	}
	p.expect(")")
	return params
}

func (p *parser) chain() statement {
	left := p.pipeline()
	for p.skip(); p.sees("&&") || p.sees("||"); p.skip() {
		goesOn := flow.Is(p.advance(2) == "&&")
		p.link()
		left = chain{left: left, goesOn: goesOn, right: p.pipeline()}
	}
	if p.take("&") {
		return job{left}
	}
	return left
}

func (p *parser) pipeline() statement {
	first := p.stage()
	if target, ok := first.(output); ok {
		for _, operator := range []string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
			if p.next(operator) {
				p.skipLines()
				return assignment{target: target.expression, operator: argv.Word(operator[:len(operator)-1]), source: p.statement()}
			}
		}
	}
	stages := pipeline{first}
	pipe := func() bool {
		p.skipLines()
		return !p.sees("||") && p.take("|")
	}
	for p.attempt(pipe) {
		p.skipLines()
		stages = append(stages, p.stage())
	}
	return stages
}

// switchOperator reads the options of a switch, and returns how they have it compare.
func (p *parser) switchOperator() argv.Word {
	var prefix, operator argv.Word = "", "eq"
	for p.next("-") {
		switch option := argv.Word(p.while(isNamePart)).Lower(); {
		case option.HasPrefix("w"):
			operator = "like"
		case option.HasPrefix("r"):
			operator = "match"
		case option.HasPrefix("e"):
			operator = "eq"
		case option.HasPrefix("c"):
			prefix = "c"
		}
	}
	return prefix + operator
}
