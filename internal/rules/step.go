package rules

import (
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/store/marks"
	"ccx/internal/store/snapshot"
	"ccx/internal/team"
	"ccx/internal/worktree"
)

// Step is a change that a verdict needs, as data. Package enforce makes the changes, in order. Hooks run in parallel,
// so some steps can be lost to another hook; the later steps and the verdict itself are then dropped.
type Step interface{ isStep() }

type (
	// SetMark sets a mark.
	SetMark struct{ Mark marks.Mark }
	// WinMark sets a mark, and is lost if it was set already.
	WinMark struct{ Mark marks.Mark }
	// DropStalePasses clears the marks of commits that will have been pushed by now.
	DropStalePasses struct{ CommonDir string }

	// PostNote queues a note.
	PostNote struct {
		Notes team.Notes
		To    team.Address
		Note  team.Note
	}
	// DropNote removes a note that nobody will read.
	DropNote struct{ Envelope team.Envelope }
	// TakeNote removes a note to deliver it, and is lost if it has gone.
	TakeNote struct{ Envelope team.Envelope }
	// SetNoteAside is TakeNote for a corrupt note, which is kept.
	SetNoteAside struct{ Envelope team.Envelope }

	// ExcludeNest keeps a nested worktree out of the primary's git status.
	ExcludeNest struct {
		Repo worktree.Repo
		Root string
	}

	// TakeSnapshot records a primary before a call.
	TakeSnapshot struct {
		Store      snapshot.Store
		Call       string
		Clone      repo.Clone
		Background bool
	}
	// WatchInBackground keeps a snapshot for the session's later events.
	WatchInBackground struct{ Snapshot snapshot.Snapshot }
	// DropSnapshot removes one, and is lost if it has gone.
	DropSnapshot struct{ Snapshot snapshot.Snapshot }
	// KeepChange is DropSnapshot that also writes what has changed since to the holding area.
	KeepChange struct {
		Snapshot  snapshot.Snapshot
		Change    snapshot.Change
		Operation *holding.Operation
	}

	// RestorePrimary switches a primary back for a session that starts in Cwd. Then gives the verdict on how that went.
	RestorePrimary struct {
		Repo worktree.Repo
		Cwd  string
		Then func(worktree.Restored, error) *Verdict
	}
)

func (SetMark) isStep()           {}
func (WinMark) isStep()           {}
func (DropStalePasses) isStep()   {}
func (PostNote) isStep()          {}
func (DropNote) isStep()          {}
func (TakeNote) isStep()          {}
func (SetNoteAside) isStep()      {}
func (ExcludeNest) isStep()       {}
func (TakeSnapshot) isStep()      {}
func (WatchInBackground) isStep() {}
func (DropSnapshot) isStep()      {}
func (KeepChange) isStep()        {}
func (RestorePrimary) isStep()    {}
