package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// save puts a worktree's tip, a snapshot of its work and any autostash under refs/ccx/removed.
func (r Repo) save(removed *Removed, info Info, work snapshot) error {
	tip, err := r.saveTip(removed, info)
	if err != nil {
		return err
	}
	if err := r.saveWork(removed, work, tip); err != nil {
		return err
	}
	return r.saveAutostash(removed, info.checkout)
}

func (r Repo) saveTip(removed *Removed, info Info) (tip string, err error) {
	tip = info.Head
	if tip == "" { // a branch with no commit yet
		empty, _ := r.git().Output("mktree") // the commit fails too
		if tip, err = commitTree(r.git(), "The empty start of "+filepath.Base(info.Path), empty); err != nil {
			return "", err
		}
	}
	ref, err := r.keepRemoved(removed, "tip", tip)
	if info.Branch != "" && info.Head != "" {
		removed.advise(r.Name(), "worktree", "add", info.Path, info.Branch)
	} else {
		removed.advise(r.Name(), "worktree", "add", "--detach", info.Path, ref)
	}
	return tip, err
}

func (r Repo) saveWork(removed *Removed, work snapshot, tip string) error {
	tree, _ := r.git().Output("rev-parse", tip+"^{tree}") // "" equals no snapshot's
	if !work.taken() || work == (snapshot{tree, tree}) {
		return nil
	}
	stash, err := r.asStash(work, tip, filepath.Base(removed.Path))
	if err != nil {
		return err
	}
	ref, err := r.keepRemoved(removed, "work", stash)
	removed.advise(removed.Path, "stash", "apply", "--index", ref)
	return err
}

// saveAutostash keeps what an operation in progress has put aside, where nothing else refers to it.
func (r Repo) saveAutostash(removed *Removed, c repo.Checkout) error {
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		id, _ := disk.Read(filepath.Join(c.GitDir, name), disk.MaxText) // in a reftable, the last is a ref with no file
		if aside := r.at(c).Commit(cmp.Or(strings.TrimSpace(string(id)), name)); aside != "" {
			if _, err := r.keepRemoved(removed, "autostash", aside); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepRemoved gives a ref to a commit that is some part of a removed worktree.
func (r Repo) keepRemoved(removed *Removed, part, commit string) (string, error) {
	ref, err := r.keep("removed", filepath.Base(removed.Path)+"-"+part, commit)
	if err == nil {
		removed.Refs = append(removed.Refs, ref)
	}
	return ref, err
}

// advise adds a git command, to be run in dir, to those that bring the worktree back.
func (removed *Removed) advise(dir string, args ...string) {
	removed.Recover = append(removed.Recover, append(text.Command{"git", "-C", dir}, args...).In(text.Sh))
}

// keepsake gives a removed worktree its own folder in the state folder, once.
func (r Repo) keepsake(removed *Removed) (err error) {
	if removed.KeptIn != "" {
		return nil
	}
	parent := disk.Resolve(filepath.Join(r.stateDir(), "removed"))
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	removed.KeptIn, err = os.MkdirTemp(parent, r.stamped(filepath.Base(removed.Path))+"-")
	return err
}

// keepIgnored copies the small files to the state folder, and names the rest.
func (r Repo) keepIgnored(removed *Removed, ignored ignoredFiles) error {
	const mostNamed = 20
	removed.Kept = jsonfile.OrEmpty(ignored.small)
	removed.Dropped = jsonfile.OrEmpty(ignored.rest)
	if len(ignored.small) > 0 {
		if err := r.keepsake(removed); err != nil {
			return err
		}
		if err := copyFiles(removed.Path, removed.KeptIn, ignored.small); err != nil {
			return err
		}
		r.sayf("Kept in %s, since git ignores them and the primary lacks them: %s", removed.KeptIn, text.Some(ignored.small, mostNamed))
	}
	if len(ignored.rest) > 0 {
		r.sayf("Ignored by git and too large to keep, so these go: %s", text.List(ignored.rest))
	}
	return nil
}

// keepModules moves the git dirs of a worktree's submodules out of its own, which is about to go.
func (r Repo) keepModules(removed *Removed, gitDir string) error {
	if err := r.keepsake(removed); err != nil {
		return err
	}
	kept := filepath.Join(removed.KeptIn, ".git-modules")
	r.sayf("The git dirs of its submodules are kept in %s; git fetch can take commits from there.", kept)
	return os.Rename(filepath.Join(gitDir, "modules"), kept)
}
