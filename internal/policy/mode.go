package policy

import (
	"fmt"
	"maps"
	"slices"

	"ccx/internal/sys/text"
)

// Mode is what happens to an action that a rule objects to.
type Mode string

// The modes.
const (
	Deny Mode = "deny" // it is refused
	Ask  Mode = "ask"  // the user decides; if nobody can, it is refused
	Warn Mode = "warn" // it goes ahead with a warning
	Off  Mode = "off"  // it goes ahead
)

// Modes lists them, the strictest first.
var Modes = []Mode{Deny, Ask, Warn, Off}

// RuleIDs lists the rules to which the policy gives a mode, in order. Package rules knows whether they exist.
func (p Policy) RuleIDs() []RuleID { return slices.Sorted(maps.Keys(p.Rules)) }

// modeFault describes the first mode that ccx does not know, or returns "".
func (p Policy) modeFault() string {
	for _, id := range p.RuleIDs() {
		if mode := p.Rules[id]; !slices.Contains(Modes, mode) {
			const fault = "gives %.100q the unknown mode %.100q; the nearest is %q (the modes are %s)"
			return fmt.Sprintf(fault, id, mode, text.Nearest(string(mode), Modes), text.List(Modes))
		}
	}
	return ""
}
