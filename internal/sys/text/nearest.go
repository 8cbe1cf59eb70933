package text

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Unknown is the error for a word that is none of the known ones of its kind.
func Unknown[S ~string](noun, word string, known []S) error {
	return fmt.Errorf("unknown %s %.100q; the nearest is %q", noun, word, Nearest(word, known))
}

// Nearest returns the known word that a mistyped one most resembles.
func Nearest[S ~string](word string, known []S) S {
	const longest = 64 // no known word comes near; keeps the comparison cheap
	word = strings.ToLower(word[:min(len(word), longest)])
	var best S
	bestScore := -1.0
	for _, candidate := range known {
		if score := smetrics.JaroWinkler(word, strings.ToLower(string(candidate)), 0.7, 4); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}
