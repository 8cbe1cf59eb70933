package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// AgentsMayLand reports what land.agents says. By default they may only in a clone that has no remote to push to.
func (r Repo) AgentsMayLand() bool {
	if r.Policy.Land.Agents != nil {
		return *r.Policy.Land.Agents
	}
	remotes, err := r.remotes()
	return err == nil && len(remotes) == 0
}

func (l *landing) checkPermission() error {
	if !l.caller().IsAgent || l.AgentsMayLand() {
		return nil
	}
	err := errors.New("only a person may land in this repository, because land.agents is not true in " + policy.FileName)
	if l.onto.remote == "" {
		return l.askUser(err)
	}
	refspec := l.Branch(l.worktree)
	if refspec == "" || refspec == l.onto.branch {
		refspec = "HEAD:" + branchRef(filepath.Base(l.worktree.Root))
	}
	return advise(err, "push your branch instead, and tell the user", gitCommand(l.worktree, "push", "-u", l.onto.remote, refspec))
}

func (l *landing) askUser(err error) error { return advise(err, "ask the user to run", l.again()) }

func (l *landing) checkWritable() error {
	dirs := []string{l.CommonDir, l.worktree.GitDir, l.worktree.Root}
	for _, c := range l.Sorted() {
		if l.Branch(c) == l.onto.branch {
			dirs = append(dirs, c.GitDir, c.Root)
		}
	}
	return checkWritable(dirs...)
}

// admit refuses a worktree that is not ready to land.
func (l *landing) admit() error {
	c := l.worktree
	if err := cmp.Or(l.checkWorktree(c), l.checkPermission()); err != nil {
		return err
	}
	if l.Branch(c) == l.onto.branch {
		return hint.With(fmt.Errorf("%s is on the trunk itself, so its commits are there already", c.Root), "name another worktree")
	}
	if operation := l.work.Operation(c.GitDir); operation != "" {
		return advise(fmt.Errorf("a %s is in progress in %s", operation, c.Root),
			"finish it or abort it, then land again. To see how, run", gitCommand(c, "status"))
	}
	// A person often lands for a session that has finished and is still open.
	if others := l.Registry.Read().In(c); len(others) > 0 && l.caller().IsAgent {
		return l.askUser(fmt.Errorf("%s is in use by %s", c.Root, others[0]))
	} else if len(others) > 0 {
		l.sayf("warning: %s is in use by %s", c.Root, others[0])
	}
	changes, err := l.work.Status()
	if err != nil {
		return err
	}
	if changes = slices.DeleteFunc(changes, l.isPlaceholder); len(changes) > 0 {
		return advise(fmt.Errorf("%s has uncommitted work, in %s", c.Root, text.Some(names(changes), mostNames)),
			"commit what should land, and remove or ignore the rest, then run", l.again())
	}
	hidden, err := l.hiddenEdits()
	if err != nil || len(hidden) == 0 {
		return err
	}
	return hint.With(fmt.Errorf("%s has edits that assume-unchanged or skip-worktree hides, in %s", c.Root, text.Some(hidden, mostNames)),
		"commit them or undo them, then land again")
}

// isPlaceholder reports whether an untracked file is a device, which git cannot commit.
// A client's sandbox mounts one over each name that it protects.
func (l *landing) isPlaceholder(change git.Change) bool {
	info, err := os.Lstat(filepath.Join(l.worktree.Root, change.Path))
	return change.Untracked() && err == nil && info.Mode()&os.ModeDevice != 0
}

// hiddenEdits lists the changed files that git status does not show. They would be checked but not landed,
// and aborting a rebase would overwrite them.
func (l *landing) hiddenEdits() (edited []string, err error) {
	entries, err := l.work.Paths("ls-files", "-z", "-v", "--stage")
	flagged := map[string]string{}
	for _, entry := range entries {
		if entry[0] == 'H' { // it has neither flag
			continue
		}
		meta, name, _ := strings.Cut(entry, "\t")
		if info, err := os.Lstat(filepath.Join(l.worktree.Root, name)); err != nil || !info.Mode().IsRegular() {
			continue // a sparse checkout has left it out
		}
		flagged[name] = strings.Fields(meta)[2] // after the tag and the mode
	}
	return l.work.Unlike(flagged), err
}

// checkPolicyKept refuses an agent's change to the policy. It looks at all that would change on the trunk,
// so it does not matter which commit, merge or rename brings the change.
func (l *landing) checkPolicyKept(changes []git.Difference) error {
	if !l.caller().IsAgent {
		return nil
	}
	guarded := policyPaths(l.worktree.Root)
	if l.Primary != "" {
		guarded = append(guarded, policyPaths(l.Primary)...)
	}
	for _, change := range changes {
		// macOS and Windows take any case of a name for the same file. A folder in the policy's place would break it.
		isGuarded := func(name string) bool { return strings.EqualFold(name, change.Path) }
		if top, _, _ := strings.Cut(change.Path, "/"); strings.EqualFold(top, policy.FileName) || slices.ContainsFunc(guarded, isGuarded) {
			return l.askUser(l.notLanded(fmt.Errorf("only a person may land a change to the policy, and this changes %s", change.Path)))
		}
	}
	return nil
}

// policyPaths lists the names in the checkout at root that the system visits to read the policy: the file itself and,
// if it is a symlink, each folder, link and file on the way to its content.
func policyPaths(root string) (names []string) {
	seen := map[string]bool{}
	var visit func(dir, path string)
	visit = func(dir, path string) {
		if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
			dir, path = volume+string(filepath.Separator), path[len(volume):]
		}
		for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
			next := filepath.Join(dir, part)
			if name, inside := disk.Within(root, next); inside {
				names = append(names, filepath.ToSlash(name))
			}
			if target, err := os.Readlink(next); err == nil && !seen[next] {
				seen[next] = true
				visit(dir, target)
			}
			dir = disk.Resolve(next)
		}
	}
	visit(root, policy.FileName)
	return names
}
