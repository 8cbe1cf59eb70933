package filter

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// Compile reads a POSIX regular expression. It returns nil for one that Go has no match for.
func Compile(expression string, extended, ignoreCase bool) *regexp.Regexp {
	if len(expression) > 256 || !argv.Word(expression).Exact() || strings.Contains(expression, `\<`) || strings.Contains(expression, `\>`) {
		return nil
	}
	if !extended { // a backslash turns these on, not off
		pairs := []string{`\\`, `\\`}
		for special := range strings.SplitSeq("(){}|+?", "") {
			pairs = append(pairs, `\`+special, special, special, `\`+special)
		}
		expression = strings.NewReplacer(pairs...).Replace(expression)
	}
	if ignoreCase {
		expression = "(?i)" + expression
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil
	}
	compiled.Longest()
	return compiled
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
