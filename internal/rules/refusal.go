package rules

import (
	"fmt"
	"strings"

	"ccx/internal/host"
	"ccx/internal/text"
)

// Refusal is a rule's "no".
type Refusal struct {
	Rule ID
	Why  string // what would have happened
	Next string // what to do instead
	// Commands run as printed. When Worktree is set, the command that makes one belongs here.
	Commands []text.Command
	Worktree bool
}

const opening = "ccx refused this ["

// Refuser returns the rule whose refusal a message holds, or "".
func Refuser(message string) ID {
	_, rest, _ := strings.Cut(message, opening)
	if id, _, found := strings.Cut(rest, "]: "); found {
		return ID(id)
	}
	return ""
}

// Text is the refusal as an agent or a person reads it, signed by the copy of ccx
// that decided. Only commands are indented, and no path or name can add a line.
func (r *Refusal) Text(by host.Identity, dialect text.Dialect) string {
	const longest = 600
	lines := []string{opening + string(r.Rule) + "]: " + text.Clip(text.Line(r.Why), longest), text.Clip(text.Line(r.Next), longest)}
	for _, command := range r.Commands {
		lines = append(lines, "    "+command.In(dialect))
	}
	return strings.Join(append(lines, fmt.Sprintf("(%s)", by)), "\n")
}
