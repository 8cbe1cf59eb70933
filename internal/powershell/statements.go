package powershell

import (
	"cmp"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/shell"
)

// statement is a piece of a script that runs, and succeeds or fails.
type statement interface{ run(s scope) flow.Truth }

// block is some statements. As an expression, it is what they put out.
type block struct {
	params []parameter
	body   []statement
	source argv.Word
}

func (b *block) run(s scope) flow.Truth {
	status := flow.True
	for _, st := range b.body {
		if !s.Budget.Spend(1) {
			s.Jump = flow.LeaveScript
		}
		if s.Jump != flow.None {
			break
		}
		status = st.run(s)
	}
	return status
}

func (b *block) eval(s scope) value {
	v, _ := s.capture(b)
	return v
}

// output is an expression that stands as a statement.
type output struct{ expression }

func (o output) run(s scope) flow.Truth {
	s.emit(o.eval(s))
	return flow.True
}

type pipeline []statement

func (p pipeline) run(s scope) flow.Truth {
	for _, stage := range p[:len(p)-1] {
		v, _ := s.capture(stage)
		s.in = append(value{}, v...) // not nil: a pipe is there, even if nothing comes through it
	}
	return p[len(p)-1].run(s)
}

// chain is && or ||.
type chain struct {
	left, right statement
	goesOn      flow.Truth // the status of left after which right runs
}

func (c chain) run(s scope) flow.Truth {
	switch status := c.left.run(s); {
	case s.Jump != flow.None || status == c.goesOn.Not():
		return status
	case status == c.goesOn:
		return c.right.run(s)
	}
	// As in the shell, a command whose outcome cannot be known is taken to succeed.
	branch := s.with(s.Branch())
	if c.right.run(branch); c.goesOn == flow.True && branch.Jump == flow.None {
		s.Join(branch.State, branch.State)
	} else {
		s.Join(s.Branch(), branch.State)
	}
	return flow.Maybe
}

// job runs in the background, with a copy of the folder and the variables.
type job struct{ statement }

func (j job) run(s scope) flow.Truth {
	j.statement.run(s.with(s.Fork()))
	return flow.Maybe
}

type assignment struct {
	target   expression
	operator argv.Word // the + of +=
	source   statement
}

func (a assignment) run(s scope) flow.Truth {
	v, status := s.capture(a.source)
	if a.operator != "" {
		v = s.operate(a.operator, a.target.eval(s), v)
	}
	s.assign(a.target, v)
	return status
}

func (s scope) assign(target expression, v value) {
	switch t := target.(type) {
	case variable:
		s.set(t, v)
	case cast:
		s.assign(t.expression, v)
	case member:
		s.assign(t.of, unknown)
	case list:
		for i, element := range t {
			share := v[min(i, len(v)):]
			if i < len(t)-1 {
				share = share[:min(1, len(share))]
			}
			s.assign(element, share)
		}
	}
}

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
	for _, it := range f.items.eval(s) {
		s.set(f.name, value{it})
		if f.body.run(s); !s.EndTurn() || !s.Budget.Spend(1) {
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
		branch := s.with(s.Branch())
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
	for _, it := range sw.subject.eval(s) {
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
			branch := s.with(s.Branch())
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

var jumps = map[argv.Word]flow.Jump{
	"continue": flow.NextTurn, "break": flow.LeaveLoop, "return": flow.LeaveFunction,
	"exit": flow.LeaveScript, "throw": flow.LeaveScript,
}

type jump struct {
	word   argv.Word
	result statement
}

func (j jump) run(s scope) flow.Truth {
	if j.word != "break" && j.word != "continue" { // theirs is a label
		j.result.run(s)
	}
	s.Jump, s.thrown = jumps[j.word], j.word == "throw"
	return flow.Maybe
}

type redirection struct {
	statement
	target               argument
	appends, takesOutput bool
}

func (r redirection) run(s scope) (status flow.Truth) {
	target, content := r.target.eval(s), unknown
	switch {
	case !r.takesOutput:
		status = r.statement.run(s)
	case len(target) == 0: // $null
		s.out = nil
		return r.statement.run(s)
	default:
		content, status = s.capture(r.statement)
	}
	s.write(shell.Redirection, s.paths(target, true), content.lines(), r.appends)
	return status
}
