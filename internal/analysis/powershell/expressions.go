package powershell

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// expression is a piece of a script that has a value.
type expression interface{ eval(s scope) value }

type (
	literal     argv.Word
	numeral     argv.Word
	template    []expression // text with values in it
	list        []expression
	scriptBlock struct{ body *block }
	cast        struct {
		to argv.Word
		expression
	}
	// binary also stands for a unary operator, whose left is 0 or empty.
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
	if got := s.get(v); s.Budget.Spend(len(got)/128 + len(got.first().text)/256) {
		return got
	}
	return unknown
}

func (t template) eval(s scope) value {
	parts := make([]argv.Word, len(t))
	for i, part := range t {
		parts[i] = part.eval(s).text()
	}
	return s.withinBudget(texts(argv.Join(parts, "")))
}

func (l list) eval(s scope) (v value) {
	for _, element := range l {
		v = append(v, element.eval(s)...)
	}
	return v
}

func (c cast) eval(s scope) value {
	v := c.expression.eval(s)
	switch c.to {
	case "void":
		return nil
	case "array", "string[]", "object[]":
		return v.asArray()
	case "io.fileinfo", "io.directoryinfo":
		return places(s.Disk.Entry(s.dotnetDir, s.path(v.text())))
	case "char":
		return v.asChar()
	case "string":
		return s.withinBudget(texts(v.text()))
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
	return s.withinBudget(s.operate(b.operator, left, b.right.eval(s)))
}
