package bash

import (
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
)

// whileClause follows a loop for as long as it reads known lines. Any other is
// followed once, and once more as a branch, which makes what it changes unknown.
func (sim *Simulator) whileClause(s *state, c *syntax.WhileClause) {
	for idle := false; ; {
		before := s.stdin.position()
		goesOn := sim.condition(s, c.Cond...)
		if c.Until {
			goesOn = goesOn.Not()
		}
		switch {
		case goesOn == flow.False:
			return
		case goesOn == flow.Maybe || idle:
			sim.optionalTurn(s, c.Do)
			return
		}
		sim.list(s, c.Do)
		if !s.EndTurn() {
			return
		}
		idle = s.stdin.position() == before
	}
}

func (sim *Simulator) optionalTurn(s *state, body []*syntax.Stmt) {
	branch := s.branch()
	sim.list(branch, body)
	branch.EndTurn()
	sim.join(s, s.branch(), branch)
}

func (sim *Simulator) forClause(s *state, c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		sim.skipArithmetic(s, c.Loop)
		sim.optionalTurn(s, c.Do)
		return
	}
	items := s.params
	if loop.InPos.IsValid() {
		items = sim.fields(s, loop.Items...)
	}
	for _, item := range items {
		s.set(loop.Name.Value, item, false)
		sim.list(s, c.Do)
		if !s.EndTurn() {
			break
		}
	}
}

func (sim *Simulator) caseItems(s *state, word argv.Word, items []*syntax.CaseItem) flow.Truth {
	if len(items) == 0 {
		return flow.True
	}
	matches := flow.False
	for _, pattern := range items[0].Patterns {
		matches = matches.Or(func() flow.Truth { return sim.matches(s, word, pattern) })
	}
	return sim.either(s, matches, func(s *state) flow.Truth {
		for i, item := range items {
			sim.list(s, item.Stmts)
			if item.Op == syntax.Resume {
				sim.caseItems(s, word, items[i+1:])
			}
			if item.Op != syntax.Fallthrough {
				break
			}
		}
		return flow.Maybe
	}, func(s *state) flow.Truth { return sim.caseItems(s, word, items[1:]) })
}

func (sim *Simulator) matches(s *state, word argv.Word, pattern *syntax.Word) flow.Truth {
	if pattern.Lit() == "*" {
		return flow.True
	}
	glob := sim.expanded(s, pattern, expand.Pattern)
	if !sim.Budget.Spend(5) || glob.Contains("(") { // an extended pattern
		return flow.Maybe
	}
	return filter.Glob(glob, false)(word)
}
