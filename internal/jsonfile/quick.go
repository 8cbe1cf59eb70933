package jsonfile

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Value is a part of the text that Quick reads.
type Value struct {
	result    gjson.Result
	surprised *bool
}

// Quick reads JSON that every hook must read, without the reflection that makes encoding/json slow in a fresh process.
// It is only a short cut: if anything is not as read expects, ok is false, and that package must decide what the text means.
func Quick[T any](text []byte, read func(Value) T) (value T, ok bool) {
	// gjson recurses without limit, and a stack overflow exits 2, at which the client would block every call.
	const deepest = 10_000
	mayNest := bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
	if mayNest > deepest || !utf8.Valid(text) || !gjson.ValidBytes(text) {
		return value, false
	}
	surprised := false
	value = read(Value{gjson.ParseBytes(text), &surprised})
	return value, !surprised
}

// Unexpected gives up the short cut.
func (v Value) Unexpected() { *v.surprised = true }

// expect makes up for gjson, which turns a value of any type into one of any other without a word.
func (v Value) expect(holds bool) {
	if !holds {
		v.Unexpected()
	}
}

// Members ranges over an object.
func (v Value) Members(yield func(key string, member Value) bool) {
	v.expect(v.result.IsObject())
	v.result.ForEach(func(key, member gjson.Result) bool { return yield(key.Str, Value{member, v.surprised}) })
}

// Text is a string.
func (v Value) Text() string {
	// gjson reads half a surrogate pair in its own way.
	v.expect(v.result.Type == gjson.String && !strings.ContainsRune(v.result.Str, utf8.RuneError))
	return v.result.Str
}

// Int is a whole number.
func (v Value) Int() int {
	n, err := strconv.Atoi(v.result.Raw)
	v.expect(err == nil)
	return n
}

// Bool is true or false.
func (v Value) Bool() bool {
	v.expect(v.result.IsBool())
	return v.result.Bool()
}

// Items reads an array.
func Items[T any](v Value, read func(Value) T) (items []T) {
	v.expect(v.result.IsArray())
	for _, item := range v.result.ForEach {
		items = append(items, read(Value{item, v.surprised}))
	}
	return items
}
