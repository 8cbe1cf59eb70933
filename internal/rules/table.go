package rules

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/sys/host"
)

type (
	kinds   = []effects.Kind
	origins = []agent.Origin
	moments = []agent.Moment
)

var (
	fileTools = origins{agent.FileTool}
	shells    = origins{agent.Shell}
	both      = origins{agent.FileTool, agent.Shell}
)

// Table holds the rules in the order in which they are judged. It is set by init, because rules look at the table too.
var Table Set

func init() {
	for _, rule := range rows() {
		Table = append(Table, rule.described())
	}
}

func rows() Set {
	return Set{
		{
			ID: SelfProtect, Default: Always, origins: both,
			Refuses: "changing ccx's own files, hooks, settings or policy",
			judge:   selfProtect, probes: selfProtectProbes, placedOnly: true,
			on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore, effects.Install, effects.Undo},
		},
		{
			ID: PrimaryWrite, Default: On, origins: fileTools,
			Refuses: "editing a file in the primary",
			judge:   changesFile, probes: primaryWriteProbes, on: kinds{effects.Write, effects.Remove},
		},
		{
			ID: ShellWrite, Default: On, origins: shells,
			Refuses: "changing a file in the primary from the shell",
			judge:   changesFile, probes: shellWriteProbes, on: kinds{effects.Write, effects.Move, effects.Remove},
		},
		{
			ID: PrimaryHead, Default: On, origins: shells,
			Refuses: "switching or renaming the primary's branch",
			judge:   primaryHead, probes: primaryHeadProbes, on: kinds{effects.Switch, effects.Rename},
		},
		{
			ID: PrimaryCommit, Default: On, origins: shells,
			Refuses: "committing, merging or rebasing in the primary",
			judge:   primaryCommit, probes: primaryCommitProbes, on: kinds{effects.Commit},
		},
		{
			ID: PrimaryDiscard, Default: On, origins: shells,
			Refuses: "reset, clean, stash and the like in the primary",
			judge:   primaryDiscard, probes: primaryDiscardProbes, on: kinds{effects.Discard},
		},
		{
			ID: HookBypass, Default: On, origins: both,
			Refuses: "skipping or redirecting git's hooks",
			judge:   hookBypass, probes: hookBypassProbes, on: kinds{effects.Bypass},
		},
		{
			ID: WorktreeRemove, Default: On, origins: shells,
			Refuses: "removing a worktree that has uncommitted work or a live session",
			judge:   worktreeRemove, probes: worktreeRemoveProbes, forPeers: true,
			on: kinds{effects.Move, effects.Remove, effects.RemoveWorktree, effects.ForceWorktree},
		},
		{
			ID: WorktreeHijack, Default: On, origins: shells,
			Refuses: "switching or resetting another session's worktree",
			judge:   worktreeHijack, probes: worktreeHijackProbes, forPeers: true,
			on: kinds{effects.Switch, effects.Rename, effects.Discard},
		},
		{
			ID: Dispatch, Default: On, origins: origins{agent.Subagent},
			Refuses: "a subagent that would share the primary",
			judge:   dispatch, probes: dispatchProbes, on: kinds{effects.Dispatch},
		},
		{
			ID: Relocate, Default: OptIn, origins: origins{agent.Relocation},
			Refuses: "moving a session with EnterWorktree",
			judge:   relocate, probes: relocateProbes, on: kinds{effects.Relocate},
		},
		{
			ID: BlanketStage, Default: OptIn, origins: shells,
			Refuses: "git add -A, -u or ., and git commit -a",
			judge:   blanketStage, probes: blanketStageProbes, on: kinds{effects.StageAll},
		},
		{
			ID: Collision, Default: On, origins: both,
			Refuses: "an edit that overlaps a live session's uncommitted change",
			judge:   collides, probes: collisionProbes, forPeers: true, placedOnly: true, slow: true,
			on: kinds{effects.Write, effects.Move, effects.Remove, effects.Restore},
		},
		{
			ID: Push, Default: On, Hooks: []git.Hook{git.PrePush}, origins: shells,
			Refuses: "anyone's direct push to a protected ref",
			check:   checkPush, probes: pushProbes, hatch: host.DirectPush,
			judge: judgePush, on: kinds{effects.Push},
		},
		{
			ID: SharedState, Default: On, origins: shells, moments: moments{agent.BeforeCall},
			Refuses: "destroying someone else's stash entry, branch or worktree, or the only copy of some work",
			judge:   sharedState, speak: noteDeletedWorktrees, probes: sharedStateProbes, forPeers: true,
			on: kinds{effects.Stash, effects.Push, effects.DeleteRef, effects.PruneWorktree, effects.Remove, effects.RemoveWorktree},
		},
		{
			ID: Backstop, Default: On, Hooks: []git.Hook{git.PrepareCommitMsg, git.CommitMsg},
			Watches: []git.Hook{git.PostCommit, git.PostCheckout},
			Refuses: "an agent's commit in the primary, by any route",
			check:   checkBackstop, notice: noticeSwitch, probes: backstopProbes,
		},
		{
			ID: Claim, Default: On, Hooks: []git.Hook{git.CommitMsg, git.PrePush},
			Watches: []git.Hook{git.PrepareCommitMsg, git.PostCommit},
			Refuses: "a commit for a #N that this worktree does not hold",
			check:   checkClaim, probes: claimProbes,
		},
		{
			ID: Sequence, Default: On, Hooks: []git.Hook{git.CommitMsg},
			Refuses: "a reused, unallocated or unindexed sequence number",
			check:   checkSequence, probes: sequenceProbes,
		},
		{
			ID: Leak, Default: OptIn, Hooks: []git.Hook{git.PrePush},
			Refuses: "pushing a home path or a private token",
			check:   checkLeak, probes: leakProbes,
		},
		{
			ID: Watch, Default: On, moments: moments{agent.Start, agent.Prompt, agent.BeforeCall, agent.AfterCall}, after: shells,
			does:  "reports what a call changed in the primary, and makes that undoable",
			speak: watch, probes: watchProbes,
		},
		{
			ID: Selfheal, Default: On, moments: moments{agent.Start, agent.AfterCall}, after: shells, // to know when a call ends
			Watches: []git.Hook{git.PostCheckout},
			does:    "restores a primary that an agent has moved",
			speak:   selfheal, probes: selfhealProbes,
		},
		{
			ID: Banner, Default: On, moments: moments{agent.Start, agent.BeforeCall, agent.AfterCall}, after: origins{agent.Relocation},
			does:  "tells a new session who else is here",
			speak: banner, probes: bannerProbes,
		},
		{
			ID: Announce, Default: On, moments: moments{agent.Start, agent.Prompt, agent.BeforeCall},
			does:  "delivers notes between sessions",
			speak: announce, probes: announceProbes,
		},
	}
}

// Find returns the rule with an id.
func Find(id ID) (Rule, bool) {
	i := slices.IndexFunc(Table, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return Table[i], true
}
