package team

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/sys/hint"
)

// Key is a claim's key, folded so that different spellings meet in one file.
type Key string

const maxKey = 200 // bytes; it becomes a file name

// newKey is Fold for a key that is to name a file.
func newKey(spelling string) (Key, error) {
	key := Fold(spelling)
	if strings.Trim(string(key), "._-") == "" || len(spelling) > maxKey {
		return "", hint.With(fmt.Errorf("%.60q cannot be a claim's key", spelling),
			fmt.Sprintf("use up to %d characters, with at least one of a-z or 0-9", maxKey))
	}
	return key, nil
}

// Fold lower-cases a key and turns each run outside a-z0-9._- into one hyphen, dropped at the ends.
func Fold(key string) Key {
	return Key(strings.Trim(regexp.MustCompile(`[^a-z0-9._-]+`).ReplaceAllString(strings.ToLower(key), "-"), "-"))
}

// Synonyms lists the keys that stand for the same work as k, k first. 12, 012
// and issue-12 are one piece of work when "issue" is among the kinds.
func (k Key) Synonyms(kinds []string) []Key {
	number := string(k)
	for _, kind := range kinds {
		number = strings.TrimPrefix(number, string(Fold(kind))+"-")
	}
	keys := []Key{k}
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return keys
	}
	for _, kind := range append([]string{""}, kinds...) {
		for _, digits := range []string{number, cmp.Or(strings.TrimLeft(number, "0"), "0")} {
			if key := Fold(kind + " " + digits); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
