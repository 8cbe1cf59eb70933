package worktree

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// freshTrunk fetches the trunk and the new branch's name. It returns the ref to start new work from, and the trunk's remote.
// Without a trunk, work starts from the primary's commit.
func (r Repo) freshTrunk(branch string) (base, remote string, err error) {
	t, err := r.trunk()
	if remote = t.remote; err != nil {
		remotes, _ := r.remotes() // making the worktree will fail too
		remote = usualRemote(remotes)
	}
	r.fetch(remote, t.branch, branch)
	switch refs := r.refs(t); {
	case len(refs) == 2 && r.AgentsMayLand() && !r.git().IsAncestor(t.local(), t.fetched()):
		return t.local(), remote, nil
	case len(refs) > 0:
		return refs[0], remote, nil
	case !r.git().Resolves("HEAD"):
		return "", "", errNoCommit
	case err == nil:
		err = fmt.Errorf("the trunk, %s, does not exist", t.branch)
	}
	r.sayf("warning: %v, so the worktree starts from %s; %s", err, cmp.Or(r.git().Branch(), "HEAD"), hint.Of(errNoTrunk))
	return "HEAD", remote, nil
}

// freshRevision returns the commit that a revision names in the checkout at dir, and the remote that it looked at.
// A remote's branch is fetched first. It can be named with or without its remote, as for git switch.
func (r Repo) freshRevision(dir, revision, branch string) (commit, remote string, err error) {
	remotes, err := r.remotes()
	if err != nil {
		return "", "", err
	}
	t, g := r.namedTrunk(shortRef(revision), remotes), r.in(cmp.Or(dir, r.Name()))
	wanted := []string{branch}
	if r.checkName(t.branch) == nil {
		wanted = append(wanted, t.branch)
	}
	r.fetch(t.remote, "", wanted...)
	if commit = cmp.Or(g.Commit(revision), g.Commit(t.fetched())); commit == "" {
		return "", "", hint.With(fmt.Errorf("%.200q names no commit", revision), "give --base a branch, a tag or a commit")
	}
	return commit, t.remote, nil
}

// fetch gets the trunk, unless that is "", and those of some other branches that the remote has.
// It names each branch, so it works in a single-branch clone too.
func (r Repo) fetch(remote, trunk string, others ...string) {
	const timeout = 30 * time.Second
	if remote == "" {
		return
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote}
	if trunk != "" {
		args = append(args, "+"+branchRef(trunk)+":"+remoteRef(remote, trunk))
	}
	for _, branch := range others {
		pattern := branch + "*" // which, unlike a name, need not exist
		args = append(args, "+"+branchRef(pattern)+":"+remoteRef(remote, pattern))
	}
	if err := r.git().Within(timeout).With("GIT_TERMINAL_PROMPT=0").Run(args...); err != nil {
		r.sayf("warning: could not fetch %s from %s, so it may be out of date: %v", cmp.Or(trunk, "the branches"), remote, err)
	}
}

// sayLocalCommits points out commits that only the local trunk has. A worktree that starts from the remote's trunk lacks them.
func (r Repo) sayLocalCommits(c repo.Checkout) {
	if remark := r.LocalCommits(c); remark != (text.Message{}) {
		r.Say(remark)
	}
}

// LocalCommits is that remark, or the zero message if the worktree lacks none.
func (r Repo) LocalCommits(c repo.Checkout) text.Message {
	t, err := r.trunk()
	if err != nil {
		return text.Message{}
	}
	lacking, _ := r.revList("--ignore-missing", t.local(), "--not", c.Head(), t.fetched(), "--") // it is only a remark
	if len(lacking) == 0 {
		return text.Message{}
	}
	commits := text.Count(len(lacking), "unpushed commit", "unpushed commits")
	return text.Run(fmt.Sprintf("The local %s has %s that this worktree lacks. If your work depends on that, run: ", t.branch, commits),
		gitCommand(c, "rebase", t.branch).String())
}

// RefNames lists the branches and tags that a new worktree could start from.
func (r Repo) RefNames() []string {
	names, _ := r.git().Output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(names)
}
