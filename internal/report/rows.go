package report

import (
	"fmt"
	"strings"

	"ccx/internal/text"
)

var colours = map[Status]string{OK: "32", Red: "1;31", Off: "1;33", Undetermined: "1;35", NotApplicable: "2"}

// margin is the width of a row's status and layer.
const margin = len("OFF installed ")

// Rows prints checks, each bad one with its fix. Rows that say the same of several
// subjects are folded into one, so that a healthy report fits on a screen however much it covers.
func Rows(checks []Check, screen text.Screen) string {
	checks = Fold(checks, func(c Check) bool { return c.Status == NotApplicable && (c.ID == CheckRule || c.ID == CheckFired) })
	type saying struct {
		id     ID
		detail string
	}
	healthy := func(c Check) bool { return c.Status == OK && c.ID != CheckAttack && c.ID != CheckObeyed }
	alike := map[saying]int{}
	for _, check := range checks {
		if healthy(check) {
			alike[saying{check.ID, check.Detail}]++
		}
	}
	var b strings.Builder
	for _, check := range checks {
		if key := (saying{check.ID, check.Detail}); healthy(check) {
			if alike[key] == 0 {
				continue
			} else if alike[key] > 1 {
				check.Subject += fmt.Sprintf(" and %d more", alike[key]-1)
			}
			alike[key] = 0
		}
		b.WriteString(check.text(screen))
	}
	return b.String()
}

func (c Check) text(screen text.Screen) string {
	lines := []string{c.Subject + ": " + c.Detail}
	if c.isProblem() || c.Warning {
		lines = []string{c.Subject, c.Detail}
	}
	switch fix, endsInLine := strings.CutSuffix(c.Fix, " "+c.Line); {
	case c.Line != "" && endsInLine:
		lines = append(lines, "fix: "+fix)
	case c.Line != "":
		lines = append(lines, "fix: "+fix, "or make that hook there, with the line:")
	case c.Fix != "" && (c.Status != NotApplicable || c.Warning):
		lines = append(lines, "fix: "+c.Fix)
	case c.Fix != "":
		lines = append(lines, "hint: "+c.Fix)
	}
	indent := strings.Repeat(" ", margin)
	for i, line := range lines {
		lines[i] = screen.Hang(indent+text.Line(line), margin)
	}
	if c.Line != "" {
		lines = append(lines, indent+text.Line(c.Line))
	}
	status := fmt.Sprintf("%-3s", c.Status)
	if screen.Colour {
		status = "\x1b[" + colours[c.Status] + "m" + status + "\x1b[0m"
	}
	return fmt.Sprintf("%s %-9s %s\n", status, c.Layer, strings.Join(lines, "\n")[margin:])
}
