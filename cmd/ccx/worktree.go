package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/text"
	"ccx/internal/worktree"
)

func (a app) worktreeCommand() *cli.Command {
	command := func(name, args, usage, description string, action func(*cli.Context, worktree.Repo) error, flags ...cli.Flag) *cli.Command {
		return a.inRepo(&cli.Command{Name: name, ArgsUsage: args, Usage: usage, Description: description, Flags: flags}, action)
	}
	return &cli.Command{
		Name:        "worktree",
		Usage:       "make, list and remove worktrees, and mend the primary",
		Description: `Example: cd "$(ccx worktree new login-fix)"`,
		Subcommands: []*cli.Command{
			command("new", "NAME", "make a worktree from the fresh trunk, and print its path",
				`Example: cd "$(ccx worktree new login-fix)"`, a.newWorktree),
			command("list", "", "show each checkout, who is in it and whether it is merged",
				"Exits 2 if it may have missed something.\n\nExample: ccx worktree list --json", a.listWorktrees),
			command("remove", "NAME", "remove a worktree that nobody needs, and keep its branch",
				"NAME is its branch, its folder's name or its path.\n\nExample: ccx worktree remove login-fix", a.removeWorktree,
				switchFlag("force", "save uncommitted work in a ref, and go ahead (people only)")),
			command("prune", "", "find the worktrees that are merged, clean and idle",
				"Example: git fetch && ccx worktree prune --apply", a.pruneWorktrees, switchFlag("apply", "remove them, with their branches")),
			command("rescue", "NAME", "move the primary's uncommitted work to a new worktree",
				"Prints the worktree's path. For an agent it only copies.\n\nExample: ccx worktree rescue login-fix --commit HEAD", a.rescueWork,
				listFlag("commit", "take the stray commit `REV` along")),
			command("restore", "", "put the primary back on its home branch", "Example: ccx worktree restore", a.restorePrimary),
		},
	}
}

func (a app) newWorktree(c *cli.Context, r worktree.Repo) error {
	made, err := r.New(c.Args().First())
	printMade(a, c, made.Path, made)
	return err
}

func (a app) rescueWork(c *cli.Context, r worktree.Repo) error {
	rescued, err := r.Rescue(c.Args().First(), c.StringSlice("commit"))
	printMade(a, c, rescued.Path, rescued)
	return err
}

// printMade prints the path alone, for cd to take, even if a later step has failed.
func printMade[T any](a app, c *cli.Context, path string, result T) {
	if path != "" && c.Bool("json") {
		printVersioned(a, result)
	} else if path != "" {
		a.print(path + "\n")
	}
}

func (a app) restorePrimary(c *cli.Context, r worktree.Repo) error {
	restored, err := r.Restore()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printVersioned(a, restored)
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

func (a app) removeWorktree(c *cli.Context, r worktree.Repo) error {
	removed, err := r.Remove(c.Args().First(), c.Bool("force"))
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printVersioned(a, removed)
		return nil
	}
	if a.say("Removed %s.", removed.Path); removed.Branch != "" {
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

func (a app) pruneWorktrees(c *cli.Context, r worktree.Repo) error {
	all, gaps, err := r.Prune(c.Bool("apply"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		printJSON(a, struct {
			Schema    int               `json:"schema"`
			Applied   bool              `json:"applied"`
			Worktrees []worktree.Pruned `json:"worktrees"`
			Gaps      []string          `json:"gaps"`
		}{1, c.Bool("apply"), all, gaps})
	} else {
		a.printPruned(all, c.Bool("apply"))
	}
	if slices.ContainsFunc(all, func(p worktree.Pruned) bool { return p.Fate == worktree.Failed }) {
		return exitCode(exitFailed)
	}
	return a.incomplete(c, gaps)
}

func (a app) listWorktrees(c *cli.Context, r worktree.Repo) error {
	listing, err := r.List()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printVersioned(a, listing)
	default:
		a.printListing(listing)
	}
	return a.incomplete(c, listing.Gaps)
}
