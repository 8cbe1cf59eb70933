package worktree

import (
	"errors"
	"slices"
	"strings"

	"ccx/internal/policy"
	"ccx/internal/sys/hint"
)

// trunk is the branch that work starts from and returns to.
type trunk struct {
	branch string
	remote string // empty if the clone has none
}

func (t trunk) local() string { return branchRef(t.branch) }

func (t trunk) fetched() string { return remoteRef(t.remote, t.branch) }

// refs lists the trunk's refs that exist: the fetched one, then the local one.
func (r Repo) refs(t trunk) []string {
	return slices.DeleteFunc([]string{t.fetched(), t.local()}, func(ref string) bool { return !r.git().Resolves(ref) })
}

var (
	errNoTrunk  = hint.With(errors.New("cannot tell which branch is the trunk"), `name it as "trunk" in `+policy.FileName)
	errNoCommit = hint.With(errors.New("the repository has no commit yet"), "make the first commit, then try again")
)

// trunk finds the branch that the policy names, else the remote's default branch, else main or master.
func (r Repo) trunk() (trunk, error) {
	remotes, err := r.remotes()
	if err != nil {
		return trunk{}, err
	}
	if name := r.Policy.Trunk; name != "" && name != "auto" {
		return r.namedTrunk(shortRef(name), remotes), nil
	}
	remote := usualRemote(remotes)
	head, _, _ := r.git().Query("symbolic-ref", "--quiet", remoteRef(remote, "HEAD"))
	for _, branch := range []string{strings.TrimPrefix(head, remoteRef(remote, "")), "main", "master"} {
		if t := (trunk{branch, remote}); branch != "" && len(r.refs(t)) > 0 {
			return t, nil
		}
	}
	return trunk{}, errNoTrunk
}

// namedTrunk takes the remote from the name, else from the branch's upstream.
func (r Repo) namedTrunk(name string, remotes []string) trunk {
	if remote, branch, ok := strings.Cut(name, "/"); ok && slices.Contains(remotes, remote) {
		return trunk{branch, remote}
	}
	if tracked := r.git().Config("branch." + name + ".remote"); slices.Contains(remotes, tracked) {
		return trunk{name, tracked}
	}
	return trunk{name, usualRemote(remotes)}
}

func (r Repo) remotes() ([]string, error) {
	out, err := r.git().Output("remote")
	return strings.Fields(out), err
}

func usualRemote(remotes []string) string {
	switch {
	case len(remotes) == 0:
		return ""
	case slices.Contains(remotes, "origin"):
		return "origin"
	}
	return remotes[0]
}

// TrunkRefs lists the fetched and the local trunk, as far as they exist.
func (r Repo) TrunkRefs() []string {
	t, err := r.trunk()
	if err != nil {
		return nil
	}
	return r.refs(t)
}
