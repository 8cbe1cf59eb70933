package filter

import (
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// AwkWrites lists the files that an awk program prints to, where it names them in quotes.
func AwkWrites(program argv.Word) (files []argv.Word) {
	const printsTo = `\bprintf?\b(?:[^;{}">(]|"[^"]*"|\([^)]*\))*>>?\s*"([^"]+)"\s*[;}\n]`
	for _, match := range regexp.MustCompile(printsTo).FindAllStringSubmatch(string(program), -1) {
		files = append(files, argv.Word(match[1]))
	}
	return files
}

// awk simulates the programs that print one field of some lines, or the end of each.
func awk(args argv.Args, text argv.Word) argv.Word {
	const (
		number    = `(?:0|[1-9]\d{0,5})`
		condition = `NR *(?P<order>==|>) *(?P<line>` + number + `)|/(?P<pattern>[^/]*)/|` +
			`\$(?P<tested>` + number + `) *== *"(?P<equals>[^"\\\n]*)"`
		value = `\$(?P<field>` + number + `)|substr\(\$0, *(?P<from>[1-9]\d{0,5})\)`
	)
	form := regexp.MustCompile(`^\s*(?:` + condition + `)? *\{\s*print +(?:` + value + `)\s*(?P<exit>;\s*exit)?[\s;]*\}\s*$`)
	match := form.FindStringSubmatch(string(args.Operand(0)))
	split, ok := awkSplitter(args, text)
	if match == nil || !ok || !text.Exact() || isBinary(text) {
		return argv.Unknown
	}
	part := func(name string) string { return match[form.SubexpIndex(name)] }
	numberOf := func(name string) int {
		n, _ := strconv.Atoi(part(name)) // 0 for a part that is absent
		return n
	}
	pattern := Compile(part("pattern"), Dialect{Extended: true})
	var printed []argv.Word
	for i, line := range text.Lines() {
		field := func(name string) string { return string(argv.Args{Operands: split(line)}.Operand(numberOf(name))) }
		selected := pattern.Matches(line)
		switch {
		case part("order") == "==":
			selected = flow.Is(i+1 == numberOf("line"))
		case part("order") == ">":
			selected = flow.Is(i+1 > numberOf("line"))
		case part("tested") != "":
			selected = flow.Is(field("tested") == part("equals"))
		}
		if selected == flow.False {
			continue
		}
		shown := field("field")
		skipped := min(max(numberOf("from")-1, 0), len(shown))
		if selected == flow.Maybe || !isASCII(shown[:skipped]) { // some awks count bytes, and others characters
			return argv.Unknown
		}
		printed = append(printed, argv.Word(shown[skipped:]))
		if part("exit") != "" {
			break
		}
	}
	return argv.Print(printed...)
}

// awkSplitter returns the function that lists $0, $1 and so on of a line, if all awks would agree on them.
func awkSplitter(args argv.Args, text argv.Word) (split func(line argv.Word) []argv.Word, ok bool) {
	separator := args.Value("field-separator")
	if args.HasOnly() || args.HasOnly("field-separator") && separator == " " {
		split = func(line argv.Word) []argv.Word { return append([]argv.Word{line}, line.Split(" \t")...) }
		return split, !strings.ContainsAny(string(text), "\r\v\f")
	}
	split = func(line argv.Word) []argv.Word { return append([]argv.Word{line}, line.Records(separator)...) }
	return split, args.HasOnly("field-separator") && len(separator) == 1 && !separator.In(`t \`)
}
