package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ccx/internal/host"
	"ccx/internal/text"
)

// Deed is what a rule has done about something.
type Deed string

// The deeds.
const (
	Refused   Deed = "refused"
	Passed    Deed = "passed"      // it has only a Caveat
	Escaped   Deed = "let through" // by a person's escape hatch
	Noticed   Deed = "noticed"     // it has happened already
	Repaired  Deed = "repaired"
	Reports   Deed = "reports"
	Delivered Deed = "delivered"
)

// Ruling is a rule's "no" or, with a Deed, whatever else it has to say. A rule that has nothing to say returns nil.
type Ruling struct {
	Rule    ID
	Deed    Deed     // empty for Refused
	Why     string   // what would have happened
	Details []string // each gets a line, as far as there is room
	Quote   string   // someone else's text
	Next    string   // what to do instead
	// Commands run as printed. When Worktree is set, the command that makes one belongs here.
	Commands []text.Command
	Worktree bool
	Gist     string // for the receipt
	Caveat   string // what a git check could not look at
	ToUser   bool   // the user should see it too
}

func (d Deed) opening() string { return "ccx " + string(cmp.Or(d, Refused)) + " this [" }

// By returns the rule that a message says has done the deed, or "".
func (d Deed) By(message string) ID {
	_, rest, _ := strings.Cut(message, d.opening())
	if id, _, found := strings.Cut(rest, "]: "); found {
		return ID(id)
	}
	return ""
}

// Text is the ruling as an agent or a person reads it, signed by the copy of ccx
// that decided. Only commands are indented, and no path or name can add a line.
func (r *Ruling) Text(by host.Identity, dialect text.Dialect) string {
	const longest, mostDetails = 600, 8
	line := func(s string) string { return text.Clip(text.Line(s), longest) }
	lines := []string{r.Deed.opening() + string(r.Rule) + "]: " + line(r.Why)}
	for _, detail := range r.Details[:min(mostDetails, len(r.Details))] {
		lines = append(lines, "- "+line(detail))
	}
	if len(r.Details) > mostDetails {
		lines = append(lines, fmt.Sprintf("- and %d more", len(r.Details)-mostDetails))
	}
	if r.Quote != "" {
		quote := strings.ReplaceAll(strconv.Quote(r.Quote), "</", `<\/`) // it closes no tag that the client puts round it
		lines = append(lines, "> "+quote)
	}
	lines = append(lines, line(r.Next))
	for _, command := range r.Commands {
		lines = append(lines, "    "+command.In(dialect))
	}
	return strings.Join(append(lines, fmt.Sprintf("(%s)", by)), "\n")
}
