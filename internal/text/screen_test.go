package text

import "testing"

func TestFitBreaksProseAndKeepsCommandsWhole(t *testing.T) {
	t.Parallel()
	screen := Screen{Width: 30, Home: "/home/dev"}
	for line, want := range map[string]string{
		"é é é é é é é é é é é é é é é é":                          "é é é é é é é é é é é é é é é\n  é",
		"  /home/dev/a and /home/developer/b (/home/dev/c)":        "  ~/a and /home/developer/b\n    (~/c)",
		"    /home/dev/ccx send wt 'see /home/dev/a when you can'": "    ~/ccx send wt 'see /home/dev/a when you can'",
		"hint: if so, run: ccx claim release --force 42":           "hint: if so, run:\n  ccx claim release --force 42",
		"fix: '/home/dev/a b/ccx' install --refresh":               "fix:\n  '/home/dev/a b/ccx' install --refresh",
	} {
		if got := screen.Fit(line); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if got := (Screen{}).Fit(line); got != line {
			t.Errorf("for a pipe, got %q", got)
		}
	}
}

func TestTableFitsItsLastColumn(t *testing.T) {
	t.Parallel()
	rows := [][]string{{"A", "B"}, {"", "one two three four five six seven"}, {"a\nb", "x"}}
	for width, want := range map[int]string{
		0:  "A     B\n-     one two three four five six seven\na\\nb  x\n",
		36: "A     B\n-     one two three four five six\n      seven\na\\nb  x\n",
		35: "A     B\n-\n  one two three four five six seven\na\\nb  x\n",
	} {
		if got := (Screen{Width: width}).Table(rows); got != want {
			t.Errorf("at %d, got\n%s", width, got)
		}
	}
}
