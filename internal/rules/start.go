package rules

import (
	"ccx/internal/client"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/sessions"
	"ccx/internal/worktree"
)

// Start is the start of a session in a governed repository.
type Start struct {
	worktree.Repo
	Call      client.Call
	Checkout  repo.Checkout
	InPrimary bool
	Roster    func() sessions.Roster
	// Drift lists what a quick verify finds wrong.
	Drift func() []report.Check
}
