package flow

import (
	"errors"
	"testing"

	"ccx/internal/analysis/argv"
)

func TestTruth(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ a, b, and, or Truth }{
		{True, True, True, True},
		{True, False, False, True},
		{True, Maybe, Maybe, True},
		{False, False, False, False},
		{False, Maybe, False, Maybe},
		{Maybe, Maybe, Maybe, Maybe},
	} {
		for _, pair := range [][2]Truth{{c.a, c.b}, {c.b, c.a}} {
			other := func() Truth { return pair[1] }
			if and, or := pair[0].And(other), pair[0].Or(other); and != c.and || or != c.or {
				t.Errorf("%v: and is %v, or is %v", pair, and, or)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	t.Parallel()
	for comparison, want := range map[argv.Word]Truth{
		"2 lt 10": True, "2 ge 10": False, "-1 ne 1": True, "3 le 3": True, "a eq a": Maybe, "1 nt 2": Maybe, argv.Some + " gt 0": Maybe,
	} {
		if words := comparison.Split(" "); Compare(words[0], words[1], words[2]) != want {
			t.Errorf("%s is not %v", comparison, want)
		}
	}
}

type word argv.Word

func (w word) Either(other word) word {
	if w == other {
		return w
	}
	return word(argv.Unknown)
}

func TestJoin(t *testing.T) {
	t.Parallel()
	type state = State[word]
	change := func(s *state) { s.Enter("/new"); s.Set("x", "new") }
	exit := func(s *state) { s.Jump = LeaveScript }
	for name, c := range map[string]struct {
		a, b   func(*state)
		dir, x argv.Word
		jump   Jump
	}{
		"the branches agree":        {change, change, "/new", "new", None},
		"the branches disagree":     {change, func(*state) {}, argv.Unknown, argv.Unknown, None},
		"one branch exits":          {exit, change, "/new", "new", None},
		"the changing branch exits": {func(*state) {}, func(s *state) { change(s); exit(s) }, "/old", "old", None},
		"both branches exit":        {exit, exit, "/old", "old", LeaveScript},
	} {
		s := &state{Dir: "/old"}
		s.Set("x", "old")
		a, b := s.Branch(), s.Branch()
		c.a(a)
		c.b(b)
		s.Join(a, b)
		if x, _ := s.Get("x"); s.Dir != c.dir || argv.Word(x) != c.x || s.Jump != c.jump || s.Conditions != 0 {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestBudgetEndsRecursionAndReportsTheLimit(t *testing.T) {
	t.Parallel()
	var budget Budget
	budget.Fail(ErrSyntax)
	depth := 0
	var recurse func() Truth
	recurse = func() Truth {
		depth++
		return budget.Nest(recurse)
	}
	if got := budget.Nest(recurse); got != Maybe || depth != maxNested || budget.Err() == nil || errors.Is(budget.Err(), ErrSyntax) {
		t.Errorf("got %v at depth %d, with %v", got, depth, budget.Err())
	}
	if !budget.Spend(1) || budget.Spend(maxSteps) || budget.Spend(0) {
		t.Error("the steps must run out at the limit, and stay spent")
	}
}
