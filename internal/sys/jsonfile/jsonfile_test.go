package jsonfile

import (
	"strings"
	"testing"
)

func TestTextIsWrittenBackInItsOwnEncoding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, text string }{
		"empty":                   {"", ""},
		"UTF-8":                   {"{\"é\": 1}\r\n", "{\"é\": 1}\r\n"},
		"UTF-8 with a mark":       {"\xef\xbb\xbf{}", "{}"},
		"a byte that is no UTF-8": {"\xef\xbb\xbf\"\xe9\"", "\"\xe9\""},
		"UTF-16":                  {"\xff\xfe\"\x00\xe9\x00\x3d\xd8\x00\xde\"\x00", `"é😀"`},
		"UTF-16 with no text":     {"\xff\xfe", ""},
		"UTF-16 with two marks":   {"\xff\xfe\xff\xfe1\x00", "\uFEFF1"},
	} {
		text, encoding, err := Decode([]byte(c.file))
		if err != nil || string(text) != c.text || string(encoding.Encode(text)) != c.file {
			t.Errorf("%s: decoded as %q (%v), encoded as %q", name, text, err, encoding.Encode(text))
		}
	}
}

func TestTextThatCouldNotBeWrittenBackIsAnError(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"half a character":      "\xff\xfe{\x00}",
		"half a surrogate pair": "\xff\xfe\x3d\xd8}\x00",
		"big-endian":            "\xfe\xff\x00{\x00}",
		"UTF-16 with no mark":   "{\x00}\x00",
	} {
		if _, _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFaultNamesItsLineAndCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\n// why\n}":         "line 2: JSON allows no comments",
		"{\"names\": [],\n}":   "line 2: JSON allows no trailing comma",
		"{\n\n\"names\": 1\n}": "line 3: names has a JSON number where a list belongs",
		"[]":                   "line 1: the file has a JSON array where an object belongs",
		"":                     "line 1: not valid JSON: unexpected end of JSON input",
	} {
		var value struct {
			Names []string `json:"names"`
		}
		if fault := Unmarshal([]byte(text), &value); fault == nil || fault.Error() != want {
			t.Errorf("%q: got %v, want %s", text, fault, want)
		}
	}
}

func TestMarshalLeavesTextReadable(t *testing.T) {
	t.Parallel()
	if got := string(Marshal(map[string][]string{"a && b": OrEmpty[string](nil)}, "")); got != "{\"a && b\":[]}\n" {
		t.Errorf("got %q", got)
	}
}
