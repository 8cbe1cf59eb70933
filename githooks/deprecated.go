package githooks

import (
	"ccx/internal/git/repo"
	"ccx/internal/sys/host"
)

// Annex is the name that 0.1.0 used.
//
// Deprecated: Use [ChainedHookDir].
type Annex = ChainedHookDir

// Annexes is the name that 0.1.0 used.
//
// Deprecated: Use [Slot.ChainedDirs].
func (s Slot) Annexes() (annexes []ChainedHookDir, next ChainedHookDir) { return s.ChainedDirs() }

// Trace is the name that 0.1.0 used.
//
// Deprecated: Use [FindRoutes].
func Trace(clone repo.Clone, checkout, binary string, env host.Env) ([]Route, error) {
	return FindRoutes(clone, checkout, binary, env)
}

// Lay is the name that 0.1.0 used.
//
// Deprecated: Use [Route.CopyTo].
func (r Route) Lay(clone repo.Clone, env host.Env) error { return r.CopyTo(clone, env) }
