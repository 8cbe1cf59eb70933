package worktree

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// saveRefs puts a worktree's tip, its uncommitted work and any autostash under refs/ccx/removed, where they outlast its entry.
// It does so for a forced removal, and for commits that no branch has.
func (r Repo) saveRefs(m removal, e *holding.Entry, removed *Removed) error {
	info := m.info
	if m.noRefs || !m.force && (info.Branch != "" || info.Head == "" || !r.orphaned(info.Head)) {
		return nil
	}
	tip, err := r.saveTip(e, removed, info)
	if err != nil || !m.force {
		return err
	}
	switch work, err := r.workAsStash(info.checkout, tip, info.changes, m.found.hidden); {
	case err != nil:
		r.sayf("warning: git cannot store the uncommitted work, so it is only set aside: %v", err)
		e.Keep = "its uncommitted work is in no ref"
	case work != "":
		ref, err := r.keepRemoved(e, removed, "work", work)
		if err != nil {
			return err
		}
		removed.advise(removed.Path, "stash", "apply", "--index", ref)
	}
	return r.saveAutostash(e, removed, info.checkout)
}

func (r Repo) saveTip(e *holding.Entry, removed *Removed, info Info) (tip string, err error) {
	tip = info.Head
	if tip == "" { // a branch with no commit yet
		empty, _ := r.git().Output("mktree") // the commit fails too
		if tip, err = commitTree(r.git(), "The empty start of "+filepath.Base(info.Path), empty); err != nil {
			return "", err
		}
	}
	ref, err := r.keepRemoved(e, removed, "tip", tip)
	if info.Branch != "" && info.Head != "" {
		removed.advise(r.Name(), "worktree", "add", info.Path, info.Branch)
	} else {
		removed.advise(r.Name(), "worktree", "add", "--detach", info.Path, ref)
	}
	return tip, err
}

// saveAutostash keeps what an operation in progress has put aside, where nothing else refers to it.
func (r Repo) saveAutostash(e *holding.Entry, removed *Removed, c repo.Checkout) error {
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		id, _ := disk.Read(filepath.Join(c.GitDir, name), disk.MaxText) // in a reftable, the last is a ref with no file
		if aside := r.at(c).Commit(cmp.Or(strings.TrimSpace(string(id)), name)); aside != "" {
			if _, err := r.keepRemoved(e, removed, "autostash", aside); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepRemoved gives a ref to a commit that is some part of a removed worktree.
func (r Repo) keepRemoved(e *holding.Entry, removed *Removed, part, commit string) (string, error) {
	ref, err := r.keep(e, "removed", filepath.Base(removed.Path)+"-"+part, commit)
	if err == nil {
		removed.Refs = append(removed.Refs, ref)
	}
	return ref, err
}

// advise adds a git command, to be run in dir, to those that bring the worktree back.
func (removed *Removed) advise(dir string, args ...string) {
	removed.Recover = append(removed.Recover, append(text.Command{"git", "-C", dir}, args...).String())
}
