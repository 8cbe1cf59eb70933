package worktree

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/text"
)

// Made is a worktree that now exists. It comes with an error if a later step failed.
type Made struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Base   string `json:"base"` // what it started from
}

// New makes a worktree for a branch, which starts from the freshly fetched trunk unless it exists.
func (r Repo) New(branch string) (Made, error) {
	unlock, err := r.lock(lockPatience)
	if err != nil {
		return Made{}, err
	}
	made, err := r.fromTrunk(branch)
	unlock() // nobody need wait for the set-up
	if err != nil {
		return made, err
	}
	return made, r.furnish(made)
}

func (r Repo) fromTrunk(branch string) (Made, error) {
	dir, err := r.vacancy(branch)
	if err != nil {
		return Made{}, err
	}
	base, remote, err := r.freshBase(branch)
	if err != nil {
		return Made{}, err
	}
	switch fetched := remoteRef(remote, branch); {
	case r.hasBranch(branch):
		r.sayf("The branch %s exists, so the worktree takes it as it is.", branch)
		return r.add(Made{dir, branch, branch}, branch)
	case r.git().Resolves(fetched):
		r.sayf("The branch %s exists on %s, so the worktree starts from there.", branch, remote)
		return r.add(Made{dir, branch, shortRef(fetched)}, fetched, "--track", "-b", branch)
	}
	// With the trunk as its upstream, a bare git push would fail, or aim at the trunk.
	return r.add(Made{dir, branch, shortRef(base)}, base, "--no-track", "-b", branch)
}

// vacancy returns the folder for a new worktree, if the name and the folder are both free to use.
func (r Repo) vacancy(branch string) (string, error) {
	if err := r.checkName(branch); err != nil {
		return "", err
	}
	dir := r.folderFor(branch)
	for _, c := range r.checkouts() {
		switch taken := disk.Same(c.Root, dir) || r.Branch(c) == branch; {
		case taken && !disk.Exists(c.Root):
			return "", hint.With(fmt.Errorf("git still remembers the worktree %s, though its folder is missing", c.Root),
				"pick another name or, if it is gone for good, run: "+r.Host.Command()+" worktree remove "+text.Shell(c.Root))
		case taken:
			return "", hint.With(fmt.Errorf("%s is taken by the checkout at %s", branch, c.Root),
				"work there if it is yours, or pick another name")
		}
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && disk.Exists(dir) {
		return "", hint.With(fmt.Errorf("%s exists, and is no worktree of this repository", dir), "pick another name, or move it away")
	}
	return dir, nil
}

func (r Repo) folderFor(branch string) string {
	return disk.Resolve(r.Policy.WorktreeDir(r.Clone, branch))
}

func (r Repo) checkName(branch string) error {
	const longest = 200
	expanded, err := r.git().Output("check-ref-format", "--branch", branch) // as @{-1} is
	if err != nil || expanded != branch || branch == "@" || len(branch) > longest {
		return hint.With(fmt.Errorf("%.60q cannot be a branch's name", branch),
			fmt.Sprintf("use up to %d letters, digits, hyphens and slashes", longest))
	}
	remotes, _ := r.remotes() // making the worktree will fail too
	first, _, nested := strings.Cut(branch, "/")
	if nested && (first == "refs" || slices.Contains(remotes, first)) || strings.HasSuffix(branch, "_HEAD") {
		return hint.With(fmt.Errorf("a branch named %s would be mistaken for another ref", branch),
			"give the branch's own name, as in "+path.Base(strings.ToLower(branch)))
	}
	return nil
}

// add runs git worktree add. Git keeps the worktree if only a post-checkout hook failed, but keeps the branch in any case.
func (r Repo) add(made Made, start string, options ...string) (Made, error) {
	hadBranch := r.hasBranch(made.Branch)
	err := r.git().Run(slices.Concat([]string{"worktree", "add", "--quiet"}, options, []string{"--", made.Path, start})...)
	if _, exists := checkoutAt(made.Path); exists {
		if err != nil {
			r.sayf("warning: a post-checkout hook failed: %v", err)
		}
		return made, nil
	}
	if !hadBranch {
		r.dropBranch(made.Branch)
	}
	return Made{}, hint.With(fmt.Errorf("cannot make the worktree: %w", err), "remove the cause, or pick another name")
}

// freshBase returns the ref to start new work from, and the trunk's remote. Without a trunk, that is the primary's commit.
func (r Repo) freshBase(branch string) (base, remote string, err error) {
	t, err := r.trunk()
	if t.remote != "" {
		r.fetch(t, branch)
	}
	switch refs := r.refs(t); {
	case len(refs) > 0:
		return refs[0], t.remote, nil
	case !r.git().Resolves("HEAD"):
		return "", "", errNoCommit
	case err == nil:
		err = fmt.Errorf("the trunk, %s, does not exist", t.branch)
	}
	r.sayf("warning: %v, so the worktree starts from %s; %s", err, cmp.Or(r.git().Branch(), "HEAD"), hint.Of(errNoTrunk))
	return "HEAD", t.remote, nil
}

// fetch gets the trunk, and a branch if the remote has it.
func (r Repo) fetch(t trunk, branch string) {
	const patience = 30 * time.Second
	pattern := branch + "*" // which, unlike a name, need not exist
	err := r.git().Within(patience).With("GIT_TERMINAL_PROMPT=0").Run(
		"fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules", "--", t.remote,
		"+"+t.local()+":"+t.fetched(), "+"+branchRef(pattern)+":"+remoteRef(t.remote, pattern))
	if err != nil {
		r.sayf("warning: could not fetch %s from %s, so it may be out of date: %v", t.branch, t.remote, err)
	}
}
