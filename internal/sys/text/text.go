// Package text puts other people's words (paths, branch names, notes) into
// messages and scripts so that they stay words.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Line escapes whatever would end the line or steer a terminal.
func Line(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unruly(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip takes the middle out of a text that is longer than a number of bytes.
func Clip(s string, longest int) string {
	if len(s) <= longest {
		return s
	}
	return strings.ToValidUTF8(s[:longest/2]+"…"+s[len(s)-longest/2+len("…"):], "")
}

func unruly(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Count writes a number with the noun that fits it.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Some is List for the first few names, and counts the rest.
func Some[S ~string](names []S, most int) string {
	if len(names) <= most {
		return List(names)
	}
	return fmt.Sprintf("%s and %d more", List(names[:most]), len(names)-most)
}

// Ago says roughly how long ago something was.
func Ago(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return "just now"
	case age < 2*time.Hour:
		return Count(int(age/time.Minute), "minute", "minutes") + " ago"
	case age < 2*day:
		return Count(int(age/time.Hour), "hour", "hours") + " ago"
	}
	return Count(int(age/day), "day", "days") + " ago"
}

// List joins names with commas.
func List[S ~string](names []S) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

// Size writes a number of bytes in the unit that suits it.
func Size(bytes int64) string {
	size, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + " " + units[0]
}
