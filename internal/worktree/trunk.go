package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccx/internal/config"
	"ccx/internal/hint"
)

// trunk is the branch that work starts from and returns to.
type trunk struct {
	branch string
	remote string // empty if the clone has none
}

func (t trunk) local() string { return "refs/heads/" + t.branch }

func (t trunk) fetched() string { return "refs/remotes/" + t.remote + "/" + t.branch }

// refs lists those that exist, the remote's first.
func (r Repo) refs(t trunk) []string {
	return slices.DeleteFunc([]string{t.fetched(), t.local()}, func(ref string) bool { return !r.git().Resolves(ref) })
}

var (
	errNoTrunk  = hint.With(errors.New("cannot tell which branch is the trunk"), `name it as "trunk" in `+config.FileName)
	errNoCommit = hint.With(errors.New("the repository has no commit yet"), "make the first commit, then try again")
)

// trunk goes by the policy, else the remote's default branch, else main or master.
func (r Repo) trunk() (trunk, error) {
	out, err := r.git().Output("remote")
	if err != nil {
		return trunk{}, err
	}
	remotes, t := strings.Fields(out), trunk{}
	if slices.Contains(remotes, "origin") {
		t.remote = "origin"
	} else if len(remotes) > 0 {
		t.remote = remotes[0]
	}
	if name := r.Policy.Trunk; name != "" && name != "auto" {
		t.branch = strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "refs/remotes/")
		if remote, branch, ok := strings.Cut(t.branch, "/"); ok && slices.Contains(remotes, remote) {
			return trunk{branch, remote}, nil
		}
		if tracked := r.git().Config("branch." + t.branch + ".remote"); slices.Contains(remotes, tracked) {
			t.remote = tracked
		}
		return t, nil
	}
	head, _, _ := r.git().Query("symbolic-ref", "--quiet", "refs/remotes/"+t.remote+"/HEAD")
	for _, t.branch = range []string{strings.TrimPrefix(head, "refs/remotes/"+t.remote+"/"), "main", "master"} {
		if t.branch != "" && len(r.refs(t)) > 0 {
			return t, nil
		}
	}
	return trunk{}, errNoTrunk
}

// TrunkRefs lists the fetched and the local trunk, as far as they exist.
func (r Repo) TrunkRefs() []string {
	t, err := r.trunk()
	if err != nil {
		return nil
	}
	return r.refs(t)
}

// freshBase fetches the trunk and any branch of the same name, and returns the ref to start new work from. Without a trunk, that is the primary's commit.
func (r Repo) freshBase(branch string) (base string, t trunk, err error) {
	const patience = 30 * time.Second
	if t, err = r.trunk(); err == nil && t.remote != "" {
		own := trunk{branch, t.remote} // as a pattern, it need not exist
		if err := r.git().Within(patience).With("GIT_TERMINAL_PROMPT=0").Run("fetch", "--quiet", "--no-tags", "--no-auto-gc",
			"--no-write-fetch-head", "--no-recurse-submodules", "--", t.remote, "+"+t.local()+":"+t.fetched(), "+"+own.local()+"*:"+own.fetched()+"*"); err != nil {
			r.sayf("warning: could not fetch %s from %s, so it may be out of date: %v", t.branch, t.remote, err)
		}
	}
	switch refs := r.refs(t); {
	case len(refs) > 0:
		return refs[0], t, nil
	case !r.git().Resolves("HEAD"):
		return "", t, errNoCommit
	case err == nil:
		err = fmt.Errorf("the trunk, %s, does not exist", t.branch)
	}
	r.sayf("warning: %v, so the worktree starts from %s; %s", err, cmp.Or(r.git().Branch(), "HEAD"), hint.Of(errNoTrunk))
	return "HEAD", t, nil
}

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
}
