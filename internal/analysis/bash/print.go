package bash

import (
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/sys/text"
)

func echo(words []argv.Word) argv.Word {
	n := 0
	for n < len(words) && len(words[n]) > 1 && words[n][0] == '-' && strings.Trim(string(words[n][1:]), "neE") == "" {
		n++
	}
	options, words := string(argv.Join(words[:n], "")), words[n:]
	line := argv.Join(words, " ")
	if strings.LastIndex(options, "e") > strings.LastIndex(options, "E") {
		line = unescape(line)
	}
	if strings.Contains(options, "n") {
		return line
	}
	return line + "\n"
}

// printf simulates the directives %s, %b, %q and %%. With any other, the output is unknown.
func printf(words []argv.Word) argv.Word {
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 || words[0].HasPrefix("-") {
		return argv.Unknown
	}
	directives := map[argv.Word]func(argv.Word) argv.Word{
		"%s": func(arg argv.Word) argv.Word { return arg },
		"%b": unescape,
		"%q": func(arg argv.Word) argv.Word { return quoted(arg) }, // a shell reads it as it would read bash's own quoting
	}
	var out strings.Builder
	for args := words[1:]; ; {
		before := len(args)
		for format := words[0]; format != ""; {
			literal, rest, found := format.Cut("%")
			out.WriteString(string(unescape(literal)))
			directive := "%" + rest[:min(1, len(rest))]
			format = rest[min(1, len(rest)):]
			if convert := directives[directive]; convert != nil {
				out.WriteString(string(convert(argv.Args{Operands: args}.Operand(0))))
				args = args[min(1, len(args)):]
			} else if directive == "%%" {
				out.WriteByte('%')
			} else if found {
				return argv.Unknown
			}
			if out.Len() > argv.MaxSize {
				return argv.Unknown
			}
		}
		if len(args) == 0 || len(args) == before { // the format is used again while it takes arguments
			return argv.Word(out.String())
		}
	}
}

// unescape replaces the escapes that mean the same to echo -e and to printf. With any other, the text is unknown.
func unescape(escaped argv.Word) argv.Word {
	var out strings.Builder
	for {
		literal, rest, found := escaped.Cut(`\`)
		out.WriteString(string(literal))
		if !found {
			return argv.Word(out.String())
		}
		i := strings.IndexAny(`ntr\0`, string(rest[:min(1, len(rest))]))
		if isOctal := rest.HasPrefix("0") && len(rest) > 1 && '0' <= rest[1] && rest[1] <= '7'; i < 0 || isOctal {
			return argv.Unknown
		}
		out.WriteByte("\n\t\r\\\x00"[i])
		escaped = rest[1:]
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
