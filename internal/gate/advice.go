package gate

import (
	"slices"

	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// advise completes a refusal that sends the session to a worktree.
func (f facts) advise(refusal *rules.Ruling) *rules.Ruling {
	if !refusal.Worktree {
		return refusal
	}
	r := worktree.Repo{Clone: f.clone, Policy: f.Policy(), Host: host.Host{Env: f.Env}, Home: f.Home, Marks: f.Logs}
	suggestion, ok := r.Suggest(f.call.Session)
	switch inPrimary := f.Guards.Repositories.IsPrimary(f.Checkout); {
	case !ok:
		refusal.Next = worktree.NeedsFirstCommit
	case inPrimary && f.By == "git commit" && f.git().Operation(f.clone.CommonDir) == "" && r.HasWork():
		if suggestion.Earlier != "" {
			refusal.Next += " You have one: " + suggestion.Earlier + "."
		}
		refusal.Next += " This makes one with a copy of the primary's uncommitted work, and prints its path:"
		refusal.Commands = []text.Command{r.Command(f.call.Cwd, "rescue", suggestion.Name)}
	case inPrimary && f.Kind == effects.Switch && r.AstrayByAgent() && !r.HasWork():
		refusal.Next = "An agent has moved it already. The first command puts it back, and the second makes a worktree of your own:"
		refusal.Commands = []text.Command{r.Command(f.call.Cwd, "restore"), r.Command(f.call.Cwd, "new", suggestion.Name)}
	default:
		refusal.Next += f.existingWorktrees(suggestion.Earlier)
		refusal.Commands = []text.Command{r.Command(f.call.Cwd, "new", suggestion.Name)}
	}
	return refusal
}

// existingWorktrees leads up to the command that makes a new one.
func (f facts) existingWorktrees(earlier string) string {
	const mostNamed, makes = 3, " and prints its path:"
	own, _ := repo.Find(disk.Resolve(f.call.Cwd))
	if own.Linked() && own.CommonDir == f.clone.CommonDir && own.Root != "" && own != f.Checkout {
		return " You are in one: " + own.Root + ". This makes another," + makes
	}
	if earlier != "" && earlier != f.Checkout.Root {
		return " You have one: " + earlier + ". This makes another," + makes
	}
	offLimits := func(root string) bool { return disk.Same(root, f.clone.Primary) || root == f.Checkout.Root }
	roots := slices.DeleteFunc(f.clone.Checkouts(), offLimits)
	if len(roots) == 0 {
		return " This makes one," + makes
	}
	return " Use one of these only if it is yours: " + text.Some(roots, mostNamed) + ". This makes a new one," + makes
}
