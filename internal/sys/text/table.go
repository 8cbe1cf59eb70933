package text

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Table puts rows in columns, with a dash for an empty cell. A last cell that does not fit is broken within its column.
// If that is narrow, each row has it on a line of its own; and if the other columns do not fit either, each row is a record.
func (s Screen) Table(rows [][]string) string {
	const gap, narrow = 2, 30
	last := len(rows[0]) - 1
	cells, widths := make([][]string, len(rows)), make([]int, last+1)
	for i, row := range rows {
		for column, cell := range row {
			cells[i] = append(cells[i], cmp.Or(s.shorten(Line(cell)), "-"))
			widths[column] = max(widths[column], utf8.RuneCountInString(cells[i][column]))
		}
	}
	start := 0 // of the last column
	for _, width := range widths[:last] {
		start += width + gap
	}
	if s.Width > 0 && start-gap > s.Width {
		return s.records(cells[0], cells[1:])
	}
	var b strings.Builder
	for _, row := range cells {
		var lead strings.Builder
		for column, cell := range row[:last] {
			fmt.Fprintf(&lead, "%-*s", widths[column]+gap, cell)
		}
		if s.Width == 0 || s.Width-start >= min(narrow, widths[last]) {
			inColumn := s.Hang(Prose(strings.Repeat(" ", start)+row[last]), start)
			b.WriteString(lead.String() + strings.TrimLeft(inColumn, " "))
		} else {
			b.WriteString(strings.TrimRight(lead.String(), " ") + "\n" + s.Hang(Prose("  "+row[last]), gap))
		}
		b.WriteString("\n")
	}
	return b.String()
}

// records gives each row's first cell a line, and below it names the others that are not empty.
func (s Screen) records(header []string, rows [][]string) string {
	var b strings.Builder
	for _, row := range rows {
		var fields []string
		for column, cell := range row {
			if column > 0 && cell != "-" {
				fields = append(fields, strings.ToLower(header[column])+" "+cell)
			}
		}
		b.WriteString(row[0] + "\n" + s.Hang(Prose("  "+List(fields)), 2) + "\n")
	}
	return b.String()
}
