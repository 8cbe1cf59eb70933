// Package argv holds the words of a command line, parts of which may be known
// only once it runs, and reads them as options and operands.
package argv

import "strings"

// Word is an expanded word. Parts that only running the script would reveal are replaced by Unknown.
type Word string

// Unknown is a Unicode noncharacter, so it passes through every expansion and is in no real name.
const Unknown Word = "\uFDD0"

// Some stands for a date, a process id or the like: it is not known either, but it is no path. So it
// counts as known, and names a file as any other character does. Only a comparison must mind it.
const Some Word = "\uFDD1"

// MaxSize is the length in bytes of the longest script that is followed, and of any one value in it.
const MaxSize = 1 << 20

// Bounded is a value as a Word, or Unknown if it is too long.
func Bounded(value string) Word {
	if len(value) > MaxSize {
		return Unknown
	}
	return Word(value)
}

// Known reports whether all of the word could be worked out.
func (w Word) Known() bool { return !w.Contains(Unknown) }

// Exact reports whether the word is just what it would be at run time.
func (w Word) Exact() bool { return w.Known() && !w.Contains(Some) }

// Contains reports whether part is in the word.
func (w Word) Contains(part Word) bool { return strings.Contains(string(w), string(part)) }

// HasPrefix reports whether the word starts with prefix.
func (w Word) HasPrefix(prefix Word) bool { return strings.HasPrefix(string(w), string(prefix)) }

// HasSuffix reports whether the word ends in suffix.
func (w Word) HasSuffix(suffix Word) bool { return strings.HasSuffix(string(w), string(suffix)) }

// In reports whether the word is in a list of words that spaces separate.
func (w Word) In(list string) bool {
	for rest := list; w != "" && !w.Contains(" "); {
		i := strings.Index(rest, string(w))
		if i < 0 {
			break
		}
		start := len(list) - len(rest) + i
		if end := start + len(w); (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		rest = rest[i+1:]
	}
	return false
}

// Cut splits the word around the first separator.
func (w Word) Cut(separator string) (before, after Word, found bool) {
	b, a, found := strings.Cut(string(w), separator)
	return Word(b), Word(a), found
}

// CutPrefix returns the word without a prefix, and whether it had it.
func (w Word) CutPrefix(prefix Word) (after Word, found bool) {
	return w.TrimPrefix(prefix), w.HasPrefix(prefix)
}

// TrimPrefix is the word without a prefix.
func (w Word) TrimPrefix(prefix Word) Word {
	return Word(strings.TrimPrefix(string(w), string(prefix)))
}

// TrimSuffix is the word without a suffix.
func (w Word) TrimSuffix(suffix Word) Word {
	return Word(strings.TrimSuffix(string(w), string(suffix)))
}

// Replace replaces every old in the word.
func (w Word) Replace(old, with Word) Word {
	if old == "" || strings.Count(string(w), string(old))*len(with) > MaxSize {
		return Unknown
	}
	return Word(strings.ReplaceAll(string(w), string(old), string(with)))
}

// Lower is the word in lower case.
func (w Word) Lower() Word { return Word(strings.ToLower(string(w))) }

// Base is the last name in a path.
func (w Word) Base() Word {
	path := strings.TrimRight(string(w), `/\`)
	return Word(path[strings.LastIndexAny(path, `/\`)+1:])
}

// Program is the name of the program that the word starts, however its path is spelt.
func (w Word) Program() Word { return w.Base().Lower().TrimSuffix(".exe").TrimSuffix(".cmd") }

// Lines splits output into its lines.
func (w Word) Lines() []Word { return w.Split("\r\n") }

// Split cuts the word at each of the separators, and drops what is empty.
func (w Word) Split(separators string) []Word {
	var parts []Word
	for part := range strings.FieldsFuncSeq(string(w), func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		parts = append(parts, Word(part))
	}
	return parts
}

// Shown is the word for people, with * for what is not known.
func (w Word) Shown() string {
	return strings.ReplaceAll(strings.ReplaceAll(string(w), string(Unknown), "*"), string(Some), "*")
}

// Join puts words together with a separator between them.
func Join(words []Word, separator Word) Word {
	var b strings.Builder
	for i, word := range words {
		if i > 0 {
			b.WriteString(string(separator))
		}
		b.WriteString(string(word))
		if b.Len() > MaxSize {
			return Unknown
		}
	}
	return Word(b.String())
}

// Strings is the words as plain strings.
func Strings(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return texts
}

// Print is the output that has each word on a line.
func Print(lines ...Word) Word {
	if len(lines) == 0 {
		return ""
	}
	return Join(lines, "\n") + "\n"
}
