package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

func (t *Tracer) list(s *state, stmts []*syntax.Stmt) flow.Truth {
	status := flow.True
	for _, stmt := range stmts {
		if s.Jump != flow.None {
			break
		}
		status = t.stmt(s, stmt)
	}
	return status
}

// condition is list for a place where failing does not trip set -e.
func (t *Tracer) condition(s *state, stmts ...*syntax.Stmt) flow.Truth {
	if s.options&errExit != 0 {
		s.options &^= errExit
		defer func() { s.options |= errExit }()
	}
	return t.list(s, stmts)
}

func (t *Tracer) stmt(s *state, stmt *syntax.Stmt) flow.Truth {
	if !t.Budget.Spend(1) {
		s.Jump = flow.LeaveScript
		return flow.Maybe
	}
	if stmt.Background || stmt.Disown {
		s = s.fork()
	}
	status := t.redirected(s, stmt)
	if stmt.Negated {
		return status.Not()
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && status == flow.False && s.options&errExit != 0 {
		s.Jump = flow.LeaveScript
	}
	return status
}

func (t *Tracer) command(s *state, cmd syntax.Command) flow.Truth {
	switch c := cmd.(type) {
	case nil:
		return flow.True
	case *syntax.CallExpr:
		return t.call(s, c)
	case *syntax.BinaryCmd:
		return t.binary(s, c)
	case *syntax.Block:
		return t.list(s, c.Stmts)
	case *syntax.Subshell:
		return t.enclosed(func() flow.Truth { return t.list(s.fork(), c.Stmts) })
	case *syntax.IfClause:
		return t.ifClause(s, c)
	case *syntax.WhileClause:
		t.whileClause(s, c)
	case *syntax.ForClause:
		t.forClause(s, c)
	case *syntax.CaseClause:
		t.caseItems(s, t.literal(s, c.Word), c.Items)
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.Set(functionKey(argv.Word(c.Name.Value)), variable{body: c.Body})
		}
		return flow.True
	case *syntax.DeclClause:
		t.declare(s, c)
		return flow.True
	case *syntax.TestClause:
		return t.testClause(s, c.X)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return t.stmt(s, c.Stmt)
		}
	case *syntax.CoprocClause:
		t.stmt(s.fork(), c.Stmt)
	default:
		t.substitutions(s, c)
		t.forget(s, c)
	}
	return flow.Maybe
}

// enclosed follows a function or a shell, whose status is unknown if it may have ended early.
func (t *Tracer) enclosed(run func() flow.Truth) flow.Truth {
	strays := t.strays
	status := run()
	if t.strays == strays {
		return status
	}
	return flow.Maybe
}

func (t *Tracer) binary(s *state, c *syntax.BinaryCmd) flow.Truth {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		piped := &input{text: t.capture(s, c.X)}
		reader := s.fork()
		reader.stdin = piped
		return t.enclosed(func() flow.Truth { return t.stmt(reader, c.Y) })
	}
	goesOn := flow.Is(c.Op == syntax.AndStmt) // the status of X after which Y runs
	switch x := t.condition(s, c.X); {
	case s.Jump != flow.None || x == goesOn.Not():
		return x
	case x == goesOn:
		return t.stmt(s, c.Y)
	}
	branch := s.branch()
	y := t.stmt(branch, c.Y)
	if c.Op == syntax.AndStmt && branch.Jump == flow.None { // X is taken to succeed
		t.join(s, branch, branch)
	} else {
		t.join(s, s.branch(), branch)
	}
	if y == goesOn.Not() && branch.Jump == flow.None {
		return y
	}
	return flow.Maybe
}

// join makes s go on from either of two branches.
func (t *Tracer) join(s, a, b *state) {
	if a.Jump != b.Jump {
		t.strays++
	}
	s.process = a.process
	if b.Jump < a.Jump {
		s.process = b.process
	}
	s.Join(a.State, b.State)
}

// either follows the branch that a condition picks, or both.
func (t *Tracer) either(s *state, condition flow.Truth, then, otherwise func(*state) flow.Truth) flow.Truth {
	switch condition {
	case flow.True:
		return then(s)
	case flow.False:
		return otherwise(s)
	}
	a, b := s.branch(), s.branch()
	then(a)
	otherwise(b)
	t.join(s, a, b)
	return flow.Maybe
}

func (t *Tracer) ifClause(s *state, c *syntax.IfClause) flow.Truth {
	if c == nil {
		return flow.True
	}
	return t.either(s, t.condition(s, c.Cond...), // an else has no condition, which succeeds
		func(s *state) flow.Truth { return t.list(s, c.Then) },
		func(s *state) flow.Truth { return t.ifClause(s, c.Else) })
}

// capture runs statements in a subshell and returns what they would print.
func (t *Tracer) capture(s *state, stmts ...*syntax.Stmt) argv.Text {
	subshell := s.fork()
	subshell.stdout, subshell.shadowed = &output{doubts: s.Doubts}, nil
	t.substituted = t.enclosed(func() flow.Truth { return t.list(subshell, stmts) })
	return subshell.stdout.text()
}
