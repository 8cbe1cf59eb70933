package githooks

import (
	"slices"
	"testing"

	"ccx/internal/rules"
)

func TestSubject(t *testing.T) {
	for _, c := range []struct {
		cleanup       cleanup
		message, want string
	}{
		{cleanup{"#", true}, "\n# note\none \r\n# note\ntwo\n\nbody", "one two"},
		{cleanup{"#", false}, "#12 kept\n\nbody", "#12 kept"},
		{cleanup{"//", true}, "// note\n#12 kept", "#12 kept"},
		{cleanup{"#", false}, "one\n#" + scissors + "\n+ #12", "one"},
		{cleanup{autoComment("#1 x\n; note\n;\n"), true}, "#1 x\n; note #2\n;\n", "#1 x"},
	} {
		if got := c.cleanup.subject(c.message); got != c.want {
			t.Errorf("%q: got %q, want %q", c.message, got, c.want)
		}
	}
}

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

func TestEveryGitRuleHasItsCheck(t *testing.T) {
	for _, rule := range rules.Table {
		if (checks[rule.ID] != nil) != (len(rule.Hooks) > 0) {
			t.Errorf("%s runs at %v, but has a check: %t", rule.ID, rule.Hooks, checks[rule.ID] != nil)
		}
	}
}
