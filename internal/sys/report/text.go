package report

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/sys/text"
)

// Text is verify's report for people.
func (r Report) Text(screen text.Screen) string {
	return Rows(r.Checks, screen) + screen.Fit(text.Paragraph(r.footer("The guards are installed and wired"))...)
}

// Diagnosis is the doctor's report for people: the problems, the warnings, and then the rest by layer.
func (r Report) Diagnosis(screen text.Screen) string {
	var b strings.Builder
	rest := r.Checks
	section := func(heading string, belongs func(Check) bool) {
		rows := slices.DeleteFunc(slices.Clone(rest), func(c Check) bool { return !belongs(c) })
		rest = slices.DeleteFunc(slices.Clone(rest), belongs)
		if len(rows) > 0 {
			b.WriteString("\n" + heading + "\n" + Rows(foldSubjects(rows), screen))
		}
	}
	section("Problems", Check.isProblem)
	section("Warnings", func(c Check) bool { return c.Warning })
	for _, layer := range layers {
		section(questions[layer], func(c Check) bool { return c.Layer == layer })
	}
	healthy := "The guards refuse what they must, and pass the rest"
	if slices.ContainsFunc(r.Checks, func(c Check) bool { return c.ID == CheckObeyed && c.Status == OK }) {
		healthy = "The guards refuse what they must, and the client obeys them"
	}
	if n := count(r.Checks, func(c Check) bool { return c.Warning }); n > 0 {
		healthy += ", but see the " + text.Count(n, "warning", "warnings") + " above"
	}
	return strings.TrimPrefix(b.String(), "\n") + screen.Fit(text.Paragraph(r.footer(healthy))...)
}

var questions = map[Layer]string{
	Source:    "Is this the ccx that was installed?",
	Installed: "Are its files as they were recorded?",
	Wired:     "Will git and the client call them?",
	Effective: "Do they refuse an attack, and pass its harmless twin?",
	Invoked:   "Are they really called, and obeyed?",
}

// foldSubjects keeps one row for a cause that spoils many probes.
func foldSubjects(checks []Check) []Check {
	return Fold(checks, func(c Check) bool { return c.isProblem() && (c.Layer == Effective || c.Layer == Invoked) })
}

// Fold joins the subjects of rows that are otherwise the same, among those that may be folded.
func Fold(checks []Check, may func(Check) bool) []Check {
	var folded []Check
	for _, check := range checks {
		alike := func(c Check) bool { return may(c) && may(check) && c.Detail == check.Detail && c.Fix == check.Fix }
		if i := slices.IndexFunc(folded, alike); i >= 0 {
			folded[i].Subject += ", " + check.Subject
		} else {
			folded = append(folded, check)
		}
	}
	return folded
}

func (r Report) footer(healthy string) string {
	var b strings.Builder
	s := r.Scanned
	fmt.Fprintf(&b, "\nScanned: %s, %s, %s, %s.\n",
		text.Count(len(s.Repositories), "repository", "repositories"), text.Count(len(s.Checkouts), "checkout", "checkouts"),
		text.Count(len(s.ConfigRoots)+len(s.AgentRoots), "config root", "config roots"),
		text.Count(len(s.SettingsFiles)+len(s.AgentRoots), "settings file", "settings files"))
	for _, rejected := range s.RejectedRoots {
		fmt.Fprintf(&b, "Not a config root: %s (%s).\n", text.Line(rejected.Path), rejected.Reason)
	}
	b.WriteString("Blind spots:\n")
	for _, spot := range r.BlindSpots {
		b.WriteString("  - " + spot + "\n")
	}
	b.WriteString(r.verdict(healthy) + "\n")
	return b.String()
}

func (r Report) verdict(healthy string) string {
	problems := count(r.Checks, Check.Fails)
	undetermined := count(r.Checks, func(c Check) bool { return c.Status == Undetermined })
	optOuts := r.optOuts()
	switch {
	case problems > 0:
		return "FAILED: " + text.Count(problems, "problem", "problems") + "."
	case r.Exit == 1:
		return "FAILED (--strict): " + optOuts + "."
	case undetermined > 0:
		return "UNDETERMINED: " + text.Count(undetermined, "check", "checks") + " could not be made."
	case len(r.Scanned.Repositories) == 0:
		return "ccx is installed and wired, but it governs no repository."
	case optOuts != "":
		return healthy + "; " + optOuts + "."
	}
	return healthy + "."
}

// optOuts sums up what is off by choice, or returns "".
func (r Report) optOuts() string {
	var parts []string
	if n := count(r.Checks, func(c Check) bool { return c.ByChoice && (c.ID == CheckRule || c.ID == CheckMode) }); n > 0 {
		parts = append(parts, text.Count(n, "rule is", "rules are")+" off by choice")
	}
	if slices.ContainsFunc(r.Checks, func(c Check) bool { return c.ID == CheckPause }) {
		parts = append(parts, "a pause is in force")
	}
	return strings.Join(parts, ", and ")
}

func count(checks []Check, match func(Check) bool) int {
	n := 0
	for _, check := range checks {
		if match(check) {
			n++
		}
	}
	return n
}
