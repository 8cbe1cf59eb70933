package rules

import (
	"cmp"
	"fmt"
	"strings"

	"ccx/internal/host"
	"ccx/internal/text"
)

// Deed is what a rule has done about something.
type Deed string

// The deeds.
const (
	Refused  Deed = "refused"
	Noticed  Deed = "noticed" // it has happened already
	Repaired Deed = "repaired"
)

// Refusal is a rule's "no" or, with a Deed, whatever else it has to say.
type Refusal struct {
	Rule ID
	Deed Deed   // empty for Refused
	Why  string // what would have happened
	Next string // what to do instead
	// Commands run as printed. When Worktree is set, the command that makes one belongs here.
	Commands []text.Command
	Worktree bool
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

// Text is the refusal as an agent or a person reads it, signed by the copy of ccx
// that decided. Only commands are indented, and no path or name can add a line.
func (r *Refusal) Text(by host.Identity, dialect text.Dialect) string {
	const longest = 600
	lines := []string{r.Deed.opening() + string(r.Rule) + "]: " + text.Clip(text.Line(r.Why), longest), text.Clip(text.Line(r.Next), longest)}
	for _, command := range r.Commands {
		lines = append(lines, "    "+command.In(dialect))
	}
	return strings.Join(append(lines, fmt.Sprintf("(%s)", by)), "\n")
}
