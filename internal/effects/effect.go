package effects

import (
	"slices"

	"ccx/internal/argv"
	"ccx/internal/repo"
)

// Kind is a sort of effect.
type Kind string

// The kinds of effect.
const (
	none Kind = ""
	Run  Kind = "run" // a git command that does none of the below

	Write   Kind = "write"   // makes or changes the file at Path
	Move    Kind = "move"    // takes Path to another place
	Remove  Kind = "remove"  // deletes Path
	Restore Kind = "restore" // has git put another version of a named file in place

	Switch   Kind = "switch"    // points HEAD elsewhere
	Rename   Kind = "rename"    // renames the checked-out branch
	Commit   Kind = "commit"    // changes the history of the checked-out branch
	Discard  Kind = "discard"   // overwrites uncommitted work, the index or the stash
	StageAll Kind = "stage-all" // stages files without naming them
	Bypass   Kind = "bypass"    // keeps git from running its hooks

	RemoveWorktree Kind = "remove-worktree" // has git remove or move the worktree at Path
	ForceWorktree  Kind = "force-worktree"  // has ccx remove a worktree of the clone at Path, whatever is in it

	Install  Kind = "install"  // installs or uninstalls ccx
	Dispatch Kind = "dispatch" // starts an agent that shares the checkout and can write
	Relocate Kind = "relocate" // moves the session into a worktree
)

// Effect is one thing that a tool call would do.
type Effect struct {
	Kind    Kind
	By      string   // the tool, program or git verb, in ccx's own words
	Options []string // of a git verb, without their values
	// Path is resolved: the file, or the folder acted in. A name in it may be
	// argv.Unknown. It is "" if not even the checkout can be known.
	Path     string
	Checkout repo.Checkout // the innermost one; zero outside any

	Tree    bool      // it reaches all that is below Path
	Missing bool      // nothing is at Path before the call
	Result  argv.Text // what the file would hold afterwards
	Foreign bool      // a Restore takes it from another commit than HEAD
	Means   string    // how a Bypass does it, in ccx's own words
	Careful bool      // git would itself refuse a RemoveWorktree that lost uncommitted work
	Global  bool      // it is not tied to a repository
}

// Shown is the path for people.
func (e Effect) Shown() string { return argv.Word(e.Path).Shown() }

// Takes reports whether the effect takes Path away.
func (e Effect) Takes() bool { return e.Kind == Remove || e.Kind == Move || e.Kind == RemoveWorktree }

// Works reports whether the effect is work in its checkout, as opposed to something done to the checkout or beside it.
func (e Effect) Works() bool {
	return slices.Contains([]Kind{Write, Move, Remove, Restore, Switch, Rename, Commit, Discard, StageAll}, e.Kind)
}
