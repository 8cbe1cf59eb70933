package powershell

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// kind is what an item is besides its text.
type kind int

const (
	plain   kind = iota
	number       // 0 is false
	boolean      // its text is True or False
	place        // a file or folder; its text is the whole path
)

// item is one object.
type item struct {
	text    argv.Word
	kind    kind
	block   *block
	entries *entries
	alone   bool // it is the only element of an array, which output unrolls
}

// value is what an expression or a pipeline gives: nothing, one object or several.
type value []item

var unknown = texts(argv.Unknown)

func texts(words ...argv.Word) value { return itemsOf(plain, words) }

func places(paths ...argv.Word) value { return itemsOf(place, paths) }

func itemsOf(k kind, words []argv.Word) value {
	v := make(value, len(words))
	for i, word := range words {
		v[i] = item{text: word, kind: k}
	}
	return v
}

func truthValue(t flow.Truth) value {
	switch t {
	case flow.True:
		return itemsOf(boolean, []argv.Word{"True"})
	case flow.False:
		return itemsOf(boolean, []argv.Word{"False"})
	}
	return unknown
}

// Either keeps a function that only one branch defines, and the start that two lists share.
func (v value) Either(other value) value {
	switch {
	case other.first().block != nil:
		return other
	case v.first().block != nil || slices.Equal(v, other):
		return v
	}
	n := 0
	for n < min(len(v), len(other)) && v[n].text == other[n].text {
		n++
	}
	return slices.Concat(v[:n], unknown)
}

// asArray is the value inside @( ).
func (v value) asArray() value {
	if len(v) != 1 {
		return v
	}
	only := v[0]
	only.alone = true
	return value{only}
}

// asChar is the character that a number stands for. ccx's own advice writes control characters in this way.
func (v value) asChar() value {
	code, err := strconv.ParseUint(string(v.text()), 10, 16)
	if err != nil || v.first().kind != number || !utf8.ValidRune(rune(code)) {
		return unknown
	}
	return texts(argv.Word(rune(code)))
}

func (v value) isArray() bool { return len(v) != 1 || v[0].alone }

// unrolled is the value as output, where an array of one is its element.
func (v value) unrolled() value {
	if !v.first().alone {
		return v
	}
	v = slices.Clone(v)
	v[0].alone = false
	return v
}

// at is the element at an index, which counts from the end if it is negative.
func (v value) at(index int) value {
	if index < 0 {
		index += len(v)
	}
	if index < 0 || index >= len(v) {
		return nil
	}
	return value{v[index]}.unrolled()
}

func (v value) first() item {
	if len(v) == 0 {
		return item{}
	}
	return v[0]
}

func (v value) words() []argv.Word {
	words := make([]argv.Word, len(v))
	for i, it := range v {
		words[i] = it.text
	}
	return words
}

// text is the value inside double quotes.
func (v value) text() argv.Word { return argv.Join(v.words(), " ") }

// lines is the value in a file or on a program's input.
func (v value) lines() argv.Text { return func() argv.Word { return argv.Print(v.words()...) } }

func (v value) truth() flow.Truth {
	switch it := v.first(); {
	case len(v) > 1:
		return flow.True
	case !it.text.Exact():
		return flow.Maybe
	case it.kind == boolean:
		return flow.Is(it.text == "True")
	default:
		return flow.Is(it.text != "" && (it.kind != number || it.text != "0"))
	}
}

// withinBudget charges the budget for a value, and returns it, or unknown if it is too large.
func (s scope) withinBudget(v value) value {
	size := 0
	for _, it := range v {
		size += len(it.text)
	}
	if !s.Budget.Spend(len(v)/8+size/256) || size > argv.MaxSize {
		return unknown
	}
	return v
}

func (v value) holds(text argv.Word) bool {
	return slices.ContainsFunc(v, func(it item) bool { return it.text.Lower() == text.Lower() })
}

func (v value) isBoolean() bool { return v.first().kind == boolean }

func integer(n int64) item { return item{text: argv.Word(strconv.FormatInt(n, 10)), kind: number} }
