package powershell

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/flow"
)

// program starts an outside program.
func (s scope) program(name argv.Word, args []given) flow.Truth {
	launch, words := s.launching(), []argv.Word{s.path(name)}
	// Backslashes are read as Windows reads them, but for a script in another language.
	foreign := takesScript(name) || bash.Wraps(name.Program()) && slices.ContainsFunc(args, func(arg given) bool {
		return slices.ContainsFunc(arg.words(), func(word argv.Word) bool { return word.In("-c -S") || takesScript(word) })
	})
	for _, arg := range args {
		more := arg.words()
		for i, word := range more {
			if !foreign {
				more[i] = word.Replace(`\`, "/")
			}
		}
		if arg.bare && len(more) == 1 {
			if matches := s.glob(s.tilde(more[0])); len(matches) > 0 {
				if hasWildcard(more[0]) {
					launch.Globbed = max(launch.Globbed, bash.GlobbingOf(more[0]))
				}
				more = matches
			}
		}
		words = append(words, more...)
	}
	if s.in != nil {
		launch.Stdin = s.in.lines()
	}
	outcome := s.Exec(launch, words...)
	if s.out != nil {
		s.emit(texts(splitLines(outcome.Stdout.Read())...))
	}
	return outcome.Status
}

func takesScript(word argv.Word) bool {
	name := word.Program()
	return bash.Runs(name) && !bash.Wraps(name) || name.In("pwsh powershell cmd sed perl awk")
}

// splitLines splits text as .NET does, where a line may also end in CRLF or CR.
func splitLines(text argv.Word) []argv.Word {
	return text.Replace("\r\n", "\n").Replace("\r", "\n").Lines()
}

// words is what a program gets for an argument.
func (g given) words() []argv.Word {
	switch words := g.value.words(); {
	case g.attached:
		return []argv.Word{g.parameter + ":" + argv.Join(words, ",")}
	case g.parameter != "":
		return []argv.Word{g.parameter}
	case g.commas:
		return []argv.Word{argv.Join(words, ",")}
	default:
		return words
	}
}

func (s scope) launching() bash.Launch {
	launch := s.launch
	launch.Dir, launch.Unsure, launch.Stdin, launch.Vars = s.Dir, s.Conditions > 0, nil, map[string]argv.Word{}
	s.Budget.Spend(len(s.exported) / 8)
	for name := range s.exported {
		if v, ok := s.Get(string(name)); ok {
			launch.Vars[string(name[len(environment):])] = v.text()
		}
	}
	return launch
}

// posix reports a change to files as the command that would make it.
func (s scope) posix(as string, stdin argv.Text, words ...argv.Word) {
	if drive, _, found := words[len(words)-1].Lower().Cut(":"); found && drive.In("alias cert function hkcu hklm variable wsman") {
		return // no file
	}
	s.Exec(bash.Launch{Dir: s.Dir, As: as, Stdin: stdin, Unsure: s.Conditions > 0}, words...)
}

// splitLine splits a command line as Windows programs do, which know only double quotes.
func splitLine(line argv.Word) []argv.Word {
	inQuotes := false
	var words []argv.Word
	for word := range strings.FieldsFuncSeq(string(line), func(r rune) bool {
		inQuotes = inQuotes != (r == '"')
		return !inQuotes && (r == ' ' || r == '\t')
	}) {
		words = append(words, argv.Word(strings.ReplaceAll(word, `"`, "")))
	}
	return words
}
