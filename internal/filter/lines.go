package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/argv"
)

func grep(args argv.Args, lines []argv.Word) argv.Word {
	expression, extended := string(args.Operand(0)), args.Has("extended-regexp", "fixed-strings")
	if args.Has("fixed-strings") {
		expression = regexp.QuoteMeta(expression)
	}
	if args.Has("word-regexp") {
		expression = `\b` + expression + `\b`
	}
	pattern := Compile(expression, extended, args.Has("ignore-case"))
	if pattern == nil || !args.HasOnly("invert-match", "ignore-case", "fixed-strings", "extended-regexp", "word-regexp", "max-count") {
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

func headOrTail(name argv.Word, words, lines []argv.Word) argv.Word {
	args := lineOptions.Parse(words)
	if args.Has("c") {
		return argv.Unknown
	}
	oldStyle := argv.Join(words[:len(words)-len(args.Operands)], "").TrimPrefix("-") // as in head -3
	return ends(name, string(cmp.Or(args.Value("lines"), oldStyle, "10")), lines)
}

// ends keeps some lines at the head or the tail.
func ends(name argv.Word, count string, lines []argv.Word) argv.Word {
	n, err := strconv.ParseUint(strings.TrimLeft(count, "+-"), 10, 31)
	kept := min(int(n), len(lines))
	switch {
	case err != nil:
		return argv.Unknown
	case !argv.Join(lines, "").Known(): // a line may stand for any number
		return argv.Print(lines...)
	case name == "head" && count[0] == '-':
		return argv.Print(lines[:len(lines)-kept]...)
	case name == "head":
		return argv.Print(lines[:kept]...)
	case count[0] == '+':
		return argv.Print(lines[min(max(int(n), 1)-1, len(lines)):]...)
	}
	return argv.Print(lines[len(lines)-kept:]...)
}

// cut plays cut -f N and cut -f N-.
func cut(args argv.Args, text argv.Word) argv.Word {
	delimiter := string(cmp.Or(args.Value("delimiter"), "\t"))
	first, toEnd := strings.CutSuffix(string(args.Value("fields")), "-")
	n, err := strconv.Atoi(first)
	if err != nil || n < 1 || !text.Known() {
		return argv.Unknown
	}
	lines := text.Lines()
	for i, line := range lines {
		fields := strings.SplitN(string(line), delimiter, n)
		rest := argv.Word(fields[len(fields)-1])
		switch {
		case len(fields) < n && len(fields) > 1: // only a line with no delimiter at all is printed whole
			lines[i] = ""
		case toEnd:
			lines[i] = rest
		default:
			lines[i], _, _ = rest.Cut(delimiter)
		}
	}
	return argv.Print(lines...)
}

func tr(words []argv.Word, text argv.Word) argv.Word {
	switch {
	case slices.Equal(words, []argv.Word{`\n`, `\0`}): // what reads such a list takes either end
		return text
	case len(words) == 2 && len(words[0]) == 1 && len(words[1]) == 1:
		return text.Replace(words[0], words[1])
	}
	return argv.Unknown
}

// distinct plays sort and uniq alike, which is near enough for a list of places.
func distinct(name argv.Word, words, lines []argv.Word) argv.Word {
	if lineOptions.Parse(words).HasOnly() || name == "sort" && words[0] == "-u" {
		return argv.Print(slices.Compact(slices.Sorted(slices.Values(lines)))...)
	}
	return argv.Unknown
}
