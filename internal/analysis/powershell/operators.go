package powershell

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
	"ccx/internal/analysis/flow"
)

func (s scope) operate(operator argv.Word, left, right value) value {
	if operator == "+" && left.isArray() {
		return slices.Concat(left.unrolled(), right.unrolled()).asArray()
	}
	x, y := left.text(), right.text()
	switch {
	case operator == "+" && left[0].kind != number:
		return texts(x + y)
	case operator == "join":
		return texts(argv.Join(left.words(), y))
	case operator == "f":
		for i, it := range right[:min(len(right), 10)] {
			x = x.Replace(argv.Word(fmt.Sprintf("{%d}", i)), it.text)
		}
		return texts(x)
	case !x.Exact() || !y.Exact() || !s.Budget.Spend(5+len(x)/64):
		return unknown
	case operator.In(".. + -"):
		return arithmetic(operator, x, y)
	case operator.In("split replace"):
		return s.rewrite(operator, left, right)
	case operator == "contains":
		return truthValue(flow.Is(left.holds(y)))
	case operator == "in":
		return truthValue(flow.Is(right.holds(x)))
	case len(left) > 1: // on a list, a comparison would filter
		return unknown
	case len(left) != len(right) || left.isBoolean() != right.isBoolean(): // one is converted to the other's type
		return unknown
	}
	return truthValue(compare(operator, x, y))
}

// arithmetic is .., + and - for whole numbers.
func arithmetic(operator, x, y argv.Word) value {
	const longest = 10_000
	a, errA := strconv.ParseInt(string(x), 10, 32)
	b, errB := strconv.ParseInt(string(y), 10, 32)
	switch {
	case errA != nil || errB != nil:
		return unknown
	case operator == "+":
		return value{integer(a + b)}
	case operator == "-":
		return value{integer(a - b)}
	case b < a || b-a > longest:
		return unknown
	}
	var v value
	for n := a; n <= b; n++ {
		v = append(v, integer(n))
	}
	return v
}

func compare(operator, x, y argv.Word) flow.Truth {
	name, exact := operator.CutPrefix("c")
	name, negated := name.CutPrefix("not")
	truth := flow.Maybe
	switch name {
	case "eq", "ne":
		equal := x == y || !exact && x.Lower() == y.Lower()
		truth = flow.Is(equal == (name == "eq"))
	case "gt", "ge", "lt", "le":
		truth = flow.Compare(x, name, y)
	case "like":
		truth = filter.Glob(y.Replace(`\`, `\\`), !exact)(x)
	case "match":
		if pattern := regex(y); pattern != nil && !exact {
			truth = flow.Is(pattern.MatchString(string(x)))
		}
	}
	if negated {
		return truth.Not()
	}
	return truth
}

// regex returns nil for a pattern that is long, or that only .NET understands.
func regex(pattern argv.Word) *regexp.Regexp {
	if len(pattern) > 256 {
		return nil
	}
	compiled, _ := regexp.Compile("(?i)" + string(pattern))
	return compiled
}

// rewrite is -split and -replace.
func (s scope) rewrite(operator argv.Word, left, right value) (v value) {
	pattern, with := regex(right.first().text), right[min(1, len(right)):].text()
	for _, it := range left {
		size := len(it.text) * (1 + len(with)) // at most
		switch {
		case pattern == nil || with.Contains("$") || size > argv.MaxSize || !s.Budget.Spend(1+size/64):
			return unknown
		case operator == "replace":
			v = append(v, item{text: argv.Word(pattern.ReplaceAllLiteralString(string(it.text), string(with)))})
		default:
			for _, part := range pattern.Split(string(it.text), -1) {
				v = append(v, item{text: argv.Word(part)})
			}
		}
	}
	return v
}
