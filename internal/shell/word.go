package shell

import (
	"path/filepath"
	"strings"

	"ccx/internal/disk"
)

// Word is an expanded shell word. Parts that only running the script would
// reveal are replaced by Unknown.
type Word string

// Unknown is a Unicode noncharacter, so it passes through every expansion and is in no real name.
const Unknown Word = "\uFDD0"

// Known reports whether all of the word could be worked out.
func (w Word) Known() bool { return !strings.Contains(string(w), string(Unknown)) }

// From resolves the word as a path, for a program that runs in dir.
func (w Word) From(dir Word) Word {
	if path := Word(disk.Join(string(dir), string(w))); path.Known() {
		return Word(disk.Resolve(string(path)))
	}
	return Unknown
}

// Program is the name of the program that the word starts, however its path is spelt.
func (w Word) Program() string { return strings.TrimSuffix(filepath.Base(string(w)), ".exe") }

// Join puts words together with spaces.
func Join(words []Word) Word {
	parts := make([]string, len(words))
	for i, word := range words {
		parts[i] = string(word)
	}
	return Word(strings.Join(parts, " "))
}
