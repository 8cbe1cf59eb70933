package shell

import (
	"os"
	"strconv"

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
	case len(args) == 3 && args[1].In("-eq -ne -gt -le -lt -ge"):
		x, xErr := strconv.Atoi(string(args[0]))
		if y, err := strconv.Atoi(string(args[2])); err == nil && xErr == nil {
			return flow.Is(x == y && args[1].In("-eq -le -ge") || x < y && args[1].In("-ne -lt -le") || x > y && args[1].In("-ne -gt -ge"))
		}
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
		switch y, _ := e.Y.(*syntax.Word); {
		case e.Op == syntax.AndTest:
			return t.testClause(s, e.X).And(right)
		case e.Op == syntax.OrTest:
			return t.testClause(s, e.X).Or(right)
		case x == nil || y == nil:
		case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
			return t.matches(s, t.literal(s, x), y)
		case e.Op == syntax.TsReMatch:
			text, pattern := t.literal(s, x), filter.Compile(string(t.expanded(s, y, expand.Pattern)), true, false)
			if pattern != nil && text.Exact() && t.Budget.Spend(5+len(text)/16) {
				return flow.Is(pattern.MatchString(string(text)))
			}
			return flow.Maybe
		case e.Op == syntax.TsNoMatch:
			return t.matches(s, t.literal(s, x), y).Not()
		default:
			return t.test(s, []argv.Word{t.literal(s, x), argv.Word(e.Op.String()), t.literal(s, y)})
		}
	}
	t.substitutions(s, expr)
	return flow.Maybe
}
