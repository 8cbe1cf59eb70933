// Package jsonfile reads JSON as people save it (with a byte order mark, or
// as UTF-16LE) and says on which line a file goes wrong.
package jsonfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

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
		units := make([]uint16, len(rest)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(rest[2*i:])
		}
		text := []byte(string(utf16.Decode(units)))
		if !bytes.Equal(utf16LE.Encode(text), data) {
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
	data := []byte(e)
	if e != utf16LE {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode([]rune(string(text))) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return data
}
