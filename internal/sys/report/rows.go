package report

import (
	"fmt"
	"strings"

	"ccx/internal/sys/text"
)

var colours = map[Status]string{OK: "32", Red: "1;31", Off: "1;33", Undetermined: "1;35", NotApplicable: "2"}

// margin is the width of a row's status and layer.
const margin = len("OFF installed ")

// Rows prints checks, each bad one with its fix.
func Rows(checks []Check, screen text.Screen) string {
	var b strings.Builder
	for _, check := range checks {
		b.WriteString(check.text(screen))
	}
	return b.String()
}

// messages is what a row says, a line each.
func (c Check) messages() text.Messages {
	lines := text.Messages{text.Prose(c.Subject + ": " + c.Detail)}
	if c.Subject == "" {
		lines = text.Messages{text.Prose(c.Detail)}
	} else if c.isProblem() || c.Warning {
		lines = text.Messages{text.Prose(c.Subject), text.Prose(c.Detail)}
	}
	switch {
	case c.Line != "" && c.Advice.Command == c.Line:
		return append(lines, text.Prose("fix: "+strings.TrimSpace(c.Advice.Before)), text.Run("", c.Line))
	case c.Line != "":
		return append(lines, c.Advice.Prefix("fix: "), text.Prose("or make that hook there, with the line:"), text.Run("", c.Line))
	case c.Fix == "":
		return lines
	case c.Status != NotApplicable || c.Warning:
		return append(lines, c.Advice.Prefix("fix: "))
	}
	return append(lines, c.Advice.Prefix("hint: "))
}

func (c Check) text(screen text.Screen) string {
	var lines []string
	for _, m := range c.messages() {
		lines = append(lines, screen.Hang(m.Prefix(strings.Repeat(" ", margin)), margin))
	}
	status := fmt.Sprintf("%-3s", c.Status)
	if screen.Colour {
		status = "\x1b[" + colours[c.Status] + "m" + status + "\x1b[0m"
	}
	return fmt.Sprintf("%s %-9s %s\n", status, c.Layer, strings.Join(lines, "\n")[margin:])
}
