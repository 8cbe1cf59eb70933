package worktree

import (
	"fmt"
	"regexp"
	"strings"

	"ccx/internal/git"
	"ccx/internal/store/holding"
)

func branchRef(branch string) string { return "refs/heads/" + branch }

func remoteRef(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
}

func (r Repo) hasBranch(branch string) bool { return r.git().Resolves(branchRef(branch)) }

// dropBranch takes back a branch that ccx has just tried to make, if it got that far.
func (r Repo) dropBranch(branch string) {
	_ = r.git().Run("branch", "--delete", "--force", "--", branch)
}

func (r Repo) revList(args ...string) ([]string, error) {
	out, err := r.git().Output(append([]string{"rev-list"}, args...)...)
	return strings.Fields(out), err
}

// orphaned reports whether no branch, tag or remote's branch is known to hold a commit.
func (r Repo) orphaned(commit string) bool {
	unheld, err := r.revList("--max-count=1", commit, "--not", "--branches", "--tags", "--remotes")
	return err != nil || len(unheld) > 0
}

// keep gives a commit a new ref below refs/ccx, named with the time. It outlasts the entry, unless that is undone.
func (r Repo) keep(e *holding.Entry, kind, name, commit string) (ref string, err error) {
	plain := regexp.MustCompile(`[^\w-]+`).ReplaceAllString(name, "-")
	stem := "refs/ccx/" + kind + "/" + plain[:min(len(plain), 100)] + r.Host.Now().UTC().Format(holding.TimeLayout)
	ref = stem
	for n := 2; r.git().Resolves(ref); n++ {
		ref = fmt.Sprint(stem, "-", n)
	}
	return ref, e.SetRef(holding.Ref{Name: holding.Path(ref), After: commit})
}

// ownCommits lets ccx make a commit for a user who has set no identity.
var ownCommits = []string{
	"GIT_AUTHOR_NAME=ccx", "GIT_AUTHOR_EMAIL=ccx@localhost", "GIT_COMMITTER_NAME=ccx", "GIT_COMMITTER_EMAIL=ccx@localhost",
}

// commitTree makes a commit of ccx's own, which is on no branch.
func commitTree(g git.Runner, message, tree string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.With(ownCommits...).Output(append(args, tree)...)
}
