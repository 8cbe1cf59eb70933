package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Rescued is a worktree that has the primary's work.
type Rescued struct {
	Made
	Files   []string `json:"files"`
	Commits []string `json:"commits"`
	Moved   bool     `json:"moved"` // false if the primary keeps its copy of the files
}

// Rescue carries the primary's uncommitted work, and some stray commits, to a new worktree. It takes them out of
// the primary only for a person, once the copy is proven. Run again with the same name, it finishes that.
func (r Repo) Rescue(branch string, revisions []string) (Rescued, error) {
	if err := r.needPrimary(); err != nil {
		return Rescued{}, err
	}
	unlock, err := r.lock(lockPatience)
	if err != nil {
		return Rescued{}, err
	}
	rescued, fresh, err := r.rescue(branch, revisions)
	if unlock(); err != nil || !fresh {
		return rescued, err
	}
	return rescued, r.furnish(rescued.Made)
}

func (r Repo) rescue(branch string, revisions []string) (rescued Rescued, fresh bool, err error) {
	w, err := r.load()
	if err != nil {
		return rescued, false, err
	}
	s, err := r.strays(w.head, revisions)
	if err != nil {
		return rescued, false, err
	}
	if len(w.changes) == 0 && len(s.commits) == 0 {
		return rescued, false, hint.With(errors.New("the primary has no uncommitted work to rescue"),
			"name a stray commit with --commit REV, or get an empty worktree with: "+r.Host.Command()+" worktree new "+text.Shell(branch))
	}
	made := Made{disk.Resolve(r.Policy.WorktreeDir(r.Clone, branch)), branch, w.head}
	if fresh = !r.holds(made, w, s); fresh {
		if made, err = r.copyOut(made, w, s); err != nil {
			return rescued, false, err
		}
	}
	rescued = Rescued{Made: made, Files: append([]string{}, names(w.changes)...), Commits: append([]string{}, s.commits...)}
	if why := r.mustOnlyCopy(); why != "" {
		again := text.Command{"worktree", "rescue", branch}
		for _, commit := range s.commits {
			again = append(again, "--commit", commit[:12])
		}
		r.sayf("The work is copied, and the primary still has it, because %s. To clean the primary, a person can later run:", why)
		r.Say("    " + r.Host.Command() + " " + again.In(text.Sh))
		return rescued, fresh, nil
	}
	if err := r.clean(w, made.Path); err != nil {
		return rescued, fresh, hint.With(fmt.Errorf("the work is safe in %s, but the primary is not clean: %w", made.Path, err),
			"look at git status there, and run rescue again under another name for what is left")
	}
	rescued.Moved = true
	if len(w.changes) > 0 {
		r.sayf("Moved the uncommitted work in %s out of the primary.", text.Count(len(rescued.Files), "file", "files"))
	}
	if slices.Contains(rescued.Files, config.FileName) {
		r.sayf("warning: your changes to %s went too, and are no longer in force", config.FileName)
	}
	return rescued, fresh, r.takeOff(s, made)
}

func (r Repo) mustOnlyCopy() string {
	if r.Host.Env.IsAgent() {
		return "it may be a person's"
	}
	roster := r.Registry.Read()
	if present := slices.Concat(roster.In(r.Main()), roster.Unplaced()); len(present) > 0 {
		return "it may be in use by " + present[0].String()
	}
	return ""
}

// load is the primary's uncommitted work.
type load struct {
	head    string
	changes []git.Change
}

func (r Repo) load() (load, error) {
	info := r.inspect(r.Main())
	switch {
	case info.Error != "":
		return load{}, hint.With(errors.New(info.Error), "get git status to work in the primary, then try again")
	case info.Head == "":
		return load{}, errNoCommit
	case info.Operation != "":
		return load{}, hint.With(fmt.Errorf("a %s is in progress in the primary, which no copy can carry", info.Operation), "finish or abort it, then try again")
	}
	return load{info.Head, slices.DeleteFunc(info.changes, func(c git.Change) bool {
		apart := c.Submodule || strings.HasSuffix(c.Path, "/")
		if apart {
			r.sayf("warning: %s is a repository of its own, and stays in the primary", c.Path)
		}
		return apart
	})}, nil
}

// holds reports whether an earlier rescue has made the worktree, with all that is still to be rescued.
func (r Repo) holds(made Made, w load, s strays) bool {
	checkout, exists := repo.AtGitDir(filepath.Join(made.Path, ".git"))
	if checkout.Root = made.Path; !exists || checkout.CommonDir != r.CommonDir || r.Branch(checkout) != made.Branch {
		return false
	}
	return r.hasAll(made, s) && r.prove(w, made.Path) == nil
}

// copyOut makes the worktree, and takes it away again unless it ends up with a proven copy.
func (r Repo) copyOut(made Made, w load, s strays) (Made, error) {
	if _, err := r.vacancy(made.Branch); err != nil {
		return Made{}, err
	}
	if r.git().Resolves("refs/heads/" + made.Branch) {
		return Made{}, hint.With(fmt.Errorf("the branch %s exists", made.Branch), "pick another name")
	}
	made, err := r.add(made, "--no-track", "-b", made.Branch, "--", made.Path, w.head)
	if err != nil {
		return made, err
	}
	if err = r.carry(s, made, w); err == nil {
		err = r.copyWork(w, made.Path)
	}
	if err == nil {
		err = r.prove(w, made.Path)
	}
	if err != nil {
		_ = r.git().Run("worktree", "remove", "--force", "--", made.Path)
		_ = r.git().Run("branch", "--delete", "--force", "--", made.Branch)
		return Made{}, hint.With(fmt.Errorf("nothing was rescued, and the primary is as it was: %w", err), cmp.Or(hint.Of(err), "remove the cause, then try again"))
	}
	return made, nil
}
