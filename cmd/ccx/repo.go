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
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

const exitIncomplete = 2

// inRepo completes a command that works on the repository you stand in, or the one that --repo names.
func (a app) inRepo(command *cli.Command, action func(*cli.Context, worktree.Repo) error) *cli.Command {
	command.Flags = append(command.Flags, listFlag("repo", "act as if in the checkout at `PATH`"), jsonFlag())
	command.Action = func(c *cli.Context) error {
		r, err := a.openRepo(c)
		if err != nil {
			return err
		}
		return action(c, r)
	}
	return command
}

// checkout is the one that such a command acts in.
func (a app) checkout(c *cli.Context) repo.Checkout {
	path, _ := a.path(c, "repo") // openRepo has passed it
	checkout, _ := repo.Find(cmp.Or(path, a.Abs(".")))
	return checkout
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
	// An agent cannot mend the policy, and must all the same be able to leave the primary and to see the others.
	if r.Policy, err = config.Load(r.Clone, a.Env); err != nil && slices.Contains([]string{"new", "rescue", "status", "send"}, c.Command.Name) {
		r.Say(fmt.Sprintf("warning: going by the default policy, because of %v", err))
		err = nil
	}
	return r, err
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
