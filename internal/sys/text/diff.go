package text

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is a unified diff that cannot steer a terminal.
func Diff(oldLabel, newLabel, before, after string) string {
	return Lines(udiff.Unified(oldLabel, newLabel, before, after))
}

// Lines is Line for each line of a text. It keeps tabs.
func Lines(s string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, column := range columns {
			columns[i] = Line(column)
		}
		b.WriteString(strings.Join(columns, "\t") + "\n")
	}
	return b.String()
}
