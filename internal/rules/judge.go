package rules

import (
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/effects"
	"ccx/internal/home"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Action is an effect with the facts that rules need about its place.
type Action struct {
	effects.Effect
	Home      home.Dir
	Clone     repo.Clone // zero unless the effect is in a governed repository
	InPrimary bool

	// These cost a file or a process, so only a rule that needs them asks.
	Policy       func() config.Config
	Ignored      func() bool
	DeadWorktree func() bool
	PolicyFile   func() string // behind any symlink
	OwnWorktree  func() string // the one of this clone that the session sits in, if any
}

// Refusal is a rule's "no".
type Refusal struct {
	Rule ID
	Why  string // what would have happened
	Next string // what to do instead
	// Commands run as printed. When Worktree is set, the command that makes one belongs here.
	Commands []string
	Worktree bool
}

// Judge returns the refusal of the first enabled rule that objects to an action, or nil.
func Judge(action Action, enabled []ID) *Refusal {
	for _, rule := range Table {
		if rule.judge == nil || rule.Default != Always && !slices.Contains(enabled, rule.ID) {
			continue
		}
		if refusal := rule.judge(action); refusal != nil {
			refusal.Rule = rule.ID
			return refusal
		}
	}
	return nil
}

// String is the refusal as an agent or a person reads it. No path or name in it can add a line.
func (r *Refusal) String() string {
	lines := []string{"ccx refused this [" + string(r.Rule) + "]: " + text.Line(r.Why), text.Line(r.Next)}
	for _, command := range r.Commands {
		lines = append(lines, "    "+text.Line(command))
	}
	return strings.Join(lines, "\n")
}
