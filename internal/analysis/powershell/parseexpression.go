package powershell

import (
	"cmp"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// precedence is how tightly a binary operator binds.
type precedence int

// The precedences, from the loosest to the tightest.
const (
	logical precedence = iota + 1
	comparing
	adding
	formatting
)

// precedences has every operator but the comparisons.
var precedences = map[argv.Word]precedence{
	"and": logical, "or": logical, "xor": logical,
	"+": adding, "-": adding, "*": adding, "/": adding, "%": adding,
	"f": formatting, "..": formatting,
}

// expression reads one. Where commas separate arguments, it leaves them.
func (p *parser) expression(commas bool) expression {
	defer p.descend()()
	test := p.binary(logical, commas)
	p.skip()
	if p.sees("??") || !p.take("?") {
		return test
	}
	then := p.expression(commas)
	p.expect(":")
	return blockOf(conditional{test: blockOf(output{test}), then: output{then}, otherwise: output{p.expression(commas)}})
}

// binary reads operands for as long as the operators between them bind at least as tightly as loosest.
func (p *parser) binary(loosest precedence, commas bool) expression {
	left := p.list(commas)
	for {
		ahead := *p
		operator := ahead.operator()
		level := cmp.Or(precedences[operator], comparing)
		if operator == "" || level < loosest {
			return left
		}
		*p = ahead
		p.link()
		left = binary{operator: operator, left: left, right: p.binary(level+1, commas)}
	}
}

func (p *parser) operator() argv.Word {
	p.skip()
	switch {
	case len(p.rest) < 2, p.rest[1] == '=', p.rest[1] == '>', p.sees("??="):
	case p.atDashedName():
		p.advance(1)
		return argv.Word(p.while(isNamePart)).Lower()
	case p.sees("..") || p.sees("??"):
		return argv.Word(p.advance(2))
	case p.at("+-*/%"):
		return argv.Word(p.advance(1))
	}
	return ""
}

func (p *parser) list(commas bool) expression {
	items := list{p.unary()}
	for commas && p.next(",") {
		items = append(items, p.unary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return items
}

func (p *parser) unary() expression {
	defer p.descend()()
	p.skipLines()
	switch {
	case p.take("!"):
		return binary{operator: "not", left: list{}, right: p.unary()}
	case p.take(","):
		return cast{to: "array", expression: p.unary()}
	case p.at("+-"):
		signs := p.while(func(r rune) bool { return r == '+' || r == '-' })
		if name := p.while(func(r rune) bool { return isNamePart(r) && !isDigit(r) }); name != "" {
			signs = name
		}
		return binary{operator: argv.Word(signs).Lower(), left: literal("0"), right: p.unary()}
	case p.at("["):
		name := p.typeName()
		if p.sees("::") {
			return p.postfix(literal("[" + name + "]"))
		}
		p.skip()
		if p.at(`$"'([{@0123456789`) {
			return cast{to: name, expression: p.unary()}
		}
		return unknownLiteral
	}
	return p.postfix(p.primary())
}

// typeName reads a type or an attribute in its brackets.
func (p *parser) typeName() argv.Word {
	open, quote := 0, rune(0)
	name := p.while(func(r rune) bool {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case r == '[':
			open++
		case r == ']':
			open--
		}
		return open > 0
	})
	p.expect("]")
	return argv.Word(strings.TrimPrefix(strings.ToLower(strings.TrimPrefix(name, "[")), "system."))
}

func (p *parser) primary() expression {
	switch {
	case p.atString():
		return p.quoted()
	case p.take("@("):
		return cast{to: "array", expression: p.enclosed(")")}
	case p.take("$("), p.take("("):
		return p.enclosed(")")
	case p.take("@{"):
		return p.table()
	case p.take("{"):
		return scriptBlock{p.enclosed("}")}
	case p.take("$"):
		return p.variable()
	case !p.at(".0123456789"):
		p.fail(flow.ErrSyntax)
	}
	number := p.while(isNamePart)
	if isRange := number != "" && p.sees(".."); !isRange && p.take(".") {
		number += "." + p.while(isNamePart)
	}
	return numeral(number)
}

func (p *parser) table() expression {
	var t table
	for p.nextItem("}") {
		var key expression = literal(p.while(func(r rune) bool { return isNamePart(r) || r == '-' || r == '.' }))
		if key == literal("") {
			key = p.unary()
		}
		p.expect("=")
		p.skipLines()
		t = append(t, pair{key, blockOf(p.statement())})
	}
	return t
}

func (p *parser) postfix(value expression) expression {
	for ; p.links <= maxLinks; p.links++ {
		switch {
		case p.take("++"), p.take("--"):
			value = blockOf(assignment{target: value, source: output{unknownLiteral}})
		case p.take("["), p.take("?["):
			value = member{of: value, name: indexer, args: list{p.expression(true)}}
			p.expect("]")
		case !p.sees("..") && p.take("."), p.take("::"), p.take("?."):
			value = p.member(value)
		default:
			return value
		}
	}
	p.fail(flow.ErrDeep)
	return value
}

func (p *parser) member(of expression) expression {
	p.skipLines()
	if p.atCommandEnd() {
		return of
	}
	m := member{of: of, name: argv.Word(p.while(isNamePart)).Lower()}
	if m.name == "" {
		m.name, m.args = indexer, list{p.primary()}
	}
	if ahead := *p; p.seesName('[') && !isDigit(rune(p.rest[1])) && ahead.typeName() != "" && ahead.sees("(") {
		*p = ahead // past a generic method's type
	}
	if p.at("{") {
		m.args = list{p.primary()}
	} else if p.take("(") {
		for p.before(")") {
			m.args = append(m.args, p.expression(false))
			p.next(",")
		}
		p.expect(")")
	}
	return m
}
