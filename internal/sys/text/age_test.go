package text

import "testing"

func TestAges(t *testing.T) {
	for typed, want := range map[string]string{
		"0": "0 days", "90m": "90 minutes", "1h": "1 hour", "24h": "a day", "1.5d": "36 hours", "1d12h": "36 hours", "2w": "14 days", "45s": "45s",
		"": "", "7": "", "-1d": "", "soon": "", "1..2d": "", "99999999w": "",
	} {
		if age, ok := ParseAge(typed); ok != (want != "") || ok && Age(age) != want {
			t.Errorf("%q is %s (valid: %t), want %q", typed, Age(age), ok, want)
		}
	}
}
