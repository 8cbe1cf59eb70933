package text

import (
	"strings"
	"unicode/utf8"
)

// Wrap breaks one line at spaces so that it fits a width, and indents the lines that this makes.
// A word that is too long stays whole. With a width of 0, nothing is broken.
func Wrap(line string, width int, indent string) string {
	var b strings.Builder
	column := 0
	for i, word := range strings.Split(line, " ") {
		size := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case width > 0 && size > 0 && column > len(indent) && column+1+size > width:
			b.WriteString("\n" + indent)
			column = len(indent)
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += size
	}
	return b.String()
}
