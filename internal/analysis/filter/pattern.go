package filter

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/pattern"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// Dialect says how to read a regular expression.
type Dialect struct {
	Extended, IgnoreCase bool
	wholeWords           bool
}

// Pattern is a POSIX regular expression. The zero value is one that is not understood, and decides nothing.
type Pattern struct {
	compiled *regexp.Regexp
	// asciiOnly says that what it matches in any other text depends on the locale.
	asciiOnly bool
	// ambiguous says that programs may differ on what its groups capture.
	ambiguous bool
}

// portable matches the extended expressions that mean the same to Go as to grep, sed and awk. They are made of
// characters, escaped punctuation, bracket expressions, anchors, groups, alternatives, and the repeats * + and ?.
var portable = sync.OnceValue(func() *regexp.Regexp {
	const (
		member      = `(?:[^\[\]\\^:]|\[:[a-z]+:\])`
		members     = `(?:` + member + `|:)*`
		bracket     = `\[\^?(?:` + member + members + `|:(?:` + members + member + `)?)\]` // [:a:] is an error
		repeat      = `[*+?]?`
		ascii       = `(?:[^\\\[(){}|*+?^$\n[:^ascii:]]|\\[\\\[\](){}|*+?^$./]|` + bracket + `)`
		atom        = `(?:` + ascii + repeat + `|[[:^ascii:]])` // a locale decides whether é* repeats a character or a byte
		alternative = `\^?(?:\(\^?)*` + atom + `(?:\(*` + atom + `|\$?\)` + repeat + `)*\$?`
	)
	return regexp.MustCompile(`^(?:\^?\$?|` + alternative + `(?:\|` + alternative + `)*)$`)
})

// Compile reads an expression. If it is not portable, the Pattern decides nothing.
func Compile(expression string, dialect Dialect) Pattern {
	const longest = 256
	if regexp.MustCompile(`\[[^\]]*\\`).MatchString(strings.ReplaceAll(expression, `\[`, "")) { // in brackets, a backslash is itself
		return Pattern{}
	}
	if !dialect.Extended { // in a basic expression, a backslash turns these on, not off
		pairs := []string{`\\`, `\\`}
		for special := range strings.SplitSeq("(){}|+?", "") {
			pairs = append(pairs, `\`+special, special, special, `\`+special)
		}
		expression = strings.NewReplacer(pairs...).Replace(expression)
	}
	if len(expression) > longest || !argv.Word(expression).Exact() || !portable().MatchString(expression) {
		return Pattern{}
	}
	operators := strings.NewReplacer(`\\`, "", `\.`, "", `\[`, "", ".*", "").Replace(expression)
	p := Pattern{
		asciiOnly: dialect.IgnoreCase || dialect.wholeWords || strings.ContainsAny(operators, ".["),
		ambiguous: regexp.MustCompile(`\||\)[*+?]`).MatchString(expression),
	}
	if dialect.wholeWords {
		expression = `(?:^|\W)(?:` + expression + `)(?:\W|$)`
	}
	if dialect.IgnoreCase {
		expression = "(?i)" + expression
	}
	if p.compiled, _ = regexp.Compile("(?s)" + expression); p.compiled != nil {
		p.compiled.Longest()
	}
	return p
}

// Matches reports whether the pattern matches some part of a line.
func (p Pattern) Matches(line argv.Word) flow.Truth {
	if !p.decides(line) {
		return flow.Maybe
	}
	return flow.Is(p.compiled.MatchString(string(line)))
}

// MatchesAll reports whether the pattern matches the whole of a line.
func (p Pattern) MatchesAll(line argv.Word) flow.Truth {
	if p.Matches(line) != flow.True {
		return p.Matches(line)
	}
	return flow.Is(p.compiled.FindString(string(line)) == string(line))
}

func (p Pattern) decides(line argv.Word) bool {
	return p.compiled != nil && line.Exact() && !isBinary(line) && (!p.asciiOnly || isASCII(string(line)))
}

// Glob returns the test for a shell pattern in which * matches slashes too.
func Glob(glob argv.Word, ignoreCase bool) func(argv.Word) flow.Truth {
	const longest = 4 << 10
	mode := pattern.EntireString
	if ignoreCase {
		mode |= pattern.NoGlobCase
	}
	var compiled *regexp.Regexp
	if glob.Exact() && len(glob) <= longest {
		if expression, err := pattern.Regexp(string(glob), mode); err == nil {
			compiled, _ = regexp.Compile(expression)
		}
	}
	return func(word argv.Word) flow.Truth {
		if compiled == nil || !word.Exact() || len(word) > longest {
			return flow.Maybe
		}
		return flow.Is(compiled.MatchString(string(word)))
	}
}
