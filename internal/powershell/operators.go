package powershell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/flow"
)

func (s scope) operate(operator argv.Word, left, right value) value {
	if operator == "+" && left.isArray() {
		sum := slices.Concat(left, right)
		if len(sum) > 1 {
			sum[0].alone, sum[len(sum)-1].alone = false, false
		}
		return sum.asArray()
	}
	x, y := left.text(), right.text()
	switch {
	case operator == "+" && left[0].kind != number:
		return texts(x + y)
	case operator == "??" && len(left) == 0:
		return right
	case operator == "??":
		return left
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
		return count(operator, x, y)
	case operator.In("split replace"):
		return s.rewrite(operator, left, right)
	case operator.In("contains in"):
		return truthValue(flow.Is(slices.ContainsFunc(left, func(a item) bool { return a.text.Lower() == y.Lower() }) ||
			slices.ContainsFunc(right, func(b item) bool { return b.text.Lower() == x.Lower() })))
	case len(left) > 1: // on a list, a comparison would filter
		return unknown
	}
	if len(left) != len(right) || left.first().kind == boolean != (right.first().kind == boolean) { // one is converted to the other's type
		return unknown
	}
	return truthValue(compare(operator, x, y))
}

func count(operator, x, y argv.Word) value {
	const longest = 10_000
	a, aErr := strconv.ParseInt(string(x), 10, 32)
	b, bErr := strconv.ParseInt(string(y), 10, 32)
	switch {
	case aErr != nil || bErr != nil || operator == ".." && (b < a || b-a > longest):
		return unknown
	case operator == "+":
		a, b = a+b, a+b
	case operator == "-":
		a, b = a-b, a-b
	}
	var v value
	for ; a <= b; a++ {
		v = append(v, item{text: argv.Word(strconv.FormatInt(a, 10)), kind: number})
	}
	return v
}

func compare(operator, x, y argv.Word) flow.Truth {
	name, exact := strings.CutPrefix(string(operator), "c")
	name = cmp.Or(map[string]string{"ne": "noteq"}[name], name)
	name, negated := strings.CutPrefix(name, "not")
	truth := flow.Maybe
	switch name {
	case "eq":
		truth = flow.Is(x == y || !exact && x.Lower() == y.Lower())
	case "gt", "ge", "lt", "le":
		a, aErr := strconv.Atoi(string(x))
		if b, err := strconv.Atoi(string(y)); err == nil && aErr == nil {
			truth = flow.Is(a == b && name[1] == 'e' || a < b && name[0] == 'l' || a > b && name[0] == 'g')
		}
	case "like":
		truth = filter.Glob(y.Replace(`\`, `\\`), !exact)(x)
	case "match":
		if pattern := compile(y); pattern != nil && !exact {
			truth = flow.Is(pattern.MatchString(string(x)))
		}
	}
	if negated {
		return truth.Not()
	}
	return truth
}

// compile returns nil for a pattern that is long, or that only .NET understands.
func compile(pattern argv.Word) *regexp.Regexp {
	if len(pattern) > 256 {
		return nil
	}
	compiled, _ := regexp.Compile("(?i)" + string(pattern))
	return compiled
}

// rewrite is -split and -replace.
func (s scope) rewrite(operator argv.Word, left, right value) (v value) {
	pattern, with := compile(right.first().text), right[min(1, len(right)):].text()
	for _, it := range left {
		switch {
		case pattern == nil || len(it.text)*(1+len(with)) > argv.MaxSize || with.Contains("$") || !s.Budget.Spend(1+len(it.text)*(1+len(with))/64):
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
