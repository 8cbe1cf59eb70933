package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/text"
	"ccx/internal/usage"
	"ccx/internal/worktree"
)

func (a app) worktreeCommand() *cli.Command {
	const example = `cd "$(ccx worktree new login-fix)"`
	return &cli.Command{
		Name:      "worktree",
		Usage:     "make, list and remove worktrees, and mend the primary",
		UsageText: example,
		Subcommands: []*cli.Command{
			a.inRepo(anyPolicy, a.newWorktree, cli.Command{
				Name: "new", ArgsUsage: "NAME", Usage: "make a worktree from the fresh trunk, and print its path", UsageText: example,
			}),
			a.inRepo(soundPolicy, a.listWorktrees, cli.Command{
				Name: "list", Usage: "show each checkout, who is in it and whether it is merged",
				Description: "Exits 2 if it may have missed something.", UsageText: "ccx worktree list --json",
			}),
			a.inRepo(soundPolicy, a.removeWorktree, cli.Command{
				Name: "remove", ArgsUsage: string(worktreeKind), Usage: "remove a worktree that nobody needs, and keep its branch",
				Description: "WORKTREE is a branch, a folder's name or a path.", UsageText: "ccx worktree remove login-fix",
				Flags: []cli.Flag{usage.Switch("force", "save uncommitted work in a ref, and go ahead (people only)")},
			}),
			a.inRepo(soundPolicy, a.pruneWorktrees, cli.Command{
				Name: "prune", Usage: "find the worktrees that are merged, clean and idle",
				UsageText: "git fetch && ccx worktree prune --apply",
				Flags:     []cli.Flag{usage.Switch("apply", "remove them, with their branches")},
			}),
			a.inRepo(anyPolicy, a.rescueWork, cli.Command{
				Name: "rescue", ArgsUsage: "NAME", Usage: "move the primary's uncommitted work to a new worktree",
				Description: "Prints the worktree's path. For an agent it only copies.",
				UsageText:   "ccx worktree rescue login-fix --commit HEAD",
				Flags:       []cli.Flag{usage.List("commit", "take the stray commit `REV` along (can be repeated)")},
			}),
			a.inRepo(soundPolicy, a.restorePrimary, cli.Command{
				Name: "restore", Usage: "put the primary back on its home branch", UsageText: "ccx worktree restore",
			}),
		},
	}
}

func (a app) newWorktree(c *cli.Context, w workplace) error {
	made, err := w.New(c.Args().First())
	printMade(a, c, made.Path, struct {
		versioned
		worktree.Made
	}{v1, made})
	return err
}

func (a app) rescueWork(c *cli.Context, w workplace) error {
	rescued, err := w.Rescue(c.Args().First(), c.StringSlice("commit"))
	printMade(a, c, rescued.Path, struct {
		versioned
		worktree.Rescued
	}{v1, rescued})
	return err
}

// printMade prints the path alone, for cd to take, even if a later step has failed.
func printMade[T any](a app, c *cli.Context, path string, result T) {
	if path != "" && c.Bool("json") {
		printJSON(a, result)
	} else if path != "" {
		a.print(path + "\n")
	}
}

func (a app) restorePrimary(c *cli.Context, w workplace) error {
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
	}
	return nil
}

func (a app) removeWorktree(c *cli.Context, w workplace) error {
	removed, err := w.Remove(c.Args().First(), c.Bool("force"))
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Removed
		}{v1, removed})
		return nil
	}
	a.say("Removed %s.", removed.Path)
	if removed.Branch != "" {
		a.say("Its branch, %s, stays.", removed.Branch)
	}
	if len(removed.Released) > 0 {
		a.say("Released its claims: %s.", text.List(removed.Released))
	}
	if len(removed.Refs) > 0 {
		a.say("Saved as %s. To get it back:", text.List(removed.Refs))
		for _, command := range removed.Recover {
			a.say("    %s", command)
		}
	}
	return nil
}

func (a app) pruneWorktrees(c *cli.Context, w workplace) error {
	all, gaps, err := w.Prune(c.Bool("apply"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		printJSON(a, struct {
			versioned
			Applied   bool              `json:"applied"`
			Worktrees []worktree.Pruned `json:"worktrees"`
			Gaps      []string          `json:"gaps"`
		}{v1, c.Bool("apply"), all, gaps})
	} else {
		a.printPruned(all, c.Bool("apply"))
	}
	if slices.ContainsFunc(all, func(p worktree.Pruned) bool { return p.Fate == worktree.Failed }) {
		return exitCode(exitFailed)
	}
	return a.incomplete(c, gaps)
}

func (a app) listWorktrees(c *cli.Context, w workplace) error {
	listing, err := w.List()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			versioned
			worktree.Listing
		}{v1, listing})
	default:
		a.printListing(listing)
	}
	return a.incomplete(c, listing.Gaps)
}
