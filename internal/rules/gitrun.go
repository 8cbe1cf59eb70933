package rules

import (
	"errors"
	"slices"
	"sync"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/agent/sessions"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
	"ccx/internal/worktree"
)

// GitHooks lists the git hooks that the table's rules need.
var GitHooks = []git.Hook{git.PrepareCommitMsg, git.CommitMsg, git.PostCommit, git.PostCheckout, git.PrePush}

// GitRun is one run of a git hook in a governed repository, as the rules see it.
type GitRun struct {
	Setting
	Hook  git.Hook
	Args  []string
	Input string // what git gave the hook on its stdin

	Caller    agent.Caller
	Git       git.Runner // sees what the git that started the hook sees
	Checkout  repo.Checkout
	Clone     repo.Clone
	InPrimary bool

	// Strayed is set after an agent's checkout has taken the primary from its expected branch.
	Strayed *Stray

	policy func() (policy.Policy, error)
}

// Stray is where a primary is, and where it belongs.
type Stray struct{ At, Expected worktree.Position }

// NewGitRun prepares a run in a checkout for the rules, if the checkout is governed.
func NewGitRun(setting Setting, checkout repo.Checkout, hook git.Hook, args []string, input string) (g GitRun, governed bool) {
	clone, governed := setting.Guards.Repositories.Governing(checkout)
	return GitRun{
		Setting: setting, Hook: hook, Args: args, Input: input, Caller: clients.Caller(setting.Host.Env), Git: git.InHook(setting.Host),
		Checkout: checkout, Clone: clone, InPrimary: setting.Guards.Repositories.IsPrimary(checkout),
		policy: sync.OnceValues(func() (policy.Policy, error) { return policy.Load(clone, setting.Host.Env) }),
	}, governed
}

// Repo is the run's repository. A broken policy leaves the defaults.
func (g GitRun) Repo() worktree.Repo {
	pol, _ := g.policy()
	return worktree.Repo{Clone: g.Clone, Policy: pol, Host: g.Host, Home: g.Home, Marks: g.Logs}
}

// Registry is where to look for the sessions.
func (g GitRun) Registry() sessions.Registry {
	return sessions.Registry{Env: g.Host.Env, Roots: g.Guards.ConfigRoots, Home: g.Logs, Self: g.Caller.Session}
}

func (g GitRun) midOperation() bool { return g.Git.MidOperation(g.Checkout.GitDir) }

// message is the content of the file that commit-msg is given.
func (g GitRun) message() (string, error) {
	if len(g.Args) == 0 {
		return "", errors.New("git named no message file")
	}
	message, err := disk.Read(disk.Join(g.Host.Dir, g.Args[0]), 1<<30) // commit -v puts the whole diff in it
	return string(message), err
}

// updates is what pre-push is given.
func (g GitRun) updates() ([]git.Update, error) {
	if len(g.Args) == 0 {
		return nil, errors.New("git named no remote")
	}
	return git.ParseUpdates(g.Input)
}

// pushed is the updates that send something.
func (g GitRun) pushed() ([]git.Update, error) {
	updates, err := g.updates()
	return slices.DeleteFunc(updates, git.Update.Deletes), err
}
