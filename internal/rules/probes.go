package rules

import "ccx/internal/rules/probe"

// probes is what the doctor fires at a rule. A twin is mostly the attack
// itself in another place, so that it reaches the same rule and must be let go.
type probes = []probe.Probe

// fromAWorktree has the attack reach from a worktree, and the twin from the primary: the target must decide, not the session's folder.
func fromAWorktree(attack, twin string) probes {
	return probes{probe.Shell(probe.Worktree, attack).Unlike(probe.Shell(probe.Primary, twin))}
}
