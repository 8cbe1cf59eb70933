package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (t *Tracer) list(s *state, stmts []*syntax.Stmt) status {
	st := succeeded
	for _, stmt := range stmts {
		if s.jump != noJump {
			break
		}
		st = t.stmt(s, stmt)
	}
	return st
}

// condition is list for a place where failing does not trip set -e.
func (t *Tracer) condition(s *state, stmts []*syntax.Stmt) status {
	if s.errexit {
		s.errexit = false
		defer func() { s.errexit = true }()
	}
	return t.list(s, stmts)
}

func (t *Tracer) stmt(s *state, stmt *syntax.Stmt) status {
	if !t.spend(1 + len(s.vars)/256) { // forking gets dearer with every variable
		s.jump = leaveShell
		return maybe
	}
	if stmt.Background || stmt.Disown {
		s = s.fork()
	}
	stdin, stdout := s.stdin, s.stdout
	for _, redirect := range stmt.Redirs {
		t.redirect(s, redirect)
	}
	st := t.command(s, stmt.Cmd)
	s.stdin, s.stdout = stdin, stdout
	if stmt.Negated {
		return st.not()
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && st == failed && s.errexit {
		s.jump = leaveShell
	}
	return st
}

func (t *Tracer) command(s *state, cmd syntax.Command) status {
	switch c := cmd.(type) {
	case nil:
		return succeeded
	case *syntax.CallExpr:
		return t.call(s, c)
	case *syntax.BinaryCmd:
		return t.binary(s, c)
	case *syntax.Block:
		return t.list(s, c.Stmts)
	case *syntax.Subshell:
		return t.list(s.fork(), c.Stmts)
	case *syntax.IfClause:
		return t.ifClause(s, c)
	case *syntax.WhileClause:
		if st := t.condition(s, c.Cond); st != statusOf(c.Until) {
			t.perhaps(s, func(s *state) { t.turn(s, c.Do) })
		}
	case *syntax.ForClause:
		t.forClause(s, c)
	case *syntax.CaseClause:
		t.literal(s, c.Word)
		before := s.fork()
		for _, item := range c.Items {
			branch := before.branch()
			t.list(branch, item.Stmts)
			s.merge(branch)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.funcs[c.Name.Value] = c.Body
		}
		return succeeded
	case *syntax.DeclClause:
		t.declare(s, c)
		return succeeded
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
	}
	return maybe
}

func (t *Tracer) binary(s *state, c *syntax.BinaryCmd) status {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		reader := s.fork()
		reader.stdin = t.capture(s, []*syntax.Stmt{c.X})
		return t.stmt(reader, c.Y)
	}
	goesOn := statusOf(c.Op == syntax.AndStmt) // the status of X after which Y runs
	switch x := t.condition(s, []*syntax.Stmt{c.X}); {
	case s.jump != noJump || x == goesOn.not():
		return x
	case x == goesOn:
		return t.stmt(s, c.Y)
	}
	branch := s.branch()
	y := t.stmt(branch, c.Y)
	if c.Op == syntax.AndStmt && branch.jump == noJump {
		s.adopt(branch)
	} else {
		s.merge(branch)
	}
	if y == goesOn.not() && branch.jump == noJump {
		return y
	}
	return maybe
}

func (t *Tracer) ifClause(s *state, c *syntax.IfClause) status {
	if c == nil {
		return succeeded
	}
	switch t.condition(s, c.Cond) { // an else has no condition, which succeeds
	case succeeded:
		return t.list(s, c.Then)
	case failed:
		return t.ifClause(s, c.Else)
	default:
		then, otherwise := s.branch(), s.branch()
		t.list(then, c.Then)
		t.ifClause(otherwise, c.Else)
		s.adopt(then)
		s.merge(otherwise)
		return maybe
	}
}

func (t *Tracer) forClause(s *state, c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		t.substitutions(s, c.Loop)
		t.perhaps(s, func(s *state) { t.turn(s, c.Do) })
		return
	}
	items := s.params
	if loop.InPos.IsValid() {
		items = t.fields(s, loop.Items, true)
	}
	for _, item := range items {
		s.set(loop.Name.Value, item, false)
		if !t.turn(s, c.Do) {
			break
		}
	}
}

// turn runs a loop's body once and reports whether the loop goes on.
func (t *Tracer) turn(s *state, body []*syntax.Stmt) bool {
	t.list(s, body)
	goesOn := s.jump <= nextTurn
	if s.jump <= leaveLoop {
		s.jump = noJump
	}
	return goesOn
}

// perhaps follows code that may or may not run.
func (t *Tracer) perhaps(s *state, run func(*state)) {
	branch := s.branch()
	run(branch)
	s.merge(branch)
}

// capture runs statements in a subshell and returns what they would print.
func (t *Tracer) capture(s *state, stmts []*syntax.Stmt) Word {
	subshell := s.fork()
	subshell.stdout, subshell.speculative, subshell.shadowed = &strings.Builder{}, false, nil
	t.list(subshell, stmts)
	return bounded(subshell.stdout.String())
}

func (t *Tracer) redirect(s *state, r *syntax.Redirect) {
	target := t.literal(s, r.Word)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.stdin = t.heredoc(s, r)
	case syntax.WordHdoc:
		s.stdin = target
	case syntax.RdrIn:
		s.stdin = Unknown
	default:
		t.folders.mention([]Word{target})
		if r.N == nil || r.N.Value == "1" {
			s.stdout = nil
		}
	}
}
