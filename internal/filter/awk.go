package filter

import (
	"regexp"
	"strconv"
	"strings"

	"ccx/internal/argv"
)

// AwkWrites lists the files that an awk program prints to, where it names them in quotes.
func AwkWrites(program argv.Word) (files []argv.Word) {
	if !program.Contains(">") {
		return nil
	}
	const printsTo = `\bprintf?\b(?:[^;{}">(]|"[^"]*"|\([^)]*\))*>>?\s*"([^"]+)"\s*[;}\n]`
	for _, match := range regexp.MustCompile(printsTo).FindAllStringSubmatch(string(program), -1) {
		files = append(files, argv.Word(match[1]))
	}
	return files
}

// awk plays the programs that print one field of some lines, or the end of one.
func awk(args argv.Args, text argv.Word) argv.Word {
	const form = `^\s*(?:NR\s*(?P<order>==|>)\s*(?P<line>\d+)|/(?P<pattern>[^/]*)/|\$(?P<tested>\d+)\s*==\s*"(?P<equals>[^"]*)")?\s*` +
		`\{\s*print\s*(?:\$(?P<field>\d+)|substr\(\$0,\s*(?P<from>\d+)\))\s*(?P<exit>;\s*exit)?[\s;]*\}\s*$`
	program, separator := regexp.MustCompile(form), string(args.Value("field-separator"))
	match := program.FindStringSubmatch(string(args.Operand(0)))
	if match == nil || !text.Known() || len(separator) > 1 || args.Has("file", "include", "assign") {
		return argv.Unknown
	}
	part := func(name string) string { return match[program.SubexpIndex(name)] }
	number := func(name string) int {
		n, _ := strconv.Atoi(part(name)) // 0 for a part that is absent
		return n
	}
	pattern := Compile(part("pattern"), true, false)
	if pattern == nil {
		return argv.Unknown
	}
	var printed []argv.Word
	for i, line := range argv.Strings(text.Lines()) {
		switch {
		case part("order") == "==" && i+1 != number("line"),
			part("order") == ">" && i < number("line"),
			part("tested") != "" && awkField(line, separator, number("tested")) != part("equals"),
			!pattern.MatchString(line):
			continue
		}
		field := awkField(line, separator, number("field"))
		from := min(max(number("from")-1, 0), len(field))
		printed = append(printed, argv.Word(field[from:]))
		if part("exit") != "" {
			break
		}
	}
	return argv.Print(printed...)
}

// awkField is $n.
func awkField(line, separator string, n int) string {
	fields := strings.Fields(line)
	if strings.TrimSpace(separator) != "" {
		fields = strings.Split(line, separator)
	}
	switch {
	case n == 0:
		return line
	case n > len(fields):
		return ""
	}
	return fields[n-1]
}
