package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// statements reads up to a closing bracket or the end.
func (p *parser) statements() *block {
	b, start := &block{}, p.rest
	for p.skipLines(); !p.endsAt(")}"); p.skipLines() {
		before := len(p.rest)
		switch {
		case p.take(";"):
		case p.keyword("param") != "":
			b.params = p.parameters()
		default:
			b.body = append(b.body, p.statement())
		}
		if len(p.rest) == before {
			p.fail(flow.ErrSyntax)
		}
	}
	b.source = argv.Word(start[:len(start)-len(p.rest)])
	return b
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
		return p.ifStatement()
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
		return p.processBlock()
	case "trap":
		p.until("{")
		return conditional{test: unknownLiteral, then: p.enclosed("}"), otherwise: &block{}}
	case "class", "enum":
		p.until("{")
		p.enclosed("}")
		return &block{}
	default:
		return p.jump(word)
	}
}

func (p *parser) function() statement {
	p.skip()
	name := p.upTo(" \t\n({")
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
	if p.take("&") { // a background job has a copy of the folder and the variables
		return control(func(s scope) { left.run(s.fork()) })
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
	for ahead := *p; ahead.before("||") && ahead.take("|"); ahead = *p {
		*p = ahead
		p.skipLines()
		stages = append(stages, p.stage())
	}
	return stages
}
