// Package worktree makes, sets up, lands and removes a clone's worktrees, and repairs its primary.
// Before it deletes or overwrites anything, it makes sure that there is a copy.
//
// Each command is a method of Repo, in the file of its name. The files that start with that name hold its steps.
package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/agent/sessions"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// schema is the version of the records that this package stores.
const schema = 1

const (
	hookTimeout  = 10 * time.Second
	lockTimeout  = 10 * time.Minute // others may be fetching, or checking out a large tree
	queueTimeout = 24 * time.Hour   // others are running commands of the project, which have no time limit
)

const (
	mostPaths = 200 // on one command line
	mostNames = 10  // of files in one message
)

// Repo is a clone, with everything that the commands need to work on it.
type Repo struct {
	repo.Clone
	Policy   policy.Policy
	Host     host.Host
	Home     home.Dir // holds the installed binary
	Marks    home.Dir // where marks are kept: Home, except in the doctor's probes
	Registry sessions.Registry
	// Say tells the user what is going on, a line at a time.
	Say func(lines ...text.Message)
}

// caller is who runs the command or the hook.
func (r Repo) caller() agent.Caller { return clients.Caller(r.Host.Env) }

func (r Repo) sayf(format string, args ...any) { r.Say(text.Prose(fmt.Sprintf(format, args...))) }

// git runs git on what all checkouts share, such as refs and config.
func (r Repo) git() git.Runner { return r.in(r.Name()) }

func (r Repo) in(dir string) git.Runner { return git.In(dir, r.Host.Env).NoTimeout() }

// at runs git in a checkout. It names the git dir, because in a folder that has lost its .git, git would use the repository above it.
func (r Repo) at(checkout repo.Checkout) git.Runner {
	dir := checkout.Root
	if !disk.IsDir(dir) {
		dir = checkout.GitDir
	}
	return r.in(dir).Using("--git-dir="+checkout.GitDir, "--work-tree="+dir)
}

// runOn gives a command its paths on stdin, where there is no limit to their number and none is a pattern.
func runOn(g git.Runner, paths []string, args ...string) error {
	return g.Literal().WithPaths(paths).Run(append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
}

func (r Repo) stateDir() string { return r.Policy.StateDir(r.Clone) }

// Claims returns the clone's claims.
func (r Repo) Claims() team.Claims { return team.Claims(r.stateDir()) }

// Notes returns the notes that wait for the clone's sessions.
func (r Repo) Notes() team.Notes { return team.Notes(r.stateDir()) }

// lock keeps other ccx commands off the clone's worktrees. Parallel runs of git worktree add race on git's config.
func (r Repo) lock(timeout time.Duration) (unlock func(), err error) {
	return r.lockState("worktrees.lock", timeout, nil)
}

// lockState takes a lock in the state folder. waiting, if it is not nil, is called when another command has the lock.
func (r Repo) lockState(name string, timeout time.Duration, waiting func()) (unlock func(), err error) {
	release, err := disk.LockWithin(filepath.Join(r.stateDir(), name), timeout, waiting)
	if err != nil {
		return nil, err
	}
	return func() {
		release()
		_ = os.Remove(r.stateDir()) // unless something is in it
	}, nil
}

// sayOnce returns a function that says a line the first time that it is called.
func (r Repo) sayOnce(line string) func() { return sync.OnceFunc(func() { r.Say(text.Prose(line)) }) }

// lockPrimary is lock for a command that needs a primary.
func (r Repo) lockPrimary() (unlock func(), err error) {
	if r.Primary == "" {
		return nil, hint.With(fmt.Errorf("%s has no primary checkout that ccx knows of", r.Name()), "if it has one, run this there")
	}
	return r.lock(lockTimeout)
}

// retryable makes sure that an error has some advice.
func retryable(err error) error {
	return hint.Default(err, "remove the cause, then try again")
}

// advise gives an error a hint that ends with a command to run.
func advise(err error, words string, command text.Command) error {
	return hint.Run(err, words+": ", command.String())
}

// sayRun tells the user something that ends with a command to run.
func (r Repo) sayRun(words string, command text.Command) {
	r.Say(text.Run(words+": ", command.String()))
}

// gitCommand is a git command for the user to run on a checkout, from any folder.
func gitCommand(c repo.Checkout, args ...string) text.Command {
	return append(text.Command{"git", "-C", c.Root}, args...)
}
