package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/cli/usage"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// removingCommands are the worktree commands that take something away or overwrite it.
func (a app) removingCommands() []*cli.Command {
	return []*cli.Command{
		a.inRepo(validPolicy, a.removeWorktree, cli.Command{
			Name: "remove", ArgsUsage: string(worktreeKind), Usage: "set aside a worktree that nobody needs, and keep its branch",
			Description: "WORKTREE is a branch, a folder's name or a path. ccx undo brings it back.",
			UsageText:   "ccx worktree remove login-fix",
			Flags:       []cli.Flag{usage.Switch("force", "go ahead despite uncommitted work, and save it in a ref too (people only)")},
		}),
		a.inRepo(validPolicy, a.pruneWorktrees, cli.Command{
			Name: "prune", Usage: "find the worktrees that are merged, clean and idle",
			UsageText: "git fetch && ccx worktree prune --apply",
			Flags: []cli.Flag{
				usage.Switch("apply", "remove them, with their branches"),
				usage.Value("idle", "count a worktree as idle after `AGE` (90m, 12h, 7d, 2w) instead of a day"),
			},
		}),
		a.inRepo(anyPolicy, a.rescueWork, cli.Command{
			Name: "rescue", ArgsUsage: "NAME", Usage: "move the primary's uncommitted work to a new worktree",
			Description: "Prints the worktree's path. For an agent it only copies.",
			UsageText:   "ccx worktree rescue login-fix --commit HEAD",
			Flags:       []cli.Flag{usage.List("commit", "take the stray commit `REV` along (can be repeated)"), layoutFlag()},
		}),
		a.inRepo(validPolicy, a.restorePrimary, cli.Command{
			Name: "restore", Usage: "put the primary back on its expected branch", UsageText: "ccx worktree restore",
		}),
	}
}

func (a app) rescueWork(c *cli.Context, w openRepo) error {
	if err := w.applyLayout(c); err != nil {
		return err
	}
	rescued, err := w.Rescue(c.Args().First(), c.StringSlice("commit"))
	printMade(a, c, rescued.Path, struct {
		versioned
		worktree.Rescued
	}{v1, rescued})
	return err
}

func (a app) restorePrimary(c *cli.Context, w openRepo) error {
	restored, err := w.Restore()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Restored
		}{v1, restored})
	case restored.From == restored.To:
		a.say("The primary is already on %s.", restored.To)
	default:
		a.say("The primary is back on %s, from %s.", restored.To, restored.From)
		if restored.Kept != "" {
			a.say("The detached commits are kept as %s.", restored.Kept)
		}
		a.sayRun("To reverse this: ", w.UndoCommand(restored.Undo))
	}
	return nil
}

func (a app) removeWorktree(c *cli.Context, w openRepo) error {
	removed, err := w.Remove(c.Args().First(), c.Bool("force"))
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Removed
		}{v1, removed})
	default:
		a.printRemoved(w, removed)
	}
	return nil
}

func (a app) printRemoved(w openRepo, removed worktree.Removed) {
	a.say("Removed %s.", removed.Path)
	if removed.Branch != "" {
		a.say("Its branch, %s, stays.", removed.Branch)
	}
	if len(removed.Released) > 0 {
		a.say("Released its claims: %s.", text.List(removed.Released))
	}
	if len(removed.Dropped) > 0 {
		a.say("Deleted, since they can be rebuilt: %s.", text.Some(removed.Dropped, 5))
	}
	if len(removed.Refs) > 0 {
		a.say("Saved as %s.", text.List(removed.Refs))
	}
	if len(removed.Kept) > 0 {
		a.say("These ignored files are kept too: %s.", text.Some(removed.Kept, 5))
	}
	a.say("It is set aside %s. To get it back:", howLong(removed.Keep))
	a.sayRun("    ", w.UndoCommand(removed.Undo))
}

func (a app) pruneWorktrees(c *cli.Context, w openRepo) error {
	idle, err := age(c, "idle", worktree.DefaultIdle)
	if err != nil {
		return err
	}
	all, gaps, err := w.Prune(c.Bool("apply"), idle)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			Applied   bool              `json:"applied"`
			Worktrees []worktree.Pruned `json:"worktrees"`
			Gaps      []text.Message    `json:"gaps"`
		}{v1, c.Bool("apply"), all, gaps})
	} else {
		a.printPruned(w, all, c.Bool("apply"))
	}
	if slices.ContainsFunc(all, func(p worktree.Pruned) bool { return p.Fate == worktree.Failed }) {
		return exitCode(exitFailed)
	}
	return a.incomplete(c, gaps)
}
