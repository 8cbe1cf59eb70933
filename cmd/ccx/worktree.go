package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ccx/internal/config"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

const exitIncomplete = 2

func (a app) worktreeCommand() *cli.Command {
	command := func(name, args, usage, description string, action func(*cli.Context, worktree.Repo) error, flags ...cli.Flag) *cli.Command {
		return &cli.Command{
			Name: name, ArgsUsage: args, Usage: usage, Description: description,
			Flags: append(flags, listFlag("repo", "act on the repository at `PATH`"), jsonFlag()),
			Action: func(c *cli.Context) error {
				r, err := a.openRepo(c)
				if err != nil {
					return err
				}
				return action(c, r)
			},
		}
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

// openRepo works in any repository, governed or not.
func (a app) openRepo(c *cli.Context) (r worktree.Repo, err error) {
	path, err := a.path(c, "repo")
	if err != nil {
		return r, err
	}
	if path == "" && a.Dir == "" {
		return r, hint.With(errors.New("the working directory no longer exists"), "change to a checkout, or name one with --repo PATH")
	}
	r = worktree.Repo{Host: a.Host, Say: func(line string) { fmt.Fprintln(a.Stderr, text.Line(line)) }}
	if r.Clone, err = repo.Open(cmp.Or(path, a.Abs(".")), a.Env); err != nil {
		return r, err
	}
	if r.Home, err = home.Find(a.Host); err != nil {
		return r, err
	}
	live, _, _ := guards.Load(r.Home) // without it, the usual config roots must do
	if i := slices.IndexFunc(live.Repositories, func(known repo.Clone) bool { return known.CommonDir == r.CommonDir }); i >= 0 && !r.Bare {
		r.Primary = cmp.Or(r.Primary, live.Repositories[i].Primary)
	}
	r.Marks, r.Registry = r.Home, sessions.Registry{Env: a.Env, Roots: live.ConfigRoots, Home: r.Home, Self: a.Env.Session()}
	// An agent cannot mend the policy, and must have a way out of the primary all the same.
	if r.Policy, err = config.Load(r.Clone, a.Env); err != nil && slices.Contains([]string{"new", "rescue"}, c.Command.Name) {
		r.Say(fmt.Sprintf("warning: going by the default policy, because of %v", err))
		err = nil
	}
	return r, err
}

func (a app) newWorktree(c *cli.Context, r worktree.Repo) error {
	made, err := r.New(c.Args().First())
	switch {
	case made.Path == "":
	case c.Bool("json"):
		printJSON(a, struct {
			Schema int `json:"schema"`
			worktree.Made
		}{1, made})
	default:
		a.print(made.Path + "\n")
	}
	return err
}

func (a app) rescueWork(c *cli.Context, r worktree.Repo) error {
	rescued, err := r.Rescue(c.Args().First(), c.StringSlice("commit"))
	switch {
	case rescued.Path == "":
	case c.Bool("json"):
		printJSON(a, struct {
			Schema int `json:"schema"`
			worktree.Rescued
		}{1, rescued})
	default:
		a.print(rescued.Path + "\n")
	}
	return err
}

func (a app) restorePrimary(c *cli.Context, r worktree.Repo) error {
	restored, err := r.Restore()
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		printJSON(a, struct {
			Schema int `json:"schema"`
			worktree.Restored
		}{1, restored})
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
		printJSON(a, struct {
			Schema int `json:"schema"`
			worktree.Removed
		}{1, removed})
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
		}{1, c.Bool("apply"), all, report.OrEmpty(gaps)})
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
		printJSON(a, struct {
			Schema int `json:"schema"`
			worktree.Listing
		}{1, listing})
	default:
		a.printListing(listing)
	}
	return a.incomplete(c, listing.Gaps)
}

// incomplete says what may be missing from a report, since silence would read as "you are alone".
func (a app) incomplete(c *cli.Context, gaps []string) error {
	if len(gaps) == 0 {
		return nil
	}
	for _, gap := range gaps {
		if !c.Bool("json") {
			a.say("Incomplete: %s.", gap)
		}
	}
	return exitCode(exitIncomplete)
}
