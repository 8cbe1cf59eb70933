package worktree

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// Made is a worktree that now exists. It comes with an error if a later step failed.
type Made struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Base   string `json:"base"` // what it started from
}

// Base is what to start a new branch from. The zero Base is the trunk.
type Base struct {
	Revision string
	Dir      string // of the checkout in which to read a revision such as HEAD
}

// New makes a worktree for a branch, and sets it up. A branch that exists is taken as it is.
func (r Repo) New(branch string, base Base) (Made, error) {
	if err := checkWritable(r.CommonDir, filepath.Join(r.CommonDir, "worktrees"), r.folderFor(branch)); err != nil {
		return Made{}, err
	}
	unlock, err := r.lock(lockTimeout)
	if err != nil {
		return Made{}, err
	}
	made, err := r.create(branch, base)
	unlock() // nobody need wait for the set-up
	if err != nil {
		return made, err
	}
	c, _ := checkoutAt(made.Path) // add has seen it
	if base.Revision == "" {
		r.sayLocalCommits(c)
	}
	_, err = r.setUp(c, made.Base)
	return made, err
}

func (r Repo) create(branch string, base Base) (Made, error) {
	dir, err := r.freeFolder(branch)
	if err != nil {
		return Made{}, err
	}
	var start, remote string
	if base.Revision == "" {
		start, remote, err = r.freshTrunk(branch)
	} else {
		start, remote, err = r.freshRevision(base.Dir, base.Revision, branch)
	}
	if err != nil {
		return Made{}, err
	}
	fetched := remoteRef(remote, branch)
	isLocal, isRemote := r.hasBranch(branch), r.git().Resolves(fetched)
	switch {
	case base.Revision != "" && (isLocal || isRemote && r.git().Commit(fetched) != start):
		return Made{}, hint.With(fmt.Errorf("the branch %s exists, so it cannot start from %s", branch, base.Revision),
			"pick another name, or leave out --base to take the branch as it is")
	case isLocal:
		r.sayf("The branch %s exists, so the worktree takes it as it is.", branch)
		return r.add(Made{dir, branch, branch}, branch)
	case isRemote:
		r.sayf("The branch %s exists on %s, so the worktree starts from there.", branch, remote)
		return r.addTracking(Made{dir, branch, shortRef(fetched)}, remote)
	}
	// With its base as its upstream, a bare git push would fail, or aim at the trunk.
	return r.add(Made{dir, branch, cmp.Or(base.Revision, shortRef(start))}, start, "--no-track", "-b", branch)
}

// addTracking is add for a remote's branch. It sets the upstream itself, because --track fails in a single-branch clone.
func (r Repo) addTracking(made Made, remote string) (Made, error) {
	made, err := r.add(made, remoteRef(remote, made.Branch), "--no-track", "-b", made.Branch)
	if err != nil {
		return made, err
	}
	section := "branch." + made.Branch
	err = cmp.Or(r.git().Run("config", section+".remote", remote), r.git().Run("config", section+".merge", branchRef(made.Branch)))
	if err != nil {
		r.sayf("warning: the branch has no upstream: %v", err)
	}
	return made, nil
}

// freeFolder returns the folder for a new worktree, if the name and the folder are both free to use.
func (r Repo) freeFolder(branch string) (string, error) {
	if err := r.checkName(branch); err != nil {
		return "", err
	}
	dir := r.folderFor(branch)
	for _, c := range r.Sorted() {
		switch taken := disk.Same(c.Root, dir) || r.Branch(c) == branch; {
		case taken && !disk.Exists(c.Root):
			return "", hint.Run(fmt.Errorf("git still remembers the worktree %s, though its folder is missing", c.Root),
				"pick another name or, if it is gone for good, run: ", r.Host.Command()+" worktree remove "+text.Shell(c.Root))
		case taken:
			return "", hint.With(fmt.Errorf("%s is taken by the checkout at %s", branch, c.Root),
				"work there if it is yours, or pick another name")
		}
	}
	if isOccupied(dir) {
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

// add runs git worktree add. If that fails, it leaves no worktree and no new branch. A failed post-checkout hook is only a warning.
func (r Repo) add(made Made, start string, options ...string) (Made, error) {
	hadBranch, needsKeys := r.hasBranch(made.Branch), len(r.filterKeys()) > 0
	if needsKeys { // the files can be checked out only once the worktree has a git dir to link the keys into
		options = append(options, "--no-checkout")
	}
	err := r.git().Run(slices.Concat([]string{"worktree", "add", "--quiet"}, options, []string{"--", made.Path, start})...)
	c, exists := checkoutAt(made.Path)
	if exists && needsKeys {
		if err = r.shareFilterKeys(c); err == nil {
			err = r.in(c.Root).Run("checkout", "--quiet", "--force", "--no-recurse-submodules")
		}
		if exists = disk.Exists(filepath.Join(c.GitDir, "index")); !exists { // git writes the index after the last file
			_ = r.git().Run("worktree", "remove", "--force", "--", c.Root)
		}
	}
	if !exists {
		if !hadBranch {
			r.dropBranch(made.Branch)
		}
		return Made{}, hint.With(fmt.Errorf("cannot make the worktree: %w", err), "remove the cause, or pick another name")
	}
	if err != nil {
		r.sayf("warning: a post-checkout hook failed: %v", err)
	}
	r.ExcludeNest(made.Path)
	return made, nil
}
