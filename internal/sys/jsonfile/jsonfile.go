// Package jsonfile reads JSON as people save it (with a byte order mark, or
// as UTF-16LE) and says on which line a file goes wrong.
package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"golang.org/x/text/encoding/unicode"

	"ccx/internal/sys/disk"
)

var utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)

// Encoding is how a file's text is stored. Its value is the byte order mark.
type Encoding string

const (
	plain   Encoding = ""
	utf8BOM Encoding = "\xef\xbb\xbf"
	utf16LE Encoding = "\xff\xfe"
)

// Decode returns data as UTF-8. Encode gives back the same bytes.
func Decode(data []byte) ([]byte, Encoding, error) {
	if rest, ok := bytes.CutPrefix(data, []byte(utf8BOM)); ok {
		return rest, utf8BOM, nil
	}
	if rest, ok := bytes.CutPrefix(data, []byte(utf16LE)); ok {
		text, err := utf16.NewDecoder().Bytes(rest)
		if err != nil || !bytes.Equal(utf16LE.Encode(text), data) { // the decoder replaces what it cannot read
			return nil, plain, &Fault{Line: 1, cause: "its UTF-16 is damaged; save it as UTF-8"}
		}
		return text, utf16LE, nil
	}
	if start := data[:min(len(data), 2)]; bytes.Contains(start, []byte{0}) || string(start) == "\xfe\xff" {
		return nil, plain, &Fault{Line: 1, cause: "it is UTF-16BE, or UTF-16 without a byte order mark; save it as UTF-8"}
	}
	return data, plain, nil
}

// Encode stores UTF-8 text in this encoding.
func (e Encoding) Encode(text []byte) []byte {
	if e == utf16LE {
		text, _ = utf16.NewEncoder().Bytes(text) // it cannot fail: UTF-16 has every character
	}
	return append([]byte(e), text...)
}

// Fault is an error in a file's text.
type Fault struct {
	Line  int
	cause string
}

func (e *Fault) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.cause) }

// At is a Fault at a byte offset of text.
func At(text []byte, offset int, cause string) *Fault {
	offset = max(0, min(offset, len(text)))
	return &Fault{Line: 1 + bytes.Count(text[:offset], []byte("\n")), cause: cause}
}

// Read decodes the JSON file at path.
func Read[T any](path string) (T, error) {
	var value T
	text, err := ReadText(path)
	if err != nil {
		return value, err
	}
	if fault := Unmarshal(text, &value); fault != nil {
		return value, fmt.Errorf("%s, %w", path, fault)
	}
	return value, nil
}

// ReadText returns the file at path as UTF-8.
func ReadText(path string) ([]byte, error) {
	data, err := disk.Read(path, disk.MaxText)
	if err != nil {
		return nil, err
	}
	text, _, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return text, nil
}

// Unmarshal is json.Unmarshal with faults in the words of the file, not of Go.
func Unmarshal[T any](text []byte, value *T) *Fault {
	err := json.Unmarshal(text, value)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset := int(syntax.Offset) - 1
		return At(text, offset, syntaxCause(text, offset, syntax))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		subject, wanted := cmp.Or(mismatch.Field, "the file"), cmp.Or(kindNames[mismatch.Type.Kind()], "a number")
		return At(text, int(mismatch.Offset)-1, fmt.Sprintf("%s has a JSON %s where %s belongs", subject, mismatch.Value, wanted))
	}
	return &Fault{Line: 1, cause: err.Error()}
}

func syntaxCause(text []byte, offset int, err *json.SyntaxError) string {
	if offset >= 0 && offset < len(text) {
		rest, before := text[offset:], bytes.TrimSpace(text[:offset])
		switch {
		case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
			return "JSON allows no comments"
		case (rest[0] == '}' || rest[0] == ']') && bytes.HasSuffix(before, []byte(",")):
			return "JSON allows no trailing comma"
		}
	}
	return "not valid JSON: " + err.Error()
}

// kindNames is what JSON calls the kinds of Go values, apart from the many kinds of number.
var kindNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list",
	reflect.Map: "an object", reflect.Struct: "an object",
}

// Marshal writes a value as JSON that ends in a newline; on one line when
// indent is "". It is for types of plain data, which always encode.
func Marshal[T any](value T, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// OrEmpty makes a list that has nothing in it come out as [] in JSON, not as null.
func OrEmpty[T any](list []T) []T { return append([]T{}, list...) }
