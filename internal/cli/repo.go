package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent/sessions"
	"ccx/internal/cli/usage"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// openRepo is the repository that a command acts on, governed or not.
type openRepo struct {
	worktree.Repo
	here   repo.Checkout // its Root is empty in a git dir
	guards guards.Guards
	// policyErr says why Policy is the default one.
	policyErr error
}

// need is what a command requires of the repository.
type need int

const (
	// uncheckedPolicy leaves it to the command to report a broken policy.
	uncheckedPolicy need = iota
	// anyPolicy uses the defaults if the policy is broken. An agent cannot repair
	// it, and must still be able to leave the primary and to see the others.
	anyPolicy
	validPolicy
	validPolicyAndCheckout
)

var errNoCheckout = hint.With(errors.New("this is a git dir, not a checkout"), "run this in the worktree that does the work")

// inRepo completes a command that works on the repository you stand in, or the one that --repo names.
func (a app) inRepo(needs need, action func(*cli.Context, openRepo) error, command cli.Command) *cli.Command {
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
		case w.policyErr != nil && needs >= validPolicy:
			return w.policyErr
		case w.policyErr != nil && needs == anyPolicy:
			a.warn(fmt.Sprintf("going by the default policy, because of %v", w.policyErr))
		case w.here.Root == "" && needs == validPolicyAndCheckout:
			return errNoCheckout
		}
		return action(c, w)
	}
	return &command
}

func (a app) open(path string) (w openRepo, err error) {
	w.Host = a.Host
	w.Say = a.Show
	if w.Clone, err = repo.Open(path, a.Env); err != nil {
		return w, err
	}
	if w.Home, err = home.Find(a.Host); err != nil {
		return w, err
	}
	w.here, _ = repo.Find(path)
	w.guards, _, _ = guards.Load(w.Home) // without it, the usual config roots must do
	if known, governed := w.guards.Repositories.Governing(w.Main()); governed && (!w.Bare || known.HasTurnedBare()) {
		w.Primary, w.Bare = cmp.Or(w.Primary, known.Primary), false
	}
	w.Marks = w.Home
	w.Registry = sessions.Registry{Env: a.Env, Roots: w.guards.ConfigRoots, Home: w.Home, Self: a.caller().Session}
	w.Policy, w.policyErr = policy.Load(w.Clone, a.Env)
	return w, nil
}

// incomplete says what may be missing from a report, since silence would read as "you are alone".
func (a app) incomplete(c *cli.Context, gaps []text.Message) error {
	if len(gaps) == 0 {
		return nil
	}
	if !c.Bool("json") {
		for _, gap := range gaps {
			a.sayAll(gap.Prefix("Incomplete: "))
		}
	}
	return exitCode(exitIncomplete)
}
