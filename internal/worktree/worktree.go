// Package worktree makes, lists and removes a clone's worktrees, and mends its primary.
// Whatever takes something away first proves that it is kept elsewhere.
//
// Each command is a method of Repo, in the file of its name. The files that start with that name hold its steps.
package worktree

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

// schema is the version of the records that this package stores.
const schema = 1

const (
	hookPatience = 10 * time.Second
	lockPatience = 10 * time.Minute // others may be fetching, or checking out a large tree
)

// Repo is a clone, with what it takes to work on it.
type Repo struct {
	repo.Clone
	Policy   config.Config
	Host     host.Host
	Home     home.Dir // whose binary the advice names
	Marks    home.Dir // the same, but for the doctor's probes
	Registry sessions.Registry
	// Say tells the user what is going on, a line at a time.
	Say func(line string)
}

func (r Repo) sayf(format string, args ...any) { r.Say(fmt.Sprintf(format, args...)) }

// git is for what all checkouts share.
func (r Repo) git() git.Runner { return r.in(r.Name()) }

func (r Repo) in(dir string) git.Runner { return git.In(dir, r.Host.Env).Patient() }

// at names the git dir, since in a folder that has lost its .git, git would act on whatever lies above.
func (r Repo) at(checkout repo.Checkout) git.Runner {
	dir := checkout.Root
	if !disk.IsDir(dir) {
		dir = checkout.GitDir
	}
	return r.in(dir).Using("--git-dir="+checkout.GitDir, "--work-tree="+dir)
}

// runOn gives a command its paths on stdin, where there is no limit to their number and none is a pattern.
func runOn(g git.Runner, paths []string, args ...string) error {
	return g.Literal().Fed(paths).Run(append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
}

func (r Repo) stateDir() string { return r.Policy.StateDir(r.Clone) }

// lock keeps other ccx commands off the clone's worktrees. Parallel runs of git worktree add race on git's config.
func (r Repo) lock(patience time.Duration) (unlock func(), err error) {
	release, err := disk.LockWithin(filepath.Join(r.stateDir(), "worktrees.lock"), patience, nil)
	if err != nil {
		return nil, err
	}
	return func() {
		release()
		_ = os.Remove(r.stateDir()) // unless something is in it
	}, nil
}

// lockPrimary is lock for a command that cannot do without a primary.
func (r Repo) lockPrimary() (unlock func(), err error) {
	if r.Primary == "" {
		return nil, hint.With(fmt.Errorf("%s has no primary checkout that ccx knows of", r.Name()), "if it has one, run this there")
	}
	return r.lock(lockPatience)
}

// retryable makes sure that an error has some advice.
func retryable(err error) error {
	return hint.With(err, cmp.Or(hint.Of(err), "remove the cause, then try again"))
}
