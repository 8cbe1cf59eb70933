package text

import (
	"strings"
	"unicode/utf8"
)

// Screen is where people read. The zero Screen is a pipe or a file, for which text stays as it is.
type Screen struct {
	Width  int
	Home   string // shown as ~
	Colour bool
}

// Fit lays out each message as a line, which goes on two columns further in if it must be broken. It adds no last newline.
func (s Screen) Fit(messages ...Message) string {
	lines := make([]string, len(messages))
	for i, m := range messages {
		indent := len(m.Before) - len(strings.TrimLeft(m.Before, " "))
		lines[i] = s.Hang(m, indent+2)
	}
	return strings.Join(lines, "\n")
}

// Hang breaks a message at spaces, and indents the lines that this makes. Its command, which someone may
// paste, and a word that is too long stay whole. Nothing in the message can end a line or steer the terminal.
func (s Screen) Hang(m Message, indent int) string {
	if s.Width == 0 {
		return Line(m.String())
	}
	words := strings.Split(s.shorten(Line(m.Before)), " ")
	after := strings.Split(s.shorten(Line(m.After)), " ")
	commandAt := len(words) - 1
	words[commandAt] += s.shortenCommand(Line(m.Command)) + after[0]
	var b strings.Builder
	column := 0
	for i, word := range append(words, after[1:]...) {
		size := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case size > 0 && column > indent && column+1+size > s.Width:
			column = indent
			if indent+size > s.Width && m.Command != "" && i == commandAt {
				column = min(indent, 2) // it may fit nearer the edge
			}
			b.WriteString("\n" + strings.Repeat(" ", column))
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += size
	}
	return b.String()
}

// shorten writes the user's home as ~ where a path starts with it.
func (s Screen) shorten(line string) string {
	if len(s.Home) < 2 {
		return line
	}
	return strings.NewReplacer(" "+s.Home+"/", " ~/", "("+s.Home+"/", "(~/").Replace(" " + line)[1:]
}

// shortenCommand goes as far as the first quote, within which a shell takes ~ for itself. If that quotes the home, it is moved past it.
func (s Screen) shortenCommand(command string) string {
	if rest, atHome := strings.CutPrefix(command, Program(s.Home)+"/"); atHome && len(s.Home) > 1 {
		return "~/" + s.shortenCommand(rest)
	}
	quote := strings.IndexAny(command, `'"`)
	if quote < 0 {
		return s.shorten(command)
	}
	before, quoted := s.shorten(command[:quote]), command[quote:]
	mark := quoted[:1]
	rest, atHome := strings.CutPrefix(quoted, strings.TrimSuffix(Shell(s.Home+"/ "), " "+mark))
	if !atHome || len(s.Home) < 2 || before != "" && !strings.HasSuffix(before, " ") {
		return before + quoted
	}
	if path, after, _ := strings.Cut(rest, mark); Shell(path) == path && (after == "" || after[0] == ' ') {
		return before + "~/" + path + s.shortenCommand(after)
	}
	return before + "~/" + mark + rest
}
