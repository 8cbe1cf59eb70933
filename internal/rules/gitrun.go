package rules

import (
	"slices"
	"strings"
	"time"

	"ccx/internal/config"
	"ccx/internal/git"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/worktree"
)

// GitRun is one run of a git hook in a governed repository.
type GitRun struct {
	Facts     GitFacts
	Hook      GitHook
	Args      []string
	Env       host.Env
	Now       time.Time
	Home      home.Dir
	Logs      home.Dir   // has the marks: Home, but for the doctor's probes
	Git       git.Runner // sees what the git that started the hook sees
	Checkout  repo.Checkout
	Clone     repo.Clone
	InPrimary bool
}

// GitFacts answers the questions about a hook's run that cost a file or a process.
type GitFacts interface {
	Policy() (config.Config, error)
	// Repo is the clone, for advice. A broken policy leaves the defaults.
	Repo() worktree.Repo
	// Message is the file that commit-msg is given.
	Message() (string, error)
	// Subject is a message's first paragraph as git will store it, on one line.
	Subject(message string) string
	// MidOperation reports whether the commit is a step of a merge, squash merge,
	// rebase, cherry-pick or revert, which a refusal would leave half done.
	MidOperation() bool
	// Updates is what pre-push is given.
	Updates() ([]Update, error)
}

// Update is one ref that a push would change.
type Update struct{ Source, NewID, Ref, OldID string }

func (u Update) creates() bool { return isNull(u.OldID) }

func (u Update) deletes() bool { return isNull(u.NewID) }

func isNull(id string) bool { return strings.Trim(id, "0") == "" }

// pushed is the updates that send something.
func (g GitRun) pushed() ([]Update, error) {
	updates, err := g.Facts.Updates()
	return slices.DeleteFunc(updates, Update.deletes), err
}

// outgoing returns a git, and the arguments for it, that select the pushed commits which the remote is
// not known to have. One git serves all, as a push may have thousands of refs. published matches the remotes that count.
func (g GitRun) outgoing(updates []Update, published string) (git.Runner, []string) {
	var revisions []string
	for _, u := range updates {
		revisions = append(revisions, u.NewID)
		if !u.creates() {
			revisions = append(revisions, "^"+u.OldID)
		}
	}
	return g.Git.Patient().FedLines(revisions), []string{"--ignore-missing", "--stdin", "--not", "--remotes=" + published + "/*"}
}
