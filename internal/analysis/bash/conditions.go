package bash

import (
	"os"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
	"ccx/internal/analysis/overlay"
)

// test decides the simple forms of test and [, on which scripts base where they go.
func (sim *Simulator) test(s *state, args []argv.Word) flow.Truth {
	switch {
	case len(args) > 4 || !argv.Join(args, "").Exact():
		return flow.Maybe
	case len(args) < 2:
		return flow.Is(argv.Join(args, "") != "")
	case args[0] == "!":
		return sim.test(s, args[1:]).Not()
	case len(args) == 2:
		return sim.unaryTest(s, args[0], args[1])
	case len(args) == 3 && args[1].In("= == !="):
		return flow.Is((args[0] == args[2]) == (args[1] != "!="))
	case len(args) == 3 && args[1].HasPrefix("-"):
		return flow.Compare(args[0], args[1][1:], args[2])
	}
	return flow.Maybe
}

func (sim *Simulator) unaryTest(s *state, operator, operand argv.Word) flow.Truth {
	if operator.In("-e -d -f -L -h") && sim.Disk.DeadEnd(s.Dir, operand) {
		return flow.False
	}
	switch operator {
	case "-n", "-z":
		return flow.Is((operand == "") == (operator == "-z"))
	case "-e":
		return sim.Disk.Is(sim.Disk.Resolve(s.Dir, operand), overlay.Absent).Not()
	case "-d":
		return sim.Disk.Is(sim.Disk.Resolve(s.Dir, operand), overlay.Folder)
	case "-f":
		return sim.Disk.Is(sim.Disk.Resolve(s.Dir, operand), overlay.File)
	case "-x":
		path := sim.Disk.Resolve(s.Dir, operand)
		if info, err := os.Stat(sim.Disk.Origin(path)); err == nil && (info.Mode()&0o100 != 0 || sim.runsInGitBash(path)) {
			return flow.True
		}
	case "-L", "-h":
		return sim.Disk.Is(sim.Disk.Entry(s.Dir, operand), overlay.Link)
	}
	return flow.Maybe
}

// testClause is test for [[ ]].
func (sim *Simulator) testClause(s *state, expr syntax.TestExpr) flow.Truth {
	switch e := expr.(type) {
	case *syntax.ParenTest:
		return sim.testClause(s, e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return sim.testClause(s, e.X).Not()
		}
		if x, ok := e.X.(*syntax.Word); ok {
			return sim.test(s, []argv.Word{argv.Word(e.Op.String()), sim.literal(s, x)})
		}
	case *syntax.BinaryTest:
		right := func() flow.Truth { return sim.testClause(s, e.Y) }
		x, _ := e.X.(*syntax.Word)
		y, _ := e.Y.(*syntax.Word)
		switch {
		case e.Op == syntax.AndTest:
			return sim.testClause(s, e.X).And(right)
		case e.Op == syntax.OrTest:
			return sim.testClause(s, e.X).Or(right)
		case x != nil && y != nil:
			return sim.comparison(s, sim.literal(s, x), e.Op, y)
		}
	}
	sim.substitutions(s, expr)
	return flow.Maybe
}

// comparison takes its right side unexpanded, since quotes decide what in it is a pattern.
func (sim *Simulator) comparison(s *state, left argv.Word, operator syntax.BinTestOperator, right *syntax.Word) flow.Truth {
	switch operator {
	case syntax.TsMatch, syntax.TsMatchShort:
		return sim.matches(s, left, right)
	case syntax.TsNoMatch:
		return sim.matches(s, left, right).Not()
	case syntax.TsReMatch:
		expression := sim.expanded(s, right, expand.Pattern)
		isQuoted := hasPart[*syntax.SglQuoted](right) || hasPart[*syntax.DblQuoted](right)
		if isQuoted || !sim.Budget.Spend(50+len(left)/16) { // quotes would make a part literal
			return flow.Maybe
		}
		return filter.Compile(string(expression), filter.Dialect{Extended: true}).Matches(left)
	}
	return sim.test(s, []argv.Word{left, argv.Word(operator.String()), sim.literal(s, right)})
}
