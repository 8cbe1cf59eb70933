package powershell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
	"ccx/internal/overlay"
)

// expression is a piece of a script that has a value.
type expression interface{ eval(s scope) value }

type (
	literal     argv.Word
	numeral     argv.Word
	template    []expression // text with values in it
	list        []expression
	scriptBlock struct{ body *block }
	table       []pair
	pair        struct{ key, value expression }
	cast        struct {
		to argv.Word
		expression
	}
	// binary also stands for a unary operator, whose left is then of no account.
	binary struct {
		operator    argv.Word
		left, right expression
	}
)

const unknownLiteral = literal(argv.Unknown)

func (l literal) eval(scope) value     { return texts(argv.Word(l)) }
func (n numeral) eval(scope) value     { return value{{text: argv.Word(n), kind: number}} }
func (b scriptBlock) eval(scope) value { return value{{text: b.body.source, block: b.body}} }

func (v variable) eval(s scope) value {
	if got := s.get(v); s.Budget.Spend(len(got)/8 + len(got.first().text)/256) {
		return got
	}
	return unknown
}

func (t template) eval(s scope) value {
	parts := make([]argv.Word, len(t))
	for i, part := range t {
		parts[i] = part.eval(s).text()
	}
	return s.afford(texts(argv.Join(parts, "")))
}

func (l list) eval(s scope) (v value) {
	for _, element := range l {
		v = append(v, element.eval(s)...)
	}
	return v
}

func (t table) eval(s scope) value {
	entries := map[argv.Word]value{}
	for _, p := range t {
		entries[p.key.eval(s).text().Lower()] = p.value.eval(s)
	}
	return value{{text: argv.Unknown, entries: &entries}}
}

func (c cast) eval(s scope) value {
	switch v := c.expression.eval(s); c.to {
	case "void":
		return nil
	case "char":
		if code, err := strconv.ParseUint(string(v.text()), 0, 16); err == nil && v.first().kind == number {
			return texts(argv.Word(rune(code)))
		}
		return v
	case "string":
		return s.afford(texts(v.text()))
	default:
		return v
	}
}

func (b binary) eval(s scope) value {
	left := b.left.eval(s)
	right := func() flow.Truth { return b.right.eval(s).truth() }
	switch b.operator {
	case "and":
		return truthValue(left.truth().And(right))
	case "or":
		return truthValue(left.truth().Or(right))
	case "not":
		return truthValue(right().Not())
	}
	return s.afford(s.operate(b.operator, left, b.right.eval(s)))
}

// afford charges for a value that took work to make.
func (s scope) afford(v value) value {
	size := 0
	for _, it := range v {
		size += len(it.text)
	}
	if !s.Budget.Spend(len(v)/8+size/256) || size > argv.MaxSize {
		return unknown
	}
	return v
}

func (s scope) operate(operator argv.Word, left, right value) value {
	x, y := left.text(), right.text()
	switch {
	case operator == "+" && len(left) != 1:
		return slices.Concat(left, right)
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
	case "like":
		truth = overlay.Pattern(y.Replace(`\`, `\\`), !exact)(x)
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
