package worktree

import (
	"errors"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/text"
)

// rollBackEarlier takes back what an interrupted land left in the worktree, or on the trunk.
func (l *landing) rollBackEarlier() error {
	unlock, err := l.lock(lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	l.expire()
	return l.rollBackInterrupted(func(e *holding.Entry) bool {
		return e.Kind == holding.Land && e.Removed == nil && (!e.Rewritten || e.Checkout() == l.worktree)
	})
}

// recorded runs a step that rewrites the worktree's commits, so that it can be undone. It returns the ref that keeps the old tip,
// or "" if the step changed nothing.
func (l *landing) recorded(step func() error) (oldTip string, err error) {
	unlock, err := l.lock(lockTimeout)
	if err != nil {
		return "", err
	}
	defer unlock()
	before := l.headOf(l.worktree)
	e := l.op.Entry(l.worktree, before, before)
	e.Rewritten = true
	if err := l.beginRewrite(e); err != nil {
		return "", err
	}
	if oldTip, err = l.keep(e, "landed", l.NameOf(l.worktree), l.tip); err == nil {
		plain := l.work
		l.work = plain.With("GIT_REFLOG_ACTION=" + reflogTag(e))
		err = step()
		l.work = plain
	}
	if e.After = l.headOf(l.worktree); e.After == before {
		_, failed := e.Revert() // git may have written some files before it failed
		return "", errors.Join(err, failed)
	}
	return oldTip, errors.Join(err, e.DropFiles(), e.Finish())
}

// beginRewrite keeps copies of the files that a rebase replaces first, when it checks out the base.
func (l *landing) beginRewrite(e *holding.Entry) error {
	after, err := l.git().StagedChanges(l.tip, l.base)
	if err == nil {
		err = e.Plan(after)
	}
	if len(e.Submodules()) > 0 { // that gets here only for a squash that writes no file
		e.Files = nil
	}
	if err == nil {
		err = e.Begin()
	}
	if err != nil {
		return err
	}
	if err := e.SetAside(); err != nil {
		return l.rollBackAfter(err, e)
	}
	return nil
}

// reflogTag starts each line that a rewrite adds to the reflog, which tells its unfinished work from a person's.
func reflogTag(e *holding.Entry) string { return "ccx land " + e.ID }

// planTrunkMove returns the entry for a fast-forward. holder is the checkout that is on the trunk, or zero.
func (l *landing) planTrunkMove(holder repo.Checkout, m trunkMove) (*holding.Entry, error) {
	to := holding.Head{Branch: m.branch, Commit: m.to}
	if holder.Root == "" {
		return l.op.Entry(holder, holding.Head{Branch: m.branch, Commit: m.from}, to), nil
	}
	e, err := l.planChange(l.op, holder, to)
	if err == nil && e.Before.Commit != m.from {
		err = errTrunkMoved
	}
	return e, err
}

// putBackRewritten takes a worktree back to the commit that it had before a land. That is a change like any other, with its own entry.
func (r Repo) putBackRewritten(e *holding.Entry) error {
	c := e.Checkout()
	if now, _ := checkoutAt(c.Root); now != c {
		return blockedBy("the checkout %s is gone", c.Root)
	}
	g := r.predictable(c).WithoutHooks().With("GIT_REFLOG_ACTION=" + reflogTag(e))
	// A clone may keep no reflog, and then nothing is known to be the land's own.
	latest, _ := g.Output("log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%gs", "HEAD", "--")
	unfinished := e.Interrupted() && strings.HasPrefix(latest, reflogTag(e))
	if unfinished {
		if err := r.stopRewriting(g, c); err != nil {
			return err
		}
	}
	now := r.headOf(c)
	switch operation := g.Operation(c.GitDir); {
	case operation != "":
		return blockedBy("a %s is in progress in %s", operation, c.Root)
	case now == e.Before:
		_, err := e.Revert()
		return err
	case now.Branch != e.Before.Branch || now != e.After && !unfinished:
		return blockedBy("its HEAD has moved since")
	}
	back, err := r.planChange(r.start(holding.Undo), c, e.Before)
	if err != nil {
		return newerWork{err}
	}
	uncommitted, err := g.Status()
	if err != nil {
		return err
	}
	// git reset --keep would also unstage the rest.
	uncommitted = slices.DeleteFunc(uncommitted, func(c git.Change) bool { return c.Lagging || c.Untracked() })
	if len(uncommitted) > 0 {
		return blockedBy("there is newer work in %s", text.Some(names(uncommitted), 5))
	}
	err = r.carryOut(back, nil, func() error {
		_ = g.Run("update-index", "-q", "--refresh") // reset says what is still not up to date
		return g.Run("reset", "--quiet", "--keep", e.Before.Commit)
	})
	if err == nil && back.Keep == "" {
		err = back.Delete()
	}
	if err != nil {
		return err
	}
	return r.Held().Forget(e.Item())
}

// stopRewriting ends a rebase or a squash that a land was killed in, unless someone has edited a file since.
func (r Repo) stopRewriting(g git.Runner, c repo.Checkout) error {
	if _, unedited, _ := g.Query("diff", "--quiet", "--ignore-submodules"); !unedited {
		return nil
	}
	_, nothingStaged, _ := g.Query("diff", "--quiet", "--cached")
	if g.Operation(c.GitDir) == git.Rebase && nothingStaged {
		return g.Run("rebase", "--abort")
	}
	if _, squashing, _ := g.Query("diff", "--quiet", "--cached", "HEAD@{1}", "--"); squashing && !nothingStaged {
		return g.Run("reset", "--quiet", "--soft", "HEAD@{1}")
	}
	return nil
}
