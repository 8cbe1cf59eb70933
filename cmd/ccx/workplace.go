package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/internal/config"
	"ccx/internal/guards"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/repo"
	"ccx/internal/sessions"
	"ccx/internal/text"
	"ccx/internal/usage"
	"ccx/internal/worktree"
)

// workplace is the repository that a command acts on, governed or not.
type workplace struct {
	worktree.Repo
	here   repo.Checkout // its Root is empty in a git dir
	guards guards.Guards
	// policyFault says why Policy is the default one.
	policyFault error
}

// need is what a command cannot do without.
type need int

const (
	// anyPolicy goes on by the defaults if the policy is broken. An agent cannot mend
	// it, and must all the same be able to leave the primary and to see the others.
	anyPolicy need = iota
	soundPolicy
	checkoutToo
)

var errNoCheckout = hint.With(errors.New("this is a git dir, not a checkout"), "run this in the worktree that does the work")

// inRepo completes a command that works on the repository you stand in, or the one that --repo names.
func (a app) inRepo(needs need, action func(*cli.Context, workplace) error, command cli.Command) *cli.Command {
	command.Flags = append(command.Flags, usage.List("repo", "act as if in the checkout at `PATH`"), jsonFlag())
	command.Action = func(c *cli.Context) error {
		path, err := a.path(c, "repo")
		if err != nil {
			return err
		}
		if path == "" && a.Dir == "" {
			return hint.With(errNoDir, "change to a checkout, or name one with --repo PATH")
		}
		w, err := a.open(cmp.Or(path, a.Abs(".")))
		switch {
		case err != nil:
			return err
		case w.policyFault != nil && needs >= soundPolicy:
			return w.policyFault
		case w.policyFault != nil:
			a.warn(fmt.Sprintf("going by the default policy, because of %v", w.policyFault))
		case w.here.Root == "" && needs == checkoutToo:
			return errNoCheckout
		}
		return action(c, w)
	}
	return &command
}

func (a app) open(path string) (w workplace, err error) {
	w.Host = a.Host
	w.Say = func(line string) { a.Tell(text.Line(line)) }
	if w.Clone, err = repo.Open(path, a.Env); err != nil {
		return w, err
	}
	if w.Home, err = home.Find(a.Host); err != nil {
		return w, err
	}
	w.here, _ = repo.Find(path)
	w.guards, _, _ = guards.Load(w.Home) // without it, the usual config roots must do
	if known, governed := w.guards.Repositories.Governing(w.Main()); governed && !w.Bare {
		w.Primary = cmp.Or(w.Primary, known.Primary)
	}
	w.Marks = w.Home
	w.Registry = sessions.Registry{Env: a.Env, Roots: w.guards.ConfigRoots, Home: w.Home, Self: a.Env.Session()}
	w.Policy, w.policyFault = config.Load(w.Clone, a.Env)
	return w, nil
}

// incomplete says what may be missing from a report, since silence would read as "you are alone".
func (a app) incomplete(c *cli.Context, gaps []string) error {
	if len(gaps) == 0 {
		return nil
	}
	if !c.Bool("json") {
		for _, gap := range gaps {
			a.say("Incomplete: %s", gap)
		}
	}
	return exitCode(exitIncomplete)
}
