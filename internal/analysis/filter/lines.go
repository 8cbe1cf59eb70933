package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// grep keeps a line that is only partly known, since it may match.
func grep(args argv.Args, text argv.Word) argv.Word {
	if !args.HasOnly("invert-match", "ignore-case", "fixed-strings", "extended-regexp", "word-regexp", "max-count") || isBinary(text) {
		return argv.Unknown
	}
	expression := string(args.Operand(0))
	if args.Has("fixed-strings") {
		if args.Has("extended-regexp") {
			return argv.Unknown
		}
		expression = regexp.QuoteMeta(expression)
	}
	pattern := Compile(expression, Dialect{
		Extended: args.Has("extended-regexp", "fixed-strings"), IgnoreCase: args.Has("ignore-case"), wholeWords: args.Has("word-regexp"),
	})
	var kept []argv.Word
	for _, line := range text.Lines() {
		matches := pattern.Matches(line)
		if matches == flow.Maybe && line.Exact() {
			return argv.Unknown
		}
		if matches != flow.Is(args.Has("invert-match")) {
			kept = append(kept, line)
		}
	}
	if args.Has("max-count") {
		return selectLines(argv.Print(kept...), string(args.Value("max-count")), first)
	}
	return argv.Print(kept...)
}

func headOrTail(name argv.Word, words []argv.Word, text argv.Word) argv.Word {
	options := argv.Join(words[:len(words)-len(headOptions.Parse(words).Operands)], " ")
	match := regexp.MustCompile(`^(?:(?:-n ?|--lines[= ])([+-]?)|-)(\d+)$`).FindStringSubmatch(string(cmp.Or(options, "-10")))
	if match == nil {
		return argv.Unknown
	}
	sign, count := match[1], match[2]
	switch {
	case name == "head" && sign == "-":
		return selectLines(text, count, func(n, total int) (int, int) { return 0, total - n })
	case name == "head":
		return selectLines(text, count, first)
	case sign == "+":
		return selectLines(text, count, func(n, total int) (int, int) { return n - 1, total })
	}
	return selectLines(text, count, func(n, total int) (int, int) { return total - n, total })
}

func first(n, _ int) (from, to int) { return 0, n }

// selectLines keeps a range of lines, with their line ends as they are.
func selectLines(text argv.Word, count string, span func(n, total int) (from, to int)) argv.Word {
	n, err := strconv.ParseUint(count, 10, 31)
	if err != nil {
		return argv.Unknown
	}
	if !text.Exact() {
		// Such lines cannot be counted. But a line such as src/* stands for any number of names, and so for fewer of them too.
		if lines := text.Lines(); len(lines) == 1 || !slices.ContainsFunc(lines, argv.Word.Known) {
			return text
		}
		return argv.Unknown
	}
	lines := slices.Collect(strings.Lines(string(text)))
	from, to := span(int(n), len(lines))
	within := func(i int) int { return min(max(i, 0), len(lines)) }
	return argv.Word(strings.Join(lines[within(from):within(to)], ""))
}

// cut simulates cut -f N and cut -f N-.
func cut(args argv.Args, text argv.Word) argv.Word {
	delimiter := "\t"
	if args.Has("delimiter") {
		delimiter = string(args.Value("delimiter"))
	}
	field, toEnd := strings.CutSuffix(string(argv.Join(args.Values("fields"), ",")), "-")
	n, err := strconv.ParseUint(field, 10, 16)
	if err != nil || n < 1 || len(delimiter) != 1 || delimiter == "\n" || !args.HasOnly("delimiter", "fields") || !text.Exact() {
		return argv.Unknown
	}
	lines := text.Lines()
	for i, line := range lines {
		fields := strings.Split(string(line), delimiter)
		if len(fields) == 1 { // a line with no delimiter is printed whole
			continue
		}
		fields = fields[min(int(n)-1, len(fields)):]
		if !toEnd {
			fields = fields[:min(1, len(fields))]
		}
		lines[i] = argv.Word(strings.Join(fields, delimiter))
	}
	return argv.Print(lines...)
}

// tr simulates the replacement of one character by another.
func tr(words []argv.Word, text argv.Word) argv.Word {
	if len(words) != 2 {
		return argv.Unknown
	}
	from, to := argv.Character(words[0]), argv.Character(words[1])
	if from == argv.Unknown || to == argv.Unknown {
		return argv.Unknown
	}
	return text.Replace(from, to)
}
