package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// control is a statement that decides which others run. The parser returns one for each keyword in this file.
type control func(s scope)

// run does not try to work out whether the statement succeeds.
func (c control) run(s scope) flow.Truth {
	c(s)
	return flow.Maybe
}

// conditional is if, trap and the ternary operator. Its status is that of the branch that runs.
type conditional struct {
	test            expression
	then, otherwise statement
}

func (c conditional) run(s scope) flow.Truth {
	return s.either(c.test.eval(s).truth(), c.then, c.otherwise)
}

func (p *parser) ifStatement() statement {
	defer p.descend()()
	c := conditional{test: p.parentheses(), then: p.braces(), otherwise: &block{}}
	switch p.keyword("elseif else") {
	case "elseif":
		c.otherwise = p.ifStatement()
	case "else":
		c.otherwise = p.braces()
	}
	return c
}

func (p *parser) foreach() control {
	p.expect("(")
	p.expect("$")
	name := p.variable()
	if p.keyword("in") == "" {
		p.fail(flow.ErrSyntax)
	}
	source, body := p.enclosed(")"), p.braces()
	return func(s scope) {
		items, _ := s.capture(source)
		for _, it := range items {
			s.set(name, value{it})
			body.run(s)
			if !s.EndTurn() || !s.Budget.Spend(1) {
				break
			}
		}
	}
}

// loop is for, while and do. One turn is simulated. If it may not happen, what it changes becomes unknown.
func (p *parser) loop(keyword argv.Word) control {
	var head, body *block
	if keyword == "do" {
		body = p.braces()
		p.keyword("while until")
		head = p.parentheses()
	} else {
		head, body = p.parentheses(), p.braces()
	}
	return func(s scope) {
		switch test := head.eval(s).truth(); {
		case keyword == "do" || len(head.body) == 1 && test == flow.True:
			body.run(s)
			s.EndTurn()
		case len(head.body) != 1 || test == flow.Maybe:
			branch := s.branch()
			body.run(branch)
			branch.EndTurn()
			s.Join(s.Branch(), branch.State)
		}
	}
}

func (p *parser) switchStatement() control {
	type clause struct {
		pattern argument
		body    *block
	}
	operator, subject := p.switchOperator(), blockOf(output{unknownLiteral})
	if p.skipLines(); p.at("(") {
		subject = p.parentheses()
	} else {
		p.argument() // the name after -File
	}
	var clauses []clause
	for p.expect("{"); p.nextItem("}"); {
		clauses = append(clauses, clause{p.argument(), p.braces()})
	}
	return func(s scope) {
		defer s.EndTurn()
		subjects, _ := s.capture(subject)
		for _, it := range subjects {
			s.set("_", value{it})
			matched := flow.False
			for _, c := range clauses {
				pattern, matches := c.pattern.eval(s), matched.Not()
				if test := pattern.first().block; test != nil {
					matches = test.eval(s).truth()
				} else if !c.pattern.bare || pattern.text().Lower() != "default" {
					matches = s.operate(operator, value{it}, pattern).truth()
				}
				if !s.Budget.Spend(1) {
					return
				}
				s.either(matches, c.body, &block{})
				matched = matched.Or(func() flow.Truth { return matches })
			}
		}
	}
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

func (p *parser) try() control {
	body, finally := p.braces(), &block{}
	var catches []*block
	for p.keyword("catch") != "" {
		p.until("{")
		catches = append(catches, p.enclosed("}"))
	}
	if p.keyword("finally") != "" {
		finally = p.braces()
	}
	return func(s scope) {
		s.thrown = false
		body.run(s)
		for _, catch := range catches {
			if s.thrown && s.Jump == flow.LeaveScript {
				s.thrown, s.Jump = false, flow.None
				catch.run(s)
			} else { // for an error that cannot be foreseen
				branch := s.branch()
				branch.Jump, branch.out = flow.None, nil
				catch.run(branch)
			}
		}
		pending := s.Jump
		s.Jump = flow.None
		finally.run(s)
		s.Jump = max(s.Jump, pending)
	}
}

// jump is return, exit, throw, break and continue.
func (p *parser) jump(keyword argv.Word) control {
	var result statement = &block{}
	if p.skip(); !p.atCommandEnd() {
		result = p.chain()
	}
	return func(s scope) {
		if !keyword.In("break continue") { // these are followed by a label, not a result
			result.run(s)
		}
		s.Jump, s.thrown = flow.Jumps[keyword], keyword == "throw"
	}
}

// processBlock is the part of a function that runs once for each object of its input.
func (p *parser) processBlock() control {
	body := p.braces()
	return func(s scope) {
		s.in, _ = s.Get("input")
		s.each(body)
	}
}
