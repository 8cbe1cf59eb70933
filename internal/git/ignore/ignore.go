// Package ignore matches paths against patterns as git does for .gitignore. go-git's matcher reads [!x] the wrong way round,
// and does not try every way to match **.
package ignore

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/pattern"
)

// Patterns is a list in which a later pattern overrides an earlier one.
type Patterns []line

type line struct {
	base        []string // the folder of the file that has the line
	parts       []part
	negated     bool
	foldersOnly bool
}

// part is what a pattern has between two slashes.
type part struct {
	anyDepth bool
	matches  func(name string) bool
}

// Parse reads the lines of a file in a folder, which is given relative to the checkout with slashes, or as "".
func Parse(folder string, lines []string) (patterns Patterns) {
	for _, text := range lines {
		if text = trimEnd(text); text == "" || text[0] == '#' {
			continue
		}
		l := line{base: strings.FieldsFunc(folder, func(r rune) bool { return r == '/' })}
		text, l.negated = strings.CutPrefix(text, "!")
		text, l.foldersOnly = strings.CutSuffix(text, "/")
		if !strings.Contains(text, "/") { // a name alone matches at any depth
			text = "**/" + text
		}
		for glob := range strings.SplitSeq(strings.TrimPrefix(text, "/"), "/") {
			l.parts = append(l.parts, part{anyDepth: len(glob) > 1 && strings.Trim(glob, "*") == "", matches: matcher(glob)})
		}
		patterns = append(patterns, l)
	}
	return patterns
}

// trimEnd drops the spaces at the end of a line, except one that a backslash protects.
func trimEnd(text string) string {
	text = strings.TrimSuffix(text, "\r")
	trimmed := strings.TrimRight(text, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != text {
		return trimmed + " "
	}
	return trimmed
}

// Match reports whether the patterns cover a file, given relative to the checkout with slashes.
// As in git, no pattern takes a file out again once a folder above it is covered.
func (p Patterns) Match(file string) bool {
	names := strings.Split(file, "/")
	for depth := 1; depth <= len(names); depth++ {
		if p.cover(names[:depth], depth < len(names)) {
			return true
		}
	}
	return false
}

// MatchLast is Match in which the last pattern that matches the file, or a folder above it, always decides.
func (p Patterns) MatchLast(file string) bool {
	names := strings.Split(file, "/")
	for _, l := range slices.Backward(p) {
		for depth := 1; depth <= len(names); depth++ {
			if l.matches(names[:depth], depth < len(names)) {
				return !l.negated
			}
		}
	}
	return false
}

func (p Patterns) cover(names []string, isFolder bool) bool {
	for _, l := range slices.Backward(p) {
		if l.matches(names, isFolder) {
			return !l.negated
		}
	}
	return false
}

func (l line) matches(names []string, isFolder bool) bool {
	below := len(names) > len(l.base) && slices.Equal(names[:len(l.base)], l.base)
	return below && (isFolder || !l.foldersOnly) && matches(l.parts, names[len(l.base):])
}

// matches follows all the ways at once, so that many ** take no longer than one.
func matches(parts []part, names []string) bool {
	reached := make([]bool, len(names)+1) // by the number of names that the parts so far can stand for
	reached[0] = true
	for i, part := range parts {
		if !part.anyDepth || i == len(parts)-1 { // at the end, ** needs at least one name
			for n := len(names); n > 0; n-- {
				reached[n] = reached[n-1] && part.matches(names[n-1])
			}
			reached[0] = false
		}
		for n := 1; part.anyDepth && n <= len(names); n++ {
			reached[n] = reached[n] || reached[n-1]
		}
	}
	return reached[len(names)]
}

func matcher(glob string) func(name string) bool {
	if strings.Trim(glob, "*") == "" && glob != "" {
		glob = "*"
	}
	if !strings.ContainsAny(glob, `?[\`) && strings.Count(glob, "*") < 2 { // most patterns, which need no regular expression
		before, after, hasStar := strings.Cut(glob, "*")
		return func(name string) bool {
			rest, starts := strings.CutPrefix(name, before)
			return starts && strings.HasSuffix(rest, after) && (hasStar || rest == "")
		}
	}
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) {
		expression, err := pattern.Regexp(glob, pattern.EntireString)
		if err != nil {
			return nil, err
		}
		return regexp.Compile(expression)
	})
	return func(name string) bool {
		expression, err := compiled()
		return err == nil && expression.MatchString(name) // git never matches a malformed pattern either
	}
}
