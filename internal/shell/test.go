package shell

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// test decides the simple forms of test and [, on which scripts base where they go.
func (t *Tracer) test(s *state, args []Word) status {
	switch {
	case !Join(args).Known():
	case len(args) > 1 && args[0] == "!":
		return t.test(s, args[1:]).not()
	case len(args) == 2 && (args[0] == "-n" || args[0] == "-z"):
		return statusOf((args[1] == "") == (args[0] == "-z"))
	case len(args) == 2 && (args[0] == "-d" || args[0] == "-e" || args[0] == "-f"):
		return t.testFile(args[0], args[1].From(s.dir))
	case len(args) == 3 && (args[1] == "=" || args[1] == "==" || args[1] == "!="):
		return statusOf((args[0] == args[2]) == (args[1] != "!="))
	}
	return maybe
}

// testFile goes by the disk, unless an earlier part of the script may have changed the answer.
func (t *Tracer) testFile(operator, path Word) status {
	if !path.Known() || !t.spend(5) || t.folders.unsure || t.folders.mayDiffer(string(path)) {
		return maybe
	}
	info, err := os.Stat(string(path))
	return statusOf(err == nil && (operator == "-e" || info.IsDir() == (operator == "-d")))
}

// testClause is test for [[ ]].
func (t *Tracer) testClause(s *state, expr syntax.TestExpr) status {
	switch e := expr.(type) {
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return t.testClause(s, e.X).not()
		}
		if x, ok := e.X.(*syntax.Word); ok {
			return t.test(s, []Word{Word(e.Op.String()), t.literal(s, x)})
		}
	case *syntax.BinaryTest:
		x, xIsWord := e.X.(*syntax.Word)
		if y, ok := e.Y.(*syntax.Word); ok && xIsWord {
			left, pattern := t.literal(s, x), t.literal(s, y)
			if strings.ContainsAny(string(pattern), "*?[(") {
				return maybe
			}
			return t.test(s, []Word{left, Word(e.Op.String()), pattern})
		}
	}
	t.substitutions(s, expr)
	return maybe
}
