// Package argv holds the words of a command line, parts of which may be known
// only once it runs, and reads them as options and operands.
package argv

import (
	"strings"
	"sync"
)

// Word is an expanded word. Parts that only running the script would reveal are replaced by Unknown.
type Word string

// Unknown is a Unicode noncharacter, so it passes through every expansion and is in no real name.
const Unknown Word = "\uFDD0"

// Some stands for a value that is not known but is not a path, such as a date or a process id.
// It counts as an ordinary part of a file name, but a comparison with it is unknown.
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
	for item := range strings.SplitSeq(list, " ") {
		if item != "" && item == string(w) {
			return true
		}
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

// Lines splits text as Unix programs do. Blank lines and carriage returns are kept, and the last newline is optional.
func (w Word) Lines() []Word { return w.Records("\n") }

// Records is Lines for text in which something other than a newline ends each part.
func (w Word) Records(end Word) []Word {
	if w == "" {
		return nil
	}
	return convert[Word](strings.Split(string(w.TrimSuffix(end)), string(end)))
}

// Character reads an argument that names one character, as those of tr and xargs -d do. Anything else is Unknown.
func Character(w Word) Word {
	if escaped, ok := map[Word]Word{`\n`: "\n", `\t`: "\t", `\0`: "\x00"}[w]; ok {
		return escaped
	}
	if len(w) != 1 || w == `\` {
		return Unknown
	}
	return w
}

// Split cuts the word at each of the separators, and drops what is empty. It is for lists of words, not for lines.
func (w Word) Split(separators string) []Word {
	return convert[Word](strings.FieldsFunc(string(w), func(r rune) bool { return strings.ContainsRune(separators, r) }))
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
func Strings(words []Word) []string { return convert[string](words) }

func convert[To, From ~string](all []From) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = To(one)
	}
	return converted
}

// Print is the output that has each word on a line.
func Print(lines ...Word) Word { return PrintRecords(lines, "\n") }

// PrintRecords is the output that has an end after each word.
func PrintRecords(records []Word, end Word) Word {
	if len(records) == 0 {
		return ""
	}
	return Join(records, end) + end
}

// Text is what flows through a pipe or lies in a file. Most of it is never
// looked at, so it is worked out on demand. A nil Text is Unknown.
type Text func() Word

// Fixed is the Text of a word.
func Fixed(w Word) Text { return func() Word { return w } }

// Lazy is a Text that is worked out once at most.
func Lazy(work func() Word) Text {
	return sync.OnceValue(func() Word { return Bounded(string(work())) })
}

// Read works the text out.
func (t Text) Read() Word {
	if t == nil {
		return Unknown
	}
	return t()
}

// Concat is one text after another.
func Concat(texts ...Text) Text {
	return sync.OnceValue(func() Word {
		words := make([]Word, len(texts))
		for i, text := range texts {
			words[i] = text.Read()
		}
		return Join(words, "")
	})
}
