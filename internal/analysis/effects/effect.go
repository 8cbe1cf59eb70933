package effects

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/analysis/argv"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
)

// Kind is a sort of effect.
type Kind string

// The kinds of effect.
const (
	none    Kind = ""
	Run     Kind = "run"      // a git command that does none of the below
	Launch  Kind = "launch"   // starts a program, in the folder at Path, that ccx cannot see into
	Mention Kind = "mention"  // names the primary at Path, in a command that ccx cannot wholly see into
	PutBack Kind = "put-back" // has ccx undo put something back
	Match   Kind = "match"    // runs a command that one of a project's guards names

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
	Undo           Kind = "undo"            // has ccx undo do what only a person may

	Push          Kind = "push"           // sets or deletes refs of another repository
	Stash         Kind = "stash"          // adds to the stash, or takes from it
	DeleteRef     Kind = "delete-ref"     // deletes a ref, whether or not it is merged
	PruneWorktree Kind = "prune-worktree" // has git forget the worktree that was at Path

	Install  Kind = "install"  // installs or uninstalls ccx, or makes an exception to its rules
	Dispatch Kind = "dispatch" // starts an agent that shares the checkout and can write
	Relocate Kind = "relocate" // moves the session into a worktree
)

// Effect is one thing that a tool call would do.
type Effect struct {
	Kind     Kind
	Origin   agent.Origin
	By       string      // the tool, program or git verb, in ccx's own words
	Verb     argv.Word   // git's; "" for a Restore, a file that git writes, or a peer's branch
	Operands []argv.Word // of a git verb. They are the user's text
	Options  []string    // of a git verb, without their values
	// Path is resolved: the file, or the folder acted in. A name in it may be
	// argv.Unknown. It is "" if not even the checkout can be known.
	Path     string
	Checkout repo.Checkout // the innermost one; zero outside any

	Tree           bool      // it reaches all that is below Path
	Missing        bool      // nothing is at Path before the call
	Result         argv.Text // what the file would hold afterwards
	Foreign        bool      // a Restore takes it from another commit than HEAD
	Means          string    // how a Bypass does it, in ccx's own words
	GitWouldRefuse bool      // git would itself refuse a RemoveWorktree that lost uncommitted work
	Plan           bool      // a Write is the client's own, of its plan
	Global         bool      // it is not tied to a repository

	Guard  policy.RuleID // of a Match
	Unsure bool          // a Match depends on a word that is only known when the command runs

	Remote       argv.Word     // of a Push: its name, or else its URL
	Destinations []Destination // of a Push in a governed clone
	Stash        StashStep
	Ref          argv.Word // the full name of what a DeleteRef deletes
	RefsMoved    bool      // before a DeleteRef or a Push, the call may have made or moved a ref
	OwnUpstream  bool      // a Commit is a pull of the branch's own counterpart
	Expires      bool      // a PruneWorktree only happens if the worktree has been unused for some time
}

// changesCheckout reports whether an effect of this kind can change a checkout's files, index or HEAD.
func (k Kind) changesCheckout() bool {
	return !slices.Contains([]Kind{Run, Launch, Mention, PutBack, Match, Push, Stash, DeleteRef, PruneWorktree}, k)
}

// Shown is the path for people.
func (e Effect) Shown() string { return argv.Word(e.Path).Shown() }

// Takes reports whether the effect takes Path away.
func (e Effect) Takes() bool { return e.Kind == Remove || e.Kind == Move || e.Kind == RemoveWorktree }

// Works reports whether the effect is work in its checkout, as opposed to something done to the checkout or beside it.
func (e Effect) Works() bool {
	return slices.Contains([]Kind{Write, Move, Remove, Restore, Switch, Rename, Commit, Discard, StageAll}, e.Kind)
}
