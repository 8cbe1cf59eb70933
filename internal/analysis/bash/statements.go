package bash

import (
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

func (sim *Simulator) list(s *state, stmts []*syntax.Stmt) flow.Truth {
	status := flow.True
	for _, stmt := range stmts {
		if s.Jump != flow.None {
			break
		}
		status = sim.stmt(s, stmt)
	}
	return status
}

// condition is list for a place where failing does not trip set -e.
func (sim *Simulator) condition(s *state, stmts ...*syntax.Stmt) flow.Truth {
	if s.options&errExit != 0 {
		s.options &^= errExit
		defer func() { s.options |= errExit }()
	}
	return sim.list(s, stmts)
}

func (sim *Simulator) stmt(s *state, stmt *syntax.Stmt) flow.Truth {
	if !sim.Budget.Spend(1) {
		s.Jump = flow.LeaveScript
		return flow.Maybe
	}
	if stmt.Background || stmt.Disown {
		s = s.fork()
	}
	status := sim.redirected(s, stmt)
	if stmt.Negated {
		return status.Not()
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && status == flow.False && s.options&errExit != 0 {
		s.Jump = flow.LeaveScript
	}
	return status
}

func (sim *Simulator) command(s *state, cmd syntax.Command) flow.Truth {
	switch c := cmd.(type) {
	case nil:
		return flow.True
	case *syntax.CallExpr:
		return sim.call(s, c)
	case *syntax.BinaryCmd:
		return sim.binary(s, c)
	case *syntax.Block:
		return sim.list(s, c.Stmts)
	case *syntax.Subshell:
		return sim.enclosed(func() flow.Truth { return sim.list(s.fork(), c.Stmts) })
	case *syntax.IfClause:
		return sim.ifClause(s, c)
	case *syntax.WhileClause:
		sim.whileClause(s, c)
	case *syntax.ForClause:
		sim.forClause(s, c)
	case *syntax.CaseClause:
		sim.caseItems(s, sim.literal(s, c.Word), c.Items)
	case *syntax.FuncDecl:
		if c.Name == nil && len(c.Names) == 0 { // zsh runs a function without a name at once
			return sim.function(s, c.Body, nil)
		}
		for _, name := range append([]*syntax.Lit{c.Name}, c.Names...) {
			if name != nil {
				s.Set(functionKey(argv.Word(name.Value)), variable{body: c.Body})
			}
		}
		return flow.True
	case *syntax.DeclClause:
		sim.declare(s, c)
		return flow.True
	case *syntax.TestClause:
		return sim.testClause(s, c.X)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return sim.stmt(s, c.Stmt)
		}
	case *syntax.CoprocClause:
		sim.stmt(s.fork(), c.Stmt)
	default:
		sim.skipArithmetic(s, c)
	}
	return flow.Maybe
}

// enclosed follows a function or a shell, whose status is unknown if it may have ended early.
func (sim *Simulator) enclosed(run func() flow.Truth) flow.Truth {
	possibleExits := sim.possibleExits
	status := run()
	if sim.possibleExits == possibleExits {
		return status
	}
	return flow.Maybe
}

func (sim *Simulator) binary(s *state, c *syntax.BinaryCmd) flow.Truth {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		piped := &input{text: sim.capture(s, c.X)}
		reader := s.fork()
		if s.isZsh() { // which runs the last command of a pipeline itself
			reader = s
			defer func(stdin *input) { s.stdin = stdin }(s.stdin)
		}
		reader.stdin = piped
		return sim.enclosed(func() flow.Truth { return sim.stmt(reader, c.Y) })
	}
	goesOn := flow.Is(c.Op == syntax.AndStmt) // the status of X after which Y runs
	switch x := sim.condition(s, c.X); {
	case s.Jump != flow.None || x == goesOn.Not():
		return x
	case x == goesOn:
		return sim.stmt(s, c.Y)
	}
	branch := s.branch()
	y := sim.stmt(branch, c.Y)
	if c.Op == syntax.AndStmt && branch.Jump == flow.None { // X is taken to succeed
		sim.join(s, branch, branch)
	} else {
		sim.join(s, s.branch(), branch)
	}
	if y == goesOn.Not() && branch.Jump == flow.None {
		return y
	}
	return flow.Maybe
}

// join makes s go on from either of two branches.
func (sim *Simulator) join(s, a, b *state) {
	if a.Jump != b.Jump {
		sim.possibleExits++
	}
	s.process = a.process
	if b.Jump < a.Jump {
		s.process = b.process
	}
	s.Join(a.State, b.State)
}

// either follows the branch that a condition picks, or both.
func (sim *Simulator) either(s *state, condition flow.Truth, then, otherwise func(*state) flow.Truth) flow.Truth {
	switch condition {
	case flow.True:
		return then(s)
	case flow.False:
		return otherwise(s)
	}
	a, b := s.branch(), s.branch()
	then(a)
	otherwise(b)
	sim.join(s, a, b)
	return flow.Maybe
}

func (sim *Simulator) ifClause(s *state, c *syntax.IfClause) flow.Truth {
	if c == nil {
		return flow.True
	}
	return sim.either(s, sim.condition(s, c.Cond...), // an else has no condition, which succeeds
		func(s *state) flow.Truth { return sim.list(s, c.Then) },
		func(s *state) flow.Truth { return sim.ifClause(s, c.Else) })
}

// capture runs statements in a subshell and returns what they would print.
func (sim *Simulator) capture(s *state, stmts ...*syntax.Stmt) argv.Text {
	subshell := s.fork()
	subshell.stdout, subshell.shadowed = &output{conditions: s.Conditions}, nil
	sim.substituted = sim.enclosed(func() flow.Truth { return sim.list(subshell, stmts) })
	return subshell.stdout.text()
}
