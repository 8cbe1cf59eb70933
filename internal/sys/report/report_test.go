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
		{[]Check{ok, row.Warns("", text.Prose(""))}, true, 0, "The guards are installed and wired, but see the 1 warning above."},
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

func TestProblemsComeFirstWithOneRowForEachCause(t *testing.T) {
	t.Parallel()
	skipped := func(checkout, rule string) Check {
		c := Row(Wired, CheckHooksPath, checkout).Is(Off, "about "+rule, "add a line for "+rule)
		c.Line, c.Cause = "a line", &Cause{Key: "k", Detail: "git looks elsewhere", Advice: text.Prose("unset it"), Lost: []string{rule}}
		return c
	}
	r := New([]Check{
		Row(Source, CheckSource, "ccx").OK("fine"), skipped("a", "push"), skipped("a", "claim"), skipped("b", "push"),
		Row(Effective, CheckAttack, "x").Is(Red, "no hook", "install"), Row(Effective, CheckAttack, "y").Is(Red, "no hook", "install"),
		Row(Effective, CheckAttack, "z").Is(Red, "another cause", "install"), Row(Effective, CheckAttack, "w").OK("fine"),
		Row(Installed, CheckFile, "1").OK("fine"), Row(Installed, CheckPolicy, "2").Remarks("a list is empty"),
	}, Scanned{}, nil, false)
	got := strings.NewReplacer("\n"+strings.Repeat(" ", margin), "|").Replace(r.Text(text.Screen{}))
	const want = `OFF wired     a, b|UNWIRED push, claim: git looks elsewhere|fix: unset it
RED effective x, y|no hook|fix: install
RED effective z|another cause|fix: install

OK  source    ccx: fine
OK  installed ccx's files are as recorded
OK  installed 2: a list is empty
OK  effective 1 other check passes
`
	if !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "FAILED: 3 problems.\n") {
		t.Error(got)
	}
	if all := r.Verbose(text.Screen{}); strings.Count(all, "\nOFF") != 3 || strings.Count(all, "a line\n") != 3 {
		t.Error(all)
	}
}
