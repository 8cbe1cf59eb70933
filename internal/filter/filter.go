// Package filter works out what the simple forms of grep, sed, awk, jq and their
// kin would print. Scripts use them to find their places, and to edit settings.
package filter

import (
	"ccx/internal/argv"
	"ccx/internal/flow"
)

// The options that take a value or that matter.
const (
	GrepOptions argv.Spec = "regexp|e= file|f= max-count|m= A= B= C= include= exclude= exclude-dir= color? " +
		"files-with-matches|l files-without-match|L invert-match|v ignore-case|i word-regexp|w " +
		"fixed-strings|F extended-regexp|E recursive|r|R"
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
	switch name {
	case "grep":
		return grep(GrepOptions.Parse(words), text.Lines())
	case "egrep":
		return grep(GrepOptions.Parse(append([]argv.Word{"-E"}, words...)), text.Lines())
	case "sed":
		return NewSed(SedOptions.Parse(words)).Apply(budget, text)
	case "awk":
		return awk(AwkOptions.Parse(words), text)
	case "jq":
		return jq(budget, words, text)
	case "tr":
		return tr(words, text)
	case "sort", "uniq":
		return distinct(name, words, text.Lines())
	case "head", "tail":
		return headOrTail(name, words, text.Lines())
	case "cut":
		return cut(lineOptions.Parse(words), text)
	}
	return argv.Unknown
}
