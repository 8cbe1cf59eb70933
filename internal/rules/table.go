// Package rules is the one table of ccx's rules, with the verdicts of those
// that judge tool calls. Matchers, git hooks and `ccx rules` all come from it.
package rules

import (
	"slices"
	"strings"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/probe"
)

// ID names a rule.
type ID string

// The rules.
const (
	SelfProtect    ID = "self-protect"
	PrimaryWrite   ID = "primary-write"
	ShellWrite     ID = "shell-write"
	PrimaryHead    ID = "primary-head"
	PrimaryCommit  ID = "primary-commit"
	PrimaryDiscard ID = "primary-discard"
	HookBypass     ID = "hook-bypass"
	WorktreeRemove ID = "worktree-remove"
	WorktreeHijack ID = "worktree-hijack"
	Dispatch       ID = "dispatch"
	Relocate       ID = "relocate"
	BlanketStage   ID = "blanket-stage"
	Collision      ID = "collision"
	Push           ID = "push"
	Claim          ID = "claim"
	Backstop       ID = "backstop"
	Sequence       ID = "sequence"
	Leak           ID = "leak"
	Selfheal       ID = "selfheal"
	Banner         ID = "banner"
	Announce       ID = "announce"
)

// Default is a rule's state before anyone chooses.
type Default string

// The defaults.
const (
	Always Default = "always" // cannot be disabled
	On     Default = "on"
	OptIn  Default = "opt-in"
)

// Posture is what a rule does when it cannot decide.
type Posture string

// The postures.
const (
	FailOpen   Posture = "open"
	FailClosed Posture = "closed"
)

// Rule is one row of the table. The manifest keeps a copy of the rows that it installed.
type Rule struct {
	ID      ID             `json:"id"`
	Default Default        `json:"default"`
	Tools   []client.Tool  `json:"tools,omitempty"`
	Hooks   []GitHook      `json:"gitHooks,omitempty"`
	Watches []GitHook      `json:"watches,omitempty"` // the further git hooks that only gather what it goes by
	Events  []client.Event `json:"events,omitempty"`  // of the client's, other than tool calls
	Posture Posture        `json:"fails"`
	Refuses string         `json:"refuses"`

	on     kinds
	judge  func(Action) *Refusal // package githooks has the checks that git runs
	probes func() []probe.Probe
	hatch  string
}

// Probes lists what the doctor fires at the rule. It is empty for a row from another release's table.
func (r Rule) Probes() []probe.Probe {
	if own, known := Find(r.ID); known && own.probes != nil {
		return own.probes()
	}
	return nil
}

// Does says what the rule does, to follow "it".
func (r Rule) Does() string {
	if deed, refusesNothing := strings.CutPrefix(r.Refuses, "nothing: "); refusesNothing {
		return deed
	}
	return "refuses " + r.Refuses
}

// Hatch is the variable by which a person gets past the rule, or "".
func (r Rule) Hatch() string { return r.hatch }

type kinds = []effects.Kind

var (
	fileTools  = client.FileTools
	shellTools = client.ShellTools
	bothTools  = slices.Concat(fileTools, shellTools)
)

// Table holds the rules in the order in which they are judged.
var Table = Set{
	{
		ID: SelfProtect, Default: Always, Tools: bothTools, Posture: FailOpen, Refuses: "changing ccx's own files, hooks, settings or policy",
		judge: selfProtect, probes: selfProtectProbes, on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore, effects.Install},
	},
	{
		ID: PrimaryWrite, Default: On, Tools: fileTools, Posture: FailOpen, Refuses: "editing a file in the primary",
		judge: changesFile, probes: primaryWriteProbes, on: kinds{effects.Write},
	},
	{
		ID: ShellWrite, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "changing a file in the primary from the shell",
		judge: changesFile, probes: shellWriteProbes, on: kinds{effects.Write, effects.Move, effects.Remove},
	},
	{
		ID: PrimaryHead, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "switching or renaming the primary's branch",
		judge: primaryHead, probes: primaryHeadProbes, on: kinds{effects.Switch, effects.Rename},
	},
	{
		ID: PrimaryCommit, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "committing, merging or rebasing in the primary",
		judge: primaryCommit, probes: primaryCommitProbes, on: kinds{effects.Commit},
	},
	{
		ID: PrimaryDiscard, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "reset, clean, stash and the like in the primary",
		judge: primaryDiscard, probes: primaryDiscardProbes, on: kinds{effects.Discard},
	},
	{
		ID: HookBypass, Default: On, Tools: bothTools, Posture: FailOpen, Refuses: "skipping or redirecting git's hooks",
		judge: hookBypass, probes: hookBypassProbes, on: kinds{effects.Bypass},
	},
	{
		ID: WorktreeRemove, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "removing a worktree that has uncommitted work or a live session",
		judge: worktreeRemove, probes: worktreeRemoveProbes, on: kinds{effects.Move, effects.Remove, effects.RemoveWorktree, effects.ForceWorktree},
	},
	{
		ID: WorktreeHijack, Default: On, Tools: shellTools, Posture: FailOpen, Refuses: "switching or resetting another session's worktree",
		judge: worktreeHijack, probes: worktreeHijackProbes, on: kinds{effects.Switch, effects.Rename, effects.Discard},
	},
	{
		ID: Dispatch, Default: On, Tools: []client.Tool{client.Agent, client.Workflow}, Posture: FailOpen,
		Refuses: "a subagent that would share the primary", judge: dispatch, probes: dispatchProbes, on: kinds{effects.Dispatch},
	},
	{
		ID: Relocate, Default: OptIn, Tools: []client.Tool{client.EnterWorktree}, Posture: FailOpen,
		Refuses: "moving a session with EnterWorktree", judge: relocate, probes: relocateProbes, on: kinds{effects.Relocate},
	},
	{
		ID: BlanketStage, Default: OptIn, Tools: shellTools, Posture: FailOpen, Refuses: "git add -A, -u or ., and git commit -a",
		judge: blanketStage, probes: blanketStageProbes, on: kinds{effects.StageAll},
	},
	{
		ID: Collision, Default: On, Tools: bothTools, Posture: FailOpen, Refuses: "editing a file that a live session has uncommitted",
		judge: collides, probes: collisionProbes, on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore},
	},
	{
		ID: Push, Default: On, Hooks: []GitHook{PrePush}, Posture: FailClosed,
		Refuses: "anyone's direct push to a protected ref", probes: pushProbes, hatch: effects.DirectPush,
	},
	{
		ID: Backstop, Default: On, Hooks: []GitHook{PrepareCommitMsg, CommitMsg}, Watches: []GitHook{PostCommit, PostCheckout}, Posture: FailClosed,
		Refuses: "an agent's commit in the primary, by any route", probes: backstopProbes,
	},
	{
		ID: Claim, Default: On, Hooks: []GitHook{CommitMsg, PrePush}, Watches: []GitHook{PrepareCommitMsg, PostCommit}, Posture: FailClosed,
		Refuses: "a commit for a #N that this worktree does not hold", probes: claimProbes,
	},
	{
		ID: Sequence, Default: On, Hooks: []GitHook{CommitMsg}, Posture: FailClosed,
		Refuses: "a reused, unallocated or unindexed sequence number", probes: sequenceProbes,
	},
	{
		ID: Leak, Default: OptIn, Hooks: []GitHook{PrePush}, Posture: FailClosed,
		Refuses: "pushing a home path or a private token", probes: leakProbes,
	},
	{
		ID: Selfheal, Default: On, Events: []client.Event{client.SessionStart}, Watches: []GitHook{PostCheckout}, Posture: FailOpen,
		Refuses: "nothing: restores a primary that an agent has moved", probes: selfhealProbes,
	},
	{
		ID: Banner, Default: On, Events: []client.Event{client.SessionStart}, Posture: FailOpen,
		Refuses: "nothing: tells a new session who else is here", probes: bannerProbes,
	},
	{
		ID: Announce, Default: On, Events: []client.Event{client.SessionStart, client.UserPromptSubmit}, Posture: FailOpen,
		Refuses: "nothing: delivers notes between sessions", probes: announceProbes,
	},
}

// Find returns the rule with an id.
func Find(id ID) (Rule, bool) {
	i := slices.IndexFunc(Table, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return Table[i], true
}
