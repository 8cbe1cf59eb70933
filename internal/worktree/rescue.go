package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/jsonfile"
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
	defer unlock()
	w, err := r.load()
	if err != nil {
		return Rescued{}, err
	}
	s, err := r.strays(w.head, revisions)
	if err != nil {
		return Rescued{}, err
	}
	if len(w.changes) == 0 && len(s.commits) == 0 {
		return Rescued{}, hint.With(errors.New("the primary has no uncommitted work to rescue"),
			"name a stray commit with --commit REV, or get an empty worktree with: "+r.Command("", "new", branch).In(text.Sh))
	}
	made := Made{disk.Resolve(r.Policy.WorktreeDir(r.Clone, branch)), branch, w.head}
	copied, err := r.earlierCopy(made, w, s)
	if err == nil && copied == nil {
		copied, err = r.copyOut(made, w, s)
	}
	if err != nil {
		return Rescued{}, err
	}
	rescued := Rescued{Made: made, Files: append([]string{}, names(w.changes)...), Commits: append([]string{}, s.commits...)}
	if why := r.mustOnlyCopy(); why != "" {
		again := []string{"rescue", branch}
		for _, commit := range s.commits {
			again = append(again, "--commit", commit[:12])
		}
		r.sayf("The work is copied, and the primary still has it, because %s. To clean the primary, a person can later run:", why)
		r.Say("    " + r.Command("", again...).In(text.Sh))
		return rescued, nil
	}
	if err := r.clean(w, made, copied); err != nil {
		return rescued, hint.With(fmt.Errorf("the work is safe in %s, but the primary is not clean: %w", made.Path, err),
			"look at git status there, and run rescue again under another name for what is left")
	}
	rescued.Moved = true
	r.sayMoved(rescued.Files)
	return rescued, r.takeOff(s, made)
}

func (r Repo) sayMoved(files []string) {
	if len(files) > 0 {
		r.sayf("Moved the uncommitted work in %s out of the primary.", text.Count(len(files), "file", "files"))
	}
	for _, name := range files {
		if name == config.FileName || path.Base(name) == ".gitignore" {
			r.sayf("warning: your changes to %s went too, and no longer hold in the primary", name)
		}
	}
}

func (r Repo) mustOnlyCopy() string {
	if r.Host.Env.IsAgent() {
		return "it may be a person's"
	}
	return r.primaryInUse()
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
	// Half of a submodule's change would leave both checkouts broken.
	withSubmodule := slices.ContainsFunc(info.changes, func(c git.Change) bool { return c.Submodule && strings.ContainsAny(c.Code, "AD") })
	return load{info.Head, slices.DeleteFunc(info.changes, func(c git.Change) bool {
		apart := c.Submodule || strings.HasSuffix(c.Path, "/")
		if apart {
			r.sayf("warning: %s is a repository of its own, and stays in the primary", c.Path)
		}
		return apart || withSubmodule && c.Path == ".gitmodules"
	})}, nil
}

// proof is what a rescue leaves in its worktree's git dir. Files is nil until the copy is proven.
type proof struct {
	Schema int    `json:"schema"`
	Files  prints `json:"files"`
}

func proofOf(made Made) (path string, checkout repo.Checkout) {
	checkout, _ = repo.AtGitDir(filepath.Join(made.Path, ".git"))
	checkout.Root = made.Path
	return filepath.Join(checkout.GitDir, "ccx-rescue.json"), checkout
}

// earlierCopy returns what an earlier rescue under the same name has proven, if that was of this same work.
func (r Repo) earlierCopy(made Made, w load, s strays) (prints, error) {
	path, checkout := proofOf(made)
	if checkout.CommonDir != r.CommonDir || !disk.Exists(path) {
		return nil, nil // making the worktree will say if something is in the way
	}
	earlier, _ := jsonfile.Read[proof](path) // a corrupt one proves nothing
	if earlier.Files == nil {
		return nil, hint.With(fmt.Errorf("an interrupted rescue left %s incomplete, and the primary still has all the work", made.Path),
			"pick another name; a person can drop that one with: "+r.Command("", "remove", made.Path, "--force").In(text.Sh))
	}
	sameWork := len(w.changes) == 0 || slices.ContainsFunc(names(w.changes), func(name string) bool { return earlier.Files.has(file{r.Primary, name}) })
	// Someone who may only copy must get the work as it is now.
	current := r.mustOnlyCopy() == "" || r.prove(w, made.Path) == nil
	if sameWork && current && r.Branch(checkout) == made.Branch && r.hasAll(made, s) {
		return earlier.Files, nil
	}
	return nil, nil
}

// copyOut makes the worktree, and takes it away again unless it ends up with a proven copy.
func (r Repo) copyOut(made Made, w load, s strays) (copied prints, err error) {
	if _, err := r.vacancy(made.Branch); err != nil {
		return nil, err
	}
	if r.git().Resolves("refs/heads/" + made.Branch) {
		return nil, hint.With(fmt.Errorf("the branch %s exists", made.Branch), "pick another name")
	}
	if _, err := r.add(made, "--no-track", "-b", made.Branch, "--", made.Path, w.head); err != nil {
		return nil, err
	}
	path, _ := proofOf(made)
	record := func() error { return disk.Replace(path, jsonfile.Marshal(proof{1, copied}, ""), 0o600) }
	for _, step := range []func() error{
		record, func() error { return r.carry(s, made, w) }, func() error { return r.copyWork(w, made.Path) },
		func() error { copied = printsOf(made.Path, names(w.changes)); return r.prove(w, made.Path) }, record,
	} {
		if err := step(); err != nil {
			_ = r.git().Run("worktree", "remove", "--force", "--", made.Path)
			_ = r.git().Run("branch", "--delete", "--force", "--", made.Branch)
			return nil, hint.With(fmt.Errorf("nothing was rescued, and the primary is as it was: %w", err), cmp.Or(hint.Of(err), "remove the cause, then try again"))
		}
	}
	if err := r.include(made.Path); err != nil {
		r.sayf("warning: %v", err)
	}
	if r.Policy.SetupHook != "" {
		r.Say("setupHook was not run, since it might overwrite the work.")
	}
	return copied, nil
}
