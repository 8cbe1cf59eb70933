package text

import (
	"fmt"
	"strings"
)

// Command is a program and its arguments.
type Command []string

// Dialect is the language that a command is written for.
type Dialect int

// The dialects.
const (
	Sh Dialect = iota
	PowerShell
)

// String writes the command on one line for a reader whose shell is not known, with each word staying one word.
func (c Command) String() string {
	words := []string{Program(c[0])}
	for _, word := range c[1:] {
		words = append(words, Shell(word))
	}
	return strings.Join(words, " ")
}

// In is String for a reader whose shell is known, which is right for any word.
func (c Command) In(dialect Dialect) string {
	if dialect == Sh {
		return c.String()
	}
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = powerShell(word)
	}
	if words[0] != c[0] { // a quoted name alone is just a string
		return "& " + strings.Join(words, " ")
	}
	return strings.Join(words, " ")
}

func powerShell(s string) string {
	if ShWord(s) == s && !strings.ContainsAny(s, ",@") {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case unruly(r):
			fmt.Fprintf(&b, "$([char]%d)", r)
		case strings.ContainsRune("`$\"“”„", r):
			b.WriteString("`" + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
