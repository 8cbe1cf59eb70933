package rules

import (
	"slices"

	"ccx/internal/client"
	"ccx/internal/effects"
	"ccx/internal/host"
)

type kinds = []effects.Kind

var (
	fileTools  = client.FileTools
	shellTools = client.ShellTools
	bothTools  = slices.Concat(fileTools, shellTools)
)

// Table holds the rules in the order in which they are judged.
var Table = Set{
	{
		ID: SelfProtect, Default: Always, Tools: bothTools, Posture: FailOpen,
		Refuses: "changing ccx's own files, hooks, settings or policy",
		judge:   selfProtect, probes: selfProtectProbes, placedOnly: true,
		on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore, effects.Install},
	},
	{
		ID: PrimaryWrite, Default: On, Tools: fileTools, Posture: FailOpen,
		Refuses: "editing a file in the primary",
		judge:   changesFile, probes: primaryWriteProbes, on: kinds{effects.Write},
	},
	{
		ID: ShellWrite, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "changing a file in the primary from the shell",
		judge:   changesFile, probes: shellWriteProbes, on: kinds{effects.Write, effects.Move, effects.Remove},
	},
	{
		ID: PrimaryHead, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "switching or renaming the primary's branch",
		judge:   primaryHead, probes: primaryHeadProbes, on: kinds{effects.Switch, effects.Rename},
	},
	{
		ID: PrimaryCommit, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "committing, merging or rebasing in the primary",
		judge:   primaryCommit, probes: primaryCommitProbes, on: kinds{effects.Commit},
	},
	{
		ID: PrimaryDiscard, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "reset, clean, stash and the like in the primary",
		judge:   primaryDiscard, probes: primaryDiscardProbes, on: kinds{effects.Discard},
	},
	{
		ID: HookBypass, Default: On, Tools: bothTools, Posture: FailOpen,
		Refuses: "skipping or redirecting git's hooks",
		judge:   hookBypass, probes: hookBypassProbes, on: kinds{effects.Bypass},
	},
	{
		ID: WorktreeRemove, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "removing a worktree that has uncommitted work or a live session",
		judge:   worktreeRemove, probes: worktreeRemoveProbes, forPeers: true,
		on: kinds{effects.Move, effects.Remove, effects.RemoveWorktree, effects.ForceWorktree},
	},
	{
		ID: WorktreeHijack, Default: On, Tools: shellTools, Posture: FailOpen,
		Refuses: "switching or resetting another session's worktree",
		judge:   worktreeHijack, probes: worktreeHijackProbes, forPeers: true,
		on: kinds{effects.Switch, effects.Rename, effects.Discard},
	},
	{
		ID: Dispatch, Default: On, Tools: []client.Tool{client.Agent, client.Workflow}, Posture: FailOpen,
		Refuses: "a subagent that would share the primary",
		judge:   dispatch, probes: dispatchProbes, on: kinds{effects.Dispatch},
	},
	{
		ID: Relocate, Default: OptIn, Tools: []client.Tool{client.EnterWorktree}, Posture: FailOpen,
		Refuses: "moving a session with EnterWorktree",
		judge:   relocate, probes: relocateProbes, on: kinds{effects.Relocate},
	},
	{
		ID: BlanketStage, Default: OptIn, Tools: shellTools, Posture: FailOpen,
		Refuses: "git add -A, -u or ., and git commit -a",
		judge:   blanketStage, probes: blanketStageProbes, on: kinds{effects.StageAll},
	},
	{
		ID: Collision, Default: On, Tools: bothTools, Posture: FailOpen,
		Refuses: "editing a file that a live session has uncommitted",
		judge:   collides, probes: collisionProbes, forPeers: true, placedOnly: true,
		on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore},
	},
	{
		ID: Push, Default: On, Hooks: []GitHook{PrePush}, Posture: FailClosed,
		Refuses: "anyone's direct push to a protected ref",
		check:   checkPush, probes: pushProbes, hatch: host.DirectPush,
	},
	{
		ID: Backstop, Default: On, Hooks: []GitHook{PrepareCommitMsg, CommitMsg}, Posture: FailClosed,
		Watches: []GitHook{PostCommit, PostCheckout},
		Refuses: "an agent's commit in the primary, by any route",
		check:   checkBackstop, probes: backstopProbes,
	},
	{
		ID: Claim, Default: On, Hooks: []GitHook{CommitMsg, PrePush}, Posture: FailClosed,
		Watches: []GitHook{PrepareCommitMsg, PostCommit},
		Refuses: "a commit for a #N that this worktree does not hold",
		check:   checkClaim, probes: claimProbes,
	},
	{
		ID: Sequence, Default: On, Hooks: []GitHook{CommitMsg}, Posture: FailClosed,
		Refuses: "a reused, unallocated or unindexed sequence number",
		check:   checkSequence, probes: sequenceProbes,
	},
	{
		ID: Leak, Default: OptIn, Hooks: []GitHook{PrePush}, Posture: FailClosed,
		Refuses: "pushing a home path or a private token",
		check:   checkLeak, probes: leakProbes,
	},
	{
		ID: Selfheal, Default: On, Events: []client.Event{client.SessionStart}, Posture: FailOpen,
		Watches: []GitHook{PostCheckout},
		Refuses: "nothing: restores a primary that an agent has moved",
		greet:   selfheal, probes: selfhealProbes,
	},
	{
		ID: Banner, Default: On, Events: []client.Event{client.SessionStart}, Posture: FailOpen,
		Refuses: "nothing: tells a new session who else is here",
		greet:   banner, probes: bannerProbes,
	},
	{
		ID: Announce, Default: On, Events: []client.Event{client.SessionStart, client.UserPromptSubmit}, Posture: FailOpen,
		Refuses: "nothing: delivers notes between sessions",
		greet:   announce, probes: announceProbes,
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
