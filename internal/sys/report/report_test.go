package report

import (
	"strings"
	"testing"

	"ccx/internal/sys/text"
)

func TestExitCodeAndLastLine(t *testing.T) {
	t.Parallel()
	row := Row(Wired, CheckRule, "push")
	ok, red, off, unknown := row.OK(""), row.Is(Red, "", ""), row.Is(Off, "", ""), row.Is(Undetermined, "", "")
	chosen := off
	chosen.ByChoice = true
	for _, c := range []struct {
		checks []Check
		strict bool
		exit   int
		last   string
	}{
		{[]Check{ok, row.Warns("", text.Prose(""))}, true, 0, "The guards are installed and wired."},
		{[]Check{ok, unknown}, false, 2, "UNDETERMINED: 1 check could not be made."},
		{[]Check{red, unknown}, false, 1, "FAILED: 1 problem."},
		{[]Check{unknown, off, red}, false, 1, "FAILED: 2 problems."},
		{[]Check{chosen}, false, 0, "; 1 rule is off by choice."},
		{[]Check{chosen}, true, 1, "FAILED (--strict): 1 rule is off by choice."},
	} {
		r := New(c.checks, Scanned{Repositories: []string{"shop"}}, nil, c.strict)
		if got := r.Text(text.Screen{}); r.Exit != c.exit || !strings.HasSuffix(got, c.last+"\n") {
			t.Errorf("want exit %d and %q, got exit %d and\n%s", c.exit, c.last, r.Exit, got)
		}
	}
}

func TestRows(t *testing.T) {
	t.Parallel()
	a, b := Row(Wired, CheckFile, "a"), Row(Wired, CheckFile, "b")
	withLine := func(c Check) Check {
		c.Line = "call ccx"
		return c
	}
	for want, checks := range map[string][]Check{
		"OK  wired     a and 1 more: fine":                                                      {a.OK("fine"), b.OK("fine")},
		"OK  wired     a: fine|OK  wired     b: good":                                           {a.OK("fine"), b.OK("good")},
		`RED wired     a|two\nlines|fix: repair it`:                                             {a.Is(Red, "two\nlines", "repair it")},
		"--  wired     a: unused|hint: use it":                                                  {a.Is(NotApplicable, "unused", "use it")},
		"--  wired     a|warning: odd|fix: look":                                                {a.Warns("odd", text.Prose("look"))},
		"OFF wired     a|no call|fix: add:|call ccx":                                            {withLine(a.Advises(Off, "no call", text.Run("add: ", "call ccx")))},
		"OFF wired     a|no call|fix: unset X|or make that hook there, with the line:|call ccx": {withLine(a.Advises(Off, "no call", text.Run("", "unset X")))},
	} {
		got := strings.NewReplacer("\n"+strings.Repeat(" ", margin), "|", "\n", "|").Replace(Rows(checks, text.Screen{}))
		if got != want+"|" {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestANarrowScreenBreaksAFixButNotItsCommand(t *testing.T) {
	t.Parallel()
	const lead, command = "once the disk is mounted again, run ", "some-tool --with 'several long arguments'"
	check := Row(Wired, CheckFile, "a").Advises(Red, "gone", text.Run(lead, command))
	if got := Rows([]Check{check}, text.Screen{Width: 40}); strings.Contains(got, lead) || !strings.Contains(got, command) {
		t.Error(got)
	}
	if check.Fix != lead+command {
		t.Errorf("the fix for JSON is %q", check.Fix)
	}
}

func TestDiagnosisPutsProblemsFirstAndFoldsThem(t *testing.T) {
	t.Parallel()
	checks := []Check{
		Row(Effective, CheckAttack, "push").Is(Red, "no hook", "install"), Row(Source, CheckSource, "ccx").OK("fine"),
		Row(Effective, CheckAttack, "claim").Is(Red, "no hook", "install"),
	}
	got := New(checks, Scanned{}, nil, false).Diagnosis(text.Screen{})
	if !strings.HasPrefix(got, "Problems\nRED effective push, claim\n") || !strings.Contains(got, questions[Source]) {
		t.Error(got)
	}
}
