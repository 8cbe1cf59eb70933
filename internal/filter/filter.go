// Package filter works out what the simple forms of grep, sed, awk, jq and their
// kin would print. Scripts use them to find their places, and to edit settings.
package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// The options that take a value or that matter.
const (
	GrepOptions argv.Spec = "regexp|e= file|f= max-count|m= A= B= C= include= exclude= exclude-dir= color? " +
		"files-with-matches|l files-without-match|L invert-match|v ignore-case|i word-regexp|w fixed-strings|F extended-regexp|E recursive|r|R"
	SedOptions argv.Spec = "in-place|i|I? expression|e= file|f= line-length|l= follow-symlinks quiet|silent|n regexp-extended|E|r"
	AwkOptions argv.Spec = "include|i= file|source|f|e= assign|v= field-separator|F="

	lineOptions argv.Spec = "lines|n= delimiter|d= fields|f="
)

// Files lists the files that a filter reads. With none, it reads its input.
func Files(name argv.Word, words []argv.Word) []argv.Word {
	switch name {
	case "sed":
		return NewSed(SedOptions.Parse(words)).Files
	case "awk":
		return AwkOptions.Parse(words).After(1)
	case "jq":
		args, _ := jqArgs(words)
		return args.After(1)
	case "head", "tail", "sort", "uniq", "cut":
		return lineOptions.Parse(words).Operands
	}
	return nil
}

// Print is what a filter would print.
func Print(budget *flow.Budget, name argv.Word, words []argv.Word, input argv.Text) argv.Word {
	if name == "wc" && len(words) == 1 {
		return argv.Some + "\n"
	}
	text := input.Read()
	if !budget.Spend(len(text) / 16) {
		return argv.Unknown
	}
	switch args, lines := lineOptions.Parse(words), text.Lines(); {
	case name == "grep":
		return grep(GrepOptions.Parse(words), lines)
	case name == "egrep":
		return grep(GrepOptions.Parse(append([]argv.Word{"-E"}, words...)), lines)
	case name == "sed":
		return NewSed(SedOptions.Parse(words)).Apply(budget, text)
	case name == "awk" && text.Known():
		return awk(AwkOptions.Parse(words), lines)
	case name == "jq":
		return jq(budget, words, text)
	case name == "tr" && slices.Equal(words, []argv.Word{`\n`, `\0`}):
		return text
	case name == "tr" && len(words) == 2 && len(words[0]) == 1 && len(words[1]) == 1:
		return text.Replace(words[0], words[1])
	case name.In("sort uniq") && len(args.Given()) == 0, name == "sort" && words[0] == "-u":
		return argv.Print(slices.Compact(slices.Sorted(slices.Values(lines)))...)
	case name.In("head tail") && !args.Has("c"):
		return ends(name, string(cmp.Or(args.Value("lines"), argv.Join(words[:len(words)-len(args.Operands)], ""), "10")), lines)
	case name == "cut" && text.Known() && args.Has("fields"):
		return cut(string(cmp.Or(args.Value("delimiter"), "\t")), string(args.Value("fields")), lines)
	}
	return argv.Unknown
}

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
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil
	}
	pattern.Longest()
	return pattern
}

func grep(args argv.Args, lines []argv.Word) argv.Word {
	expression, extended := string(args.Operand(0)), args.Has("extended-regexp", "fixed-strings")
	if args.Has("fixed-strings") {
		expression = regexp.QuoteMeta(expression)
	}
	if args.Has("word-regexp") {
		expression = `\b` + expression + `\b`
	}
	pattern := Compile(expression, extended, args.Has("ignore-case"))
	unplayed := func(option string) bool {
		return !argv.Word(option).In("--invert-match --ignore-case --fixed-strings --extended-regexp --word-regexp --max-count")
	}
	if pattern == nil || slices.ContainsFunc(args.Given(), unplayed) {
		return argv.Unknown
	}
	lines = slices.DeleteFunc(lines, func(line argv.Word) bool {
		return line.Exact() && pattern.MatchString(string(line)) == args.Has("invert-match")
	})
	if args.Has("max-count") {
		return ends("head", string(args.Value("max-count")), lines)
	}
	return argv.Print(lines...)
}

// ends plays head and tail.
func ends(name argv.Word, count string, lines []argv.Word) argv.Word {
	n, err := strconv.ParseUint(strings.TrimLeft(count, "+-"), 10, 31)
	kept := min(int(n), len(lines))
	switch {
	case err != nil:
		return argv.Unknown
	case !argv.Join(lines, "").Known(): // a line may stand for any number
		return argv.Print(lines...)
	case name == "head":
		return argv.Print(lines[:kept]...)
	case count[0] == '+':
		return argv.Print(lines[min(max(int(n), 1)-1, len(lines)):]...)
	}
	return argv.Print(lines[len(lines)-kept:]...)
}

// cut plays cut -f N and cut -f N-.
func cut(delimiter, field string, lines []argv.Word) argv.Word {
	first, toEnd := strings.CutSuffix(field, "-")
	n, err := strconv.Atoi(first)
	if err != nil || n < 1 {
		return argv.Unknown
	}
	for i, line := range lines {
		fields := strings.SplitN(string(line), delimiter, n)
		if lines[i] = argv.Word(fields[len(fields)-1]); len(fields) < n && len(fields) > 1 {
			lines[i] = ""
		} else if !toEnd {
			lines[i], _, _ = lines[i].Cut(delimiter)
		}
	}
	return argv.Print(lines...)
}
