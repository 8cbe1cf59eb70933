package shell

import (
	"os"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/flow"
	"ccx/internal/overlay"
)

// test decides the simple forms of test and [, on which scripts base where they go.
func (t *Tracer) test(s *state, args []argv.Word) flow.Truth {
	switch {
	case len(args) > 4 || !argv.Join(args, "").Exact():
	case len(args) < 2:
		return flow.Is(argv.Join(args, "") != "")
	case args[0] == "!":
		return t.test(s, args[1:]).Not()
	case len(args) == 2:
		return t.unaryTest(s, args[0], args[1])
	case len(args) == 3 && args[1].In("= == !="):
		return flow.Is((args[0] == args[2]) == (args[1] != "!="))
	case len(args) == 3 && args[1].HasPrefix("-"):
		return flow.Compare(args[0], args[1][1:], args[2])
	}
	return flow.Maybe
}

func (t *Tracer) unaryTest(s *state, operator, operand argv.Word) flow.Truth {
	if operator.In("-e -d -f -L -h") && t.Disk.DeadEnd(s.Dir, operand) {
		return flow.False
	}
	switch operator {
	case "-n", "-z":
		return flow.Is((operand == "") == (operator == "-z"))
	case "-e":
		return t.Disk.Is(t.Disk.Resolve(s.Dir, operand), overlay.Absent).Not()
	case "-d":
		return t.Disk.Is(t.Disk.Resolve(s.Dir, operand), overlay.Folder)
	case "-f":
		return t.Disk.Is(t.Disk.Resolve(s.Dir, operand), overlay.File)
	case "-x":
		if info, err := os.Stat(t.Disk.Origin(t.Disk.Resolve(s.Dir, operand))); err == nil && info.Mode()&0o100 != 0 {
			return flow.True
		}
	case "-L", "-h":
		return t.Disk.Is(t.Disk.Entry(s.Dir, operand), overlay.Link)
	}
	return flow.Maybe
}

// testClause is test for [[ ]].
func (t *Tracer) testClause(s *state, expr syntax.TestExpr) flow.Truth {
	switch e := expr.(type) {
	case *syntax.ParenTest:
		return t.testClause(s, e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return t.testClause(s, e.X).Not()
		}
		if x, ok := e.X.(*syntax.Word); ok {
			return t.test(s, []argv.Word{argv.Word(e.Op.String()), t.literal(s, x)})
		}
	case *syntax.BinaryTest:
		right := func() flow.Truth { return t.testClause(s, e.Y) }
		x, _ := e.X.(*syntax.Word)
		y, _ := e.Y.(*syntax.Word)
		switch {
		case e.Op == syntax.AndTest:
			return t.testClause(s, e.X).And(right)
		case e.Op == syntax.OrTest:
			return t.testClause(s, e.X).Or(right)
		case x != nil && y != nil:
			return t.comparison(s, t.literal(s, x), e.Op, y)
		}
	}
	t.substitutions(s, expr)
	return flow.Maybe
}

// comparison takes its right side unexpanded, since quotes decide what in it is a pattern.
func (t *Tracer) comparison(s *state, left argv.Word, operator syntax.BinTestOperator, right *syntax.Word) flow.Truth {
	switch operator {
	case syntax.TsMatch, syntax.TsMatchShort:
		return t.matches(s, left, right)
	case syntax.TsNoMatch:
		return t.matches(s, left, right).Not()
	case syntax.TsReMatch:
		pattern := filter.Compile(string(t.expanded(s, right, expand.Pattern)), true, false)
		if pattern == nil || !left.Exact() || !t.Budget.Spend(5+len(left)/16) {
			return flow.Maybe
		}
		return flow.Is(pattern.MatchString(string(left)))
	}
	return t.test(s, []argv.Word{left, argv.Word(operator.String()), t.literal(s, right)})
}
