package shell

import (
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/flow"
)

// whileClause follows a loop for as long as it reads known lines. Any other is
// followed once, and once more as a branch, which makes what it changes unknown.
func (t *Tracer) whileClause(s *state, c *syntax.WhileClause) {
	for idle := false; ; {
		before := s.stdin.position()
		goesOn := t.condition(s, c.Cond...)
		if c.Until {
			goesOn = goesOn.Not()
		}
		switch {
		case goesOn == flow.False:
			return
		case goesOn == flow.Maybe || idle:
			t.perhapsTurn(s, c.Do)
			return
		}
		t.list(s, c.Do)
		if !s.EndTurn() {
			return
		}
		idle = s.stdin.position() == before
	}
}

func (t *Tracer) perhapsTurn(s *state, body []*syntax.Stmt) {
	branch := s.branch()
	t.list(branch, body)
	branch.EndTurn()
	t.join(s, s.branch(), branch)
}

func (t *Tracer) forClause(s *state, c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		t.substitutions(s, c.Loop)
		t.forget(s, c.Loop)
		t.perhapsTurn(s, c.Do)
		return
	}
	items := s.params
	if loop.InPos.IsValid() {
		items = t.fields(s, loop.Items...)
	}
	for _, item := range items {
		s.set(loop.Name.Value, item, false)
		t.list(s, c.Do)
		if !s.EndTurn() {
			break
		}
	}
}

func (t *Tracer) caseItems(s *state, word argv.Word, items []*syntax.CaseItem) flow.Truth {
	if len(items) == 0 {
		return flow.True
	}
	matches := flow.False
	for _, pattern := range items[0].Patterns {
		matches = matches.Or(func() flow.Truth { return t.matches(s, word, pattern) })
	}
	return t.either(s, matches, func(s *state) flow.Truth {
		for i, item := range items {
			t.list(s, item.Stmts)
			if item.Op == syntax.Resume {
				t.caseItems(s, word, items[i+1:])
			}
			if item.Op != syntax.Fallthrough {
				break
			}
		}
		return flow.Maybe
	}, func(s *state) flow.Truth { return t.caseItems(s, word, items[1:]) })
}

func (t *Tracer) matches(s *state, word argv.Word, pattern *syntax.Word) flow.Truth {
	if pattern.Lit() == "*" {
		return flow.True
	}
	glob := t.expanded(s, pattern, expand.Pattern)
	if !t.Budget.Spend(5) || glob.Contains("(") { // an extended pattern
		return flow.Maybe
	}
	return filter.Glob(glob, false)(word)
}
