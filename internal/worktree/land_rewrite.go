package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// predictable runs git in a checkout without the settings that would make a rebase or a merge stash work, move other branches,
// resolve a conflict unasked, or change the commits. The project's hooks still run.
func (r Repo) predictable(c repo.Checkout) git.Runner {
	g := r.in(c.Root).With("GIT_EDITOR=:")
	for _, setting := range []string{
		"rebase.autoStash=false", "rebase.autoSquash=false", "rebase.updateRefs=false", "rebase.rebaseMerges=false", "rebase.backend=merge",
		"merge.autoStash=false", "merge.ff=true", "rerere.enabled=false", "submodule.recurse=false", "commit.cleanup=whitespace",
	} {
		g = g.Using("-c", setting)
	}
	if branch := r.Branch(c); branch != "" {
		g = g.Using("-c", "branch."+branch+".mergeOptions=")
	}
	return g
}

// rewrite puts the worktree's commits on top of the base. If it cannot, it leaves the worktree as it was.
func (l *landing) rewrite() error {
	fork := l.mergeBase(l.base)
	if fork == "" {
		return hint.With(fmt.Errorf("%s shares no history with %s", l.worktree.Root, l.onto.branch),
			"if the clone is shallow, run git fetch --unshallow, then land again")
	}
	own, err := l.work.Output("rev-list", "--parents", l.tip, "--not", l.base, "--")
	if err != nil || own == "" {
		return err
	}
	commits := strings.Split(own, "\n")
	hasMerge := slices.ContainsFunc(commits, func(ids string) bool { return strings.Count(ids, " ") > 1 })
	step := l.rebase
	switch {
	case l.options.Squash && (len(commits) > 1 || hasMerge):
		step = l.squash
	case hasMerge:
		step = l.flatten
	case fork == l.base:
		return nil
	}
	if err := l.checkIgnoredFiles(fork); err != nil {
		return err
	}
	kept, err := l.recorded(step)
	if kept == "" {
		return err
	}
	l.tip = l.work.Commit("HEAD")
	l.oldTip = cmp.Or(l.oldTip, kept)
	if err == nil {
		err = l.updateSubmodules()
	}
	if err != nil {
		return retryable(fmt.Errorf("%w (the worktree's old tip is kept as %s)", err, kept))
	}
	return nil
}

// checkIgnoredFiles refuses if rewriting would overwrite an ignored file, which git does without a word.
// A file is at risk if the base has one of its name, or one of the worktree's earlier commits had.
func (l *landing) checkIgnoredFiles(fork string) error {
	if l.options.Squash && fork == l.base { // no file is written
		return nil
	}
	written, err := l.work.Diff("diff-tree", "-r", "--no-renames", "--ignore-submodules=none", l.tip, l.base)
	if err != nil {
		return err
	}
	deleted, err := l.work.Paths("log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=D",
		"--diff-merges=separate", l.base+".."+l.tip, "--")
	if err != nil {
		return err
	}
	inTheWay, err := l.untrackedAt(l.worktree, append(newNames(written), deleted...))
	if err != nil || len(inTheWay) == 0 {
		return err
	}
	return advise(l.notLanded(fmt.Errorf("rebasing would overwrite %s, which git does not track", text.Some(inTheWay, mostNames))),
		"move that out of the worktree for now, then run", l.again())
}

func (l *landing) rebase() error { return l.integrate("rebase", "--quiet", l.base) }

// merge skips the commit hooks, as a rebase does.
func (l *landing) merge() error {
	return l.integrate("merge", "--quiet", "--no-verify", "--no-edit", "-m", "Merge "+l.onto.branch, l.base)
}

// integrate runs a rebase or a merge, and aborts it if it stops.
func (l *landing) integrate(verb string, args ...string) error {
	err := l.work.Run(append([]string{verb}, args...)...)
	if err == nil {
		return nil
	}
	conflicts, _ := l.work.Paths("diff", "-z", "--name-only", "--diff-filter=U") // without them, git's own words are shown
	if l.work.Operation(l.worktree.GitDir) != "" {
		if failed := l.work.Run(verb, "--abort"); failed != nil {
			return advise(l.notLanded(errors.Join(err, failed)), "to put the worktree back, run", gitCommand(l.worktree, verb, "--abort"))
		}
	}
	if len(conflicts) == 0 {
		return retryable(l.notLanded(err))
	}
	onto := l.onto.branch
	if l.base != l.from {
		onto = shortRef(l.onto.fetched())
	}
	err = fmt.Errorf("the work conflicts with %s in %s", onto, text.Some(slices.Compact(conflicts), mostNames))
	steps := fmt.Sprintf("run this, resolve the conflicts, finish with git %s --continue, and land again", verb)
	return advise(l.notLanded(err), steps, gitCommand(l.worktree, verb, onto))
}

// flatten rebases a branch that has merge commits. A rebase drops them, with whatever was changed in them, such as the
// resolution of a conflict. So the rebase counts only if it ends with the same files as a merge. Otherwise the merges land too.
func (l *landing) flatten() error {
	if err := l.merge(); err != nil {
		return err
	}
	merged := l.work.Commit("HEAD")
	if l.rebase() == nil && l.sameFiles(merged, "HEAD") {
		return nil
	}
	l.sayf("The merge commits are kept, because a rebase would lose what was changed in them.")
	return l.work.Run("reset", "--quiet", "--keep", merged)
}

func (l *landing) sameFiles(a, b string) bool {
	trees, err := l.work.IDs([]string{a + "^{tree}", b + "^{tree}"})
	return err == nil && trees[0] == trees[1]
}

// squash replaces the commits with one. That is an ordinary commit, so the project's hooks and ccx's rules judge it.
func (l *landing) squash() error {
	author, message, err := l.squashMessage()
	if err != nil {
		return err
	}
	if err := l.merge(); err != nil {
		return err
	}
	merged := l.work.Commit("HEAD")
	if err = l.work.Run("reset", "--quiet", "--soft", l.base); err == nil && !l.sameFiles(merged, l.base) {
		err = l.work.With(author...).WithLines([]string{message}).Run("commit", "--quiet", "--file=-")
	}
	if err == nil {
		return nil
	}
	undone := errors.Join(l.work.Run("reset", "--quiet", "--soft", merged), l.work.Run("reset", "--quiet", "--keep", l.tip))
	err = fmt.Errorf("cannot make the squashed commit: %w", errors.Join(err, undone))
	return advise(l.notLanded(err), "remove the cause, then run", l.again())
}

// squashMessage joins the commits' messages, oldest first, so the first commit gives the subject. It gives the author too.
func (l *landing) squashMessage() (author []string, message string, err error) {
	commits, err := l.work.Paths("log", "-z", "--reverse", "--topo-order", "--no-merges", "--no-show-signature", "--format=%an%n%ae%n%B",
		l.base+".."+l.tip, "--")
	var messages []string
	for _, commit := range commits {
		fields := strings.SplitN(commit, "\n", 3)
		if author == nil {
			author = []string{"GIT_AUTHOR_NAME=" + fields[0], "GIT_AUTHOR_EMAIL=" + fields[1]}
		} else if strings.HasPrefix(fields[2], "fixup! ") {
			continue
		}
		messages = append(messages, strings.TrimSpace(fields[2]))
	}
	return author, cmp.Or(strings.Join(messages, "\n\n"), "Land "+l.NameOf(l.worktree)), err
}

// updateSubmodules brings the submodules to the commits that the rewritten worktree records, so that the check sees those.
func (l *landing) updateSubmodules() error {
	if len(submodulePaths(l.worktree.Root)) == 0 {
		return nil
	}
	changes, err := l.work.Status()
	for _, change := range changes {
		if change.Lagging {
			err = errors.Join(err, l.updateSubmodule(l.worktree, change.Path))
		}
	}
	return errors.Join(err, l.fillSubmodules(l.worktree))
}
