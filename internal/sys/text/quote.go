package text

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccx/internal/sys/winpath"
)

// ccx seldom knows which shell its reader has. So it writes commands that sh and PowerShell read alike, and on Windows cmd too.
// Only a word with characters that they cannot agree on is written for sh alone.

const onWindows = runtime.GOOS == "windows"

// Shell quotes s as an argument in a one-line command that a person or an agent will paste.
func Shell(s string) string { return argument(s, onWindows) }

// Program is Shell for the first word. PowerShell takes a word that starts with a quote for a string, and does not run it.
// So only those names in the path that need quotes get them.
func Program(path string) string { return program(path, onWindows) }

func program(path string, windows bool) string {
	names := strings.Split(withSlashes(path, windows), "/")
	for i, name := range names {
		if name != "" {
			names[i] = argument(name, windows)
		}
	}
	return strings.Join(names, "/")
}

func argument(s string, windows bool) string {
	// Within double quotes, one shell or another still acts on these. PowerShell takes curly quotes for straight ones.
	const specialInDouble, endsSingle = "\"$`\\!%“”„", "'‘’‚‛"
	s = withSlashes(s, windows)
	quoted := ShWord(s)
	needsQuotes := quoted != s || windows && (strings.Contains(s, ",") || strings.HasPrefix(s, "@"))
	wantsDouble := windows || strings.ContainsAny(s, endsSingle) // cmd knows no others
	if needsQuotes && wantsDouble && isPrintable(s) && !strings.ContainsAny(s, specialInDouble) {
		return `"` + s + `"`
	}
	return quoted
}

// withSlashes writes a Windows path with the slashes that all its shells accept.
func withSlashes(s string, windows bool) string {
	if windows && winpath.IsAbs(s) {
		return strings.ReplaceAll(s, `\`, "/")
	}
	return s
}

// ShWord quotes s as one word of a line for sh, if it needs that.
func ShWord(s string) string {
	switch {
	case s != "" && !strings.ContainsFunc(s, isSpecial):
		return s
	case isPrintable(s):
		return POSIX(s)
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

func isPrintable(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unruly) }

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+,", r)
}

// POSIX quotes s as one word of a script for any sh.
func POSIX(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
