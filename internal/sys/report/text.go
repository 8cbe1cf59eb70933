package report

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/sys/text"
)

// Text is the report for people: one row for each cause of trouble, and then one for all that is well at each layer.
func (r Report) Text(screen text.Screen) string {
	problems, warnings := ByCause(r.where(Check.isProblem)), ByCause(r.where(func(c Check) bool { return c.Warning }))
	trouble := Rows(slices.Concat(problems, warnings), screen)
	if trouble != "" {
		trouble += "\n"
	}
	var rest []Check
	for _, layer := range layers {
		rest = append(rest, r.summary(layer)...)
	}
	const mostSpots = 7
	if more := len(r.BlindSpots) - mostSpots; more > 1 {
		r.BlindSpots = append(slices.Clone(r.BlindSpots[:mostSpots]), fmt.Sprintf("and %d more, which --verbose lists", more))
	}
	return trouble + Rows(rest, screen) + screen.Fit(text.Paragraph(r.footer(problems))...)
}

// Verbose is Text with every row.
func (r Report) Verbose(screen text.Screen) string {
	return Rows(r.Checks, screen) + screen.Fit(text.Paragraph(r.footer(r.where(Check.isProblem)))...)
}

func (r Report) where(keep func(Check) bool) []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return !keep(c) })
}

// summary counts a layer's healthy rows in one, and adds those that are neither that nor trouble.
func (r Report) summary(layer Layer) (rows []Check) {
	own := r.where(func(c Check) bool { return c.Layer == layer })
	switch healthy := count(own, func(c Check) bool { return c.Status == OK }); {
	case healthy == 0:
	case slices.ContainsFunc(own, Check.isProblem):
		rows = append(rows, Row(layer, "", "").OK(text.Count(healthy, "other check passes", "other checks pass")))
	case layer == Source:
		rows = append(rows, own[0])
	default:
		rows = append(rows, Row(layer, "", "").OK(r.allIsWell(layer)))
	}
	isFired := func(c Check) bool { return c.ID == CheckFired && !c.Warning }
	rows = append(rows, ByCause(slices.DeleteFunc(slices.Clone(own), func(c Check) bool {
		return c.isProblem() || c.Warning || c.Status == OK && !c.Notable || isFired(c)
	}))...)
	if fired := slices.DeleteFunc(own, func(c Check) bool { return !isFired(c) }); len(fired) > 0 {
		latest := slices.MaxFunc(fired, func(a, b Check) int { return a.Time.Compare(b.Time) })
		if latest.Time.IsZero() {
			latest.Subject, latest.Detail = "", "no session or commit has used the hooks yet"
		}
		rows = append(rows, latest)
	}
	return rows
}

func (r Report) allIsWell(layer Layer) string {
	proven := func(id ID) int {
		return count(r.Checks, func(c Check) bool { return c.Layer == layer && c.ID == id && c.Status == OK })
	}
	switch {
	case layer == Installed && len(r.Scanned.Repositories) > 0:
		return "ccx's files, and its hooks in " + text.Some(r.Scanned.Repositories, 2) + ", are as recorded"
	case layer == Installed:
		return "ccx's files are as recorded"
	case layer == Wired:
		return "git and the agents are set to call those hooks"
	case layer == Effective && proven(CheckProjectHook) > 0:
		return fmt.Sprintf("%s and %s did their job when tried", text.Count(proven(CheckAttack), "rule", "rules"),
			text.Count(proven(CheckProjectHook), "project hook", "project hooks"))
	case layer == Effective:
		return text.Count(proven(CheckAttack), "rule", "rules") + " did their job when tried, and let harmless work pass"
	}
	return "each real client called ccx and obeyed it, in " + text.Count(proven(CheckObeyed), "trial", "trials")
}

// headline is the last line of a report that has no problem.
func (r Report) headline() string {
	has := func(id ID) bool {
		return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.ID == id && c.Status == OK })
	}
	line := "The guards are installed and wired"
	switch {
	case has(CheckObeyed):
		line = "The guards refuse what they must, and the client obeys them"
	case has(CheckAttack):
		line = "The guards refuse what they must, and pass the rest"
	}
	if n := len(ByCause(r.where(func(c Check) bool { return c.Warning }))); n > 0 {
		line += ", but see the " + text.Count(n, "warning", "warnings") + " above"
	}
	return line
}

// footer says what was and was not looked at, and sums up the problems that were shown.
func (r Report) footer(shown []Check) string {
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
	b.WriteString(r.verdict(shown) + "\n")
	return b.String()
}

func (r Report) verdict(shown []Check) string {
	problems := count(shown, Check.Fails)
	undetermined := count(shown, func(c Check) bool { return c.Status == Undetermined })
	healthy, optOuts := r.headline(), r.optOuts()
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
