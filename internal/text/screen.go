package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Screen is where people read. The zero Screen is a pipe or a file, for which text stays as it is.
type Screen struct {
	Width  int
	Home   string // shown as ~
	Colour bool
}

// Fit lays out each line of a text. One that is indented by four spaces is a command, and stays whole.
func (s Screen) Fit(lines string) string {
	all := strings.Split(lines, "\n")
	for i, line := range all {
		if indent := len(line) - len(strings.TrimLeft(line, " ")); indent == 4 {
			all[i] = s.shortenCommand(line)
		} else {
			all[i] = s.Hang(line, indent+2)
		}
	}
	return strings.Join(all, "\n")
}

// Hang breaks a line at spaces, and indents the lines that this makes. A
// command at its end, which someone may paste, and a word that is too long stay whole.
func (s Screen) Hang(line string, indent int) string {
	if s.Width == 0 {
		return line
	}
	prose, command := cutCommand(line)
	words := strings.Split(s.shorten(prose), " ")
	words[len(words)-1] += s.shortenCommand(command)
	var b strings.Builder
	column := 0
	for i, word := range words {
		size := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case size > 0 && column > indent && column+1+size > s.Width:
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += size
	}
	return b.String()
}

// cutCommand finds the command that a line ends in, if any: a program after the words
// with which ccx's advice leads up to one, or one of ccx's own after any colon or an indent.
func cutCommand(line string) (prose, command string) {
	const (
		lead    = `(?:(?:fix|hint|run|with|line|it|back|off|once): +|\b[Rr]un |\b(?:as with|or:) )`
		program = `(\$?'|(?:\S*[/\\])?ccx\S* |(?:git|go|rm|mv|chmod|unset|claude|npx|if \[|CCX_\S+) )`
		own     = `(?:^|:) +((?:\S*ccx\S*|\$?'.*'|go run \S+) (?:install|worktree) )`
	)
	at := regexp.MustCompile(lead + program + "|" + own).FindStringSubmatchIndex(line)
	if at == nil {
		return line, ""
	}
	start := max(at[2], at[4]) // the group that took no part is at -1
	return line[:start], line[start:]
}

// shorten writes the user's home as ~ where a path starts with it.
func (s Screen) shorten(line string) string {
	if len(s.Home) < 2 {
		return line
	}
	return strings.NewReplacer(" "+s.Home+"/", " ~/", "("+s.Home+"/", "(~/").Replace(" " + line)[1:]
}

// shortenCommand stops at a quote, within which a shell takes ~ for itself.
func (s Screen) shortenCommand(command string) string {
	if quote := strings.IndexAny(command, `'"`); quote >= 0 {
		return s.shorten(command[:quote]) + command[quote:]
	}
	return s.shorten(command)
}

// Table puts rows in columns, with a dash for an empty cell. A last cell that does
// not fit is broken within its column or, if that is narrow, goes on the next line.
func (s Screen) Table(rows [][]string) string {
	const gap, narrow = 2, 30
	last := len(rows[0]) - 1
	starts := make([]int, last+1)
	cell := func(row []string, i int) string {
		if row[i] == "" {
			return "-"
		}
		return s.shorten(Line(row[i]))
	}
	for i := range last {
		for _, row := range rows {
			starts[i+1] = max(starts[i+1], starts[i]+utf8.RuneCountInString(cell(row, i))+gap)
		}
	}
	var b strings.Builder
	for _, row := range rows {
		var padded strings.Builder
		for i := range last {
			fmt.Fprintf(&padded, "%-*s", starts[i+1]-starts[i], cell(row, i))
		}
		line := padded.String()
		end, room := cell(row, last), s.Width-starts[last]
		if s.Width > 0 && room < narrow && utf8.RuneCountInString(end) > room {
			b.WriteString(strings.TrimRight(line, " ") + "\n" + s.Hang("  "+end, gap) + "\n")
		} else {
			inColumn := s.Hang(strings.Repeat(" ", starts[last])+end, starts[last])
			b.WriteString(line + strings.TrimLeft(inColumn, " ") + "\n")
		}
	}
	return b.String()
}
