package gate

import (
	"slices"

	"ccx/internal/disk"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// advise completes a refusal that sends the session to a worktree.
func (f facts) advise(refusal *rules.Refusal) *rules.Refusal {
	if !refusal.Worktree {
		return refusal
	}
	suggestion, ok := worktree.Suggest(f.clone, f.Policy().WorktreeLayout, f.call.Cwd, f.call.Session, f.Env)
	if !ok {
		refusal.Next = worktree.NeedsFirstCommit
		return refusal
	}
	refusal.Next += f.existingWorktrees(suggestion.Earlier)
	refusal.Commands = []text.Command{suggestion.Command}
	return refusal
}

// existingWorktrees leads up to the command that makes a new one.
func (f facts) existingWorktrees(earlier string) string {
	const mostNamed = 3
	if own, _ := repo.Find(disk.Resolve(f.call.Cwd)); own.Linked() && own.CommonDir == f.clone.CommonDir && own.Root != "" {
		return " You are in one: " + own.Root + ". If you need another:"
	}
	if earlier != "" {
		return " You have one: " + earlier + ". If you need another:"
	}
	roots := slices.DeleteFunc(f.clone.Checkouts(), func(root string) bool { return disk.Same(root, f.clone.Primary) })
	if len(roots) == 0 {
		return " This makes one:"
	}
	return " Use one of these only if it is yours: " + text.Some(roots, mostNamed) + ". This makes a new one:"
}
