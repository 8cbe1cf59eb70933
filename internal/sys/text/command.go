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

// In writes the command on one line, with each word staying one word.
func (c Command) In(dialect Dialect) string {
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = Shell(word)
		if dialect == PowerShell {
			words[i] = powerShell(word)
		}
	}
	if dialect == PowerShell && words[0] != c[0] { // a quoted name alone is just a string
		return "& " + strings.Join(words, " ")
	}
	return strings.Join(words, " ")
}

func powerShell(s string) string {
	if Shell(s) == s && !strings.ContainsAny(s, ",@") {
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
