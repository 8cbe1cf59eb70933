package rules

import (
	"slices"
	"testing"
)

func TestMentions(t *testing.T) {
	for subject, want := range map[string][]mention{
		"fix (#1), #2":                    {{"1", ""}, {"2", ""}},
		"ISSUE #1, #2 and #3; see #4":     {{"1", "issue"}, {"2", "issue"}, {"3", "issue"}, {"4", ""}},
		"fix/issue#5":                     {{"5", "issue"}},
		"reissue #6":                      {{"6", ""}},
		"colour #12ab34, owner/repo#7, #": nil,
	} {
		if got := mentions(subject, []string{"issue"}); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", subject, got, want)
		}
	}
}
