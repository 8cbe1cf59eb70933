package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"

	"ccx/internal/argv"
	"ccx/internal/text"
)

func echo(words []argv.Word) argv.Word {
	n := 0
	for n < len(words) && len(words[n]) > 1 && words[n][0] == '-' && strings.Trim(string(words[n][1:]), "neE") == "" {
		n++
	}
	options, words := string(argv.Join(words[:n], "")), words[n:]
	line := argv.Join(words, " ")
	if strings.Contains(options, "e") {
		line = printf([]argv.Word{"%b", line})
	}
	if strings.Contains(options, "n") {
		return line
	}
	return line + "\n"
}

func printf(words []argv.Word) argv.Word {
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return ""
	}
	format, args := string(words[0]), argv.Strings(words[1:])
	if strings.Count(format, "%") == 1 && strings.Contains(format, "%q") {
		format = strings.Replace(format, "%q", "%s", 1)
		for i, arg := range args {
			args[i] = string(quoted(argv.Word(arg)))
		}
	}
	// A width could ask for any amount of memory, and a number would hide an unknown part.
	for _, directive := range strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:] {
		if !strings.HasPrefix(directive, "s") && !strings.HasPrefix(directive, "b") {
			return argv.Unknown
		}
	}
	var out strings.Builder
	for {
		text, used, err := expand.Format(&expand.Config{}, format, args)
		out.WriteString(text)
		if err != nil || out.Len() > argv.MaxSize {
			return argv.Unknown
		}
		args = args[used:]
		if used == 0 || len(args) == 0 {
			return argv.Word(out.String())
		}
	}
}

// quoted is the script text that gives these words.
func quoted(words ...argv.Word) argv.Word {
	parts := make([]argv.Word, len(words))
	for i, word := range words {
		parts[i] = argv.Word(text.POSIX(string(word)))
	}
	return argv.Join(parts, " ")
}
