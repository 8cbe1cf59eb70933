package filter

import (
	"regexp"
	"slices"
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
func awk(args argv.Args, lines []argv.Word) argv.Word {
	const form = `^\s*(?:NR\s*(?P<order>==|>)\s*(?P<line>\d+)|/(?P<pattern>[^/]*)/|\$(?P<tested>\d+)\s*==\s*"(?P<equals>[^"]*)")?\s*` +
		`\{\s*print\s*(?:\$(?P<field>\d+)|substr\(\$0,\s*(?P<from>\d+)\))\s*(?P<exit>;\s*exit)?[\s;]*\}\s*$`
	program := regexp.MustCompile(form)
	match := program.FindStringSubmatch(string(args.Operand(0)))
	if match == nil || len(args.Value("field-separator")) > 1 || args.Has("file", "include", "assign") {
		return argv.Unknown
	}
	part := func(name string) string { return match[program.SubexpIndex(name)] }
	number := func(name string) int { n, _ := strconv.Atoi(part(name)); return n }
	pattern := Compile(part("pattern"), true, false)
	if pattern == nil {
		return argv.Unknown
	}
	var printed []argv.Word
	for i, line := range lines {
		field := func(n int) string { return awkField(string(line), string(args.Value("field-separator")), n) }
		switch order := part("order"); {
		case order == "==" && i+1 != number("line"), order == ">" && i < number("line"), !pattern.MatchString(string(line)):
			continue
		case part("tested") != "" && field(number("tested")) != part("equals"):
			continue
		}
		text := field(number("field"))
		if printed = append(printed, argv.Word(text[min(max(number("from"), 1)-1, len(text)):])); part("exit") != "" {
			break
		}
	}
	return argv.Print(printed...)
}

func awkField(line, separator string, n int) string {
	fields := strings.Fields(line)
	if strings.TrimSpace(separator) != "" {
		fields = strings.Split(line, separator)
	}
	fields = slices.Concat([]string{line}, fields, []string{""})
	return fields[min(n, len(fields)-1)]
}
