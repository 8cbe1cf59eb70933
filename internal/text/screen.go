package text

import (
	"regexp"
	"strings"
	"sync"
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
			if indent+size > s.Width && command != "" && i == len(words)-1 {
				indent = min(indent, 2) // it may fit nearer the edge
			}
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

// commandStart matches ccx after any colon or an indent, or another program after the words with which advice leads up to one.
var commandStart = sync.OnceValue(func() *regexp.Regexp {
	const (
		ccx   = `(?:(?:\S*[/\\])?ccx[\w-]*(?:\.exe)?|\$?'\S*[/\\].*'|go run \S+)`
		verb  = `(?:install|uninstall|verify|doctor|worktree|claim|status|rules)\b`
		own   = `(?:^ +|: +|\b[Rr]un )(` + ccx + ` ` + verb + `)`
		lead  = `(?:(?:fix|hint|run|with|line|it|back|off|once|or): +|\b[Rr]un |\bas with )`
		other = `((?:git|rm|mv|chmod|unset|claude|npx|if \[|CCX_\S+) )`
	)
	return regexp.MustCompile(lead + other + "|" + own)
})

// cutCommand finds the command that a line ends in, if any.
func cutCommand(line string) (prose, command string) {
	at := commandStart().FindStringSubmatchIndex(line)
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

// shortenCommand goes as far as the first quote, within which a shell takes ~ for itself. If that quotes the home, it is moved past it.
func (s Screen) shortenCommand(command string) string {
	quote := strings.IndexAny(command, `'"`)
	if quote < 0 {
		return s.shorten(command)
	}
	before, quoted := s.shorten(command[:quote]), command[quote:]
	rest, atHome := strings.CutPrefix(quoted, strings.TrimSuffix(POSIX(s.Home+"/"), "'"))
	if !atHome || len(s.Home) < 2 || before != "" && !strings.HasSuffix(before, " ") {
		return before + quoted
	}
	if path, after, _ := strings.Cut(rest, "'"); Shell(path) == path && (after == "" || after[0] == ' ') {
		return before + "~/" + path + s.shortenCommand(after)
	}
	return before + "~/'" + rest
}
