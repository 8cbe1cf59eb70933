package powershell

import (
	"runtime"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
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
	if t == flow.Maybe {
		return unknown
	}
	return value{{text: map[flow.Truth]argv.Word{flow.True: "True", flow.False: "False"}[t], kind: boolean}}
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

func (v value) isArray() bool { return len(v) != 1 || v[0].alone }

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

// variable is a name as a scope keeps it: in lower case, after its drive if it has one.
type variable string

const (
	environment = "env:"
	outermost   = "global:"
)

func named(name string) variable {
	lower := strings.ToLower(name)
	switch drive, rest, _ := strings.Cut(lower, ":"); {
	case drive+":" == environment && runtime.GOOS == "windows":
		return variable(environment + strings.ToUpper(rest))
	case drive+":" == environment:
		_, rest, _ = strings.Cut(name, ":")
		return variable(environment + strings.TrimLeft(rest, `\/`))
	case rest != "" && argv.Word(drive).In("global script"):
		return variable(outermost + rest)
	case rest != "" && argv.Word(drive).In("local private using"):
		return variable(rest)
	}
	return variable(lower)
}
