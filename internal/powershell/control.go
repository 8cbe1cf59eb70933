package powershell

import (
	"cmp"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

type conditional struct {
	test            *block
	then, otherwise statement
}

func (c conditional) run(s scope) flow.Truth {
	return s.either(c.test.eval(s).truth(), c.then, cmp.Or[statement](c.otherwise, &block{}))
}

type foreach struct {
	name        variable
	items, body *block
}

func (f foreach) run(s scope) flow.Truth {
	items, _ := s.capture(f.items)
	for _, it := range items {
		s.set(f.name, value{it})
		f.body.run(s)
		if !s.EndTurn() || !s.Budget.Spend(1) {
			break
		}
	}
	return flow.Maybe
}

// loop is for, while and do. It is followed for one turn, as a branch, which makes what it changes unknown.
type loop struct {
	head, body *block
	bodyFirst  bool
}

func (l loop) run(s scope) flow.Truth {
	test := l.head.eval(s)
	switch {
	case l.bodyFirst || len(l.head.body) == 1 && test.truth() == flow.True:
		l.body.run(s)
		s.EndTurn()
	case len(l.head.body) != 1 || test.truth() == flow.Maybe:
		branch := s.branch()
		l.body.run(branch)
		branch.EndTurn()
		s.Join(s.Branch(), branch.State)
	}
	return flow.Maybe
}

type switchStatement struct {
	operator argv.Word
	subject  *block
	cases    []switchCase
}

type switchCase struct {
	pattern argument
	body    *block
}

func (sw switchStatement) run(s scope) flow.Truth {
	defer s.EndTurn()
	subjects, _ := s.capture(sw.subject)
	for _, it := range subjects {
		s.set("_", value{it})
		matched := flow.False
		for _, c := range sw.cases {
			pattern, matches := c.pattern.eval(s), matched.Not()
			if test := pattern.first().block; test != nil {
				matches = test.eval(s).truth()
			} else if !c.pattern.bare || pattern.text().Lower() != "default" {
				matches = s.operate(sw.operator, value{it}, pattern).truth()
			}
			if !s.Budget.Spend(1) {
				return flow.Maybe
			}
			s.either(matches, c.body, &block{})
			matched = matched.Or(func() flow.Truth { return matches })
		}
	}
	return flow.Maybe
}

type try struct {
	body, finally *block
	catches       []*block
}

func (t try) run(s scope) flow.Truth {
	s.thrown = false
	t.body.run(s)
	for _, catch := range t.catches {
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
	t.finally.run(s)
	s.Jump = max(s.Jump, pending)
	return flow.Maybe
}

type jump struct {
	word   argv.Word
	result statement
}

func (j jump) run(s scope) flow.Truth {
	if j.word != "break" && j.word != "continue" { // theirs is a label
		j.result.run(s)
	}
	s.Jump, s.thrown = flow.JumpOf(j.word), j.word == "throw"
	return flow.Maybe
}
