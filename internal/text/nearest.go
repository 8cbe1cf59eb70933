package text

import (
	"strings"

	"github.com/xrash/smetrics"
)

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
