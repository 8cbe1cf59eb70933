// Package filter works out what the simple forms of grep, sed, awk, head, tail, cut and tr would print.
// Scripts use them to find their folders and to edit settings.
//
// An answer is exactly what the GNU program prints, or it is unknown. Each filter lists the
// options and syntax that it understands, and anything else makes its output unknown.
package filter

import (
	"unicode/utf8"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// The options that take a value or that matter.
const (
	GrepOptions argv.Spec = "regexp|e= file|f= max-count|m= A= B= C= include= exclude= exclude-dir= color? " +
		"files-with-matches|l files-without-match|L invert-match|v ignore-case|i word-regexp|w " +
		"fixed-strings|F extended-regexp|E recursive|r|R null|Z"
	SedOptions argv.Spec = "in-place|i|I? expression|e= file|f= line-length|l= follow-symlinks quiet|silent|n regexp-extended|E|r"
	AwkOptions argv.Spec = "include|i= file|source|f|e= assign|v= field-separator|F="

	headOptions argv.Spec = "lines|n= bytes|c="
	cutOptions  argv.Spec = "delimiter|d= fields|f= characters|c= bytes|b="
)

// Files lists the files that a filter reads. With none, it reads its standard input.
func Files(name argv.Word, words []argv.Word) []argv.Word {
	switch name {
	case "sed":
		return NewSed(SedOptions.Parse(words)).Files
	case "awk":
		return AwkOptions.Parse(words).After(1)
	case "head", "tail":
		return headOptions.Parse(words).Operands
	case "cut":
		return cutOptions.Parse(words).Operands
	}
	return nil
}

// Print is what a filter would print, given the content of its file or its standard input.
func Print(budget *flow.Budget, name argv.Word, words []argv.Word, input argv.Text) argv.Word {
	text := input.Read()
	if len(Files(name, words)) > 1 || !argv.Join(words, "").Exact() || !budget.Spend(len(text)/16) {
		return argv.Unknown
	}
	switch name {
	case "grep":
		return grep(GrepOptions.Parse(words), text)
	case "egrep":
		return grep(GrepOptions.Parse(append([]argv.Word{"-E"}, words...)), text)
	case "sed":
		if args := SedOptions.Parse(words); !args.Has("in-place") {
			return NewSed(args).Apply(budget, text)
		}
	case "awk":
		return awk(AwkOptions.Parse(words), text)
	case "tr":
		return tr(words, text)
	case "head", "tail":
		return headOrTail(name, words, text)
	case "cut":
		return cut(cutOptions.Parse(words), text)
	}
	return argv.Unknown
}

// isBinary reports whether programs may take a text for binary data, which each of them treats in its own way.
func isBinary(text argv.Word) bool { return text.Contains("\x00") || !utf8.ValidString(string(text)) }

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }
