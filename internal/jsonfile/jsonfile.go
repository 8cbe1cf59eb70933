package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"ccx/internal/disk"
)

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
		subject := mismatch.Field
		if subject == "" {
			subject = "the file"
		}
		return At(text, int(mismatch.Offset)-1,
			fmt.Sprintf("%s has a JSON %s where %s belongs", subject, mismatch.Value, kindName(mismatch.Type.Kind())))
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

func kindName(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a number"
	}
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
