package worktree

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

// Rescued is a worktree that has the primary's work.
type Rescued struct {
	Made
	Files   []string `json:"files"`
	Commits []string `json:"commits"`
	Moved   bool     `json:"moved"` // false if the primary keeps its copy of the files
	Undo    string   `json:"undo"`  // the id of the operation
}

// Rescue carries the primary's uncommitted work, and some stray commits, to a new worktree. It takes them out of
// the primary only for a person, once the copy is proven. Run again with the same name, it finishes that.
func (r Repo) Rescue(branch string, revisions []string) (Rescued, error) {
	unlock, err := r.lockPrimary()
	if err != nil {
		return Rescued{}, err
	}
	defer unlock()
	r.dropScratch()
	folder := holding.Path(r.folderFor(branch))
	if err := r.rollBackInterrupted(func(e *holding.Entry) bool { return changesTo(r.Main())(e) || e.Root == folder }); err != nil {
		return Rescued{}, err
	}
	planned, err := r.planRescue(branch, revisions)
	if err != nil {
		return Rescued{}, err
	}
	defer r.expire()
	planned.op = r.start(holding.Rescue)
	return planned.run()
}

// rescue is what is to be carried out of the primary, and where to.
type rescue struct {
	Repo
	op      *holding.Operation
	head    string // the primary's commit
	changes []git.Change
	strays  strays
	to      Made
}

func (r Repo) planRescue(branch string, revisions []string) (rescue, error) {
	info := r.inspect(r.Main())
	switch {
	case info.Error != "":
		return rescue{}, hint.With(errors.New(info.Error), "get git status to work in the primary, then try again")
	case info.Head == "":
		return rescue{}, errNoCommit
	case info.Operation != "":
		return rescue{}, hint.With(fmt.Errorf("a %s is in progress in the primary, which no copy can carry", info.Operation),
			"finish or abort it, then try again")
	}
	changes := r.portable(info.changes)
	strays, err := r.findStrays(info.Head, revisions)
	if err != nil {
		return rescue{}, err
	}
	if len(changes) == 0 && len(strays.commits) == 0 {
		return rescue{}, hint.With(errors.New("the primary has no uncommitted work to rescue"),
			"name a stray commit with --commit REV, or get an empty worktree with: "+r.Command("", "new", branch).String())
	}
	return rescue{Repo: r, head: info.Head, changes: changes, strays: strays, to: Made{r.folderFor(branch), branch, info.Head}}, nil
}

// portable leaves out the changes that belong to a repository of its own.
func (r Repo) portable(changes []git.Change) (kept []git.Change) {
	// Half of a submodule's change would leave both checkouts broken.
	modulesStay := slices.ContainsFunc(changes, func(c git.Change) bool { return c.Submodule && strings.ContainsAny(c.Code, "AD") })
	for _, change := range changes {
		switch {
		case change.Submodule || isRepository(change.Path):
			r.sayf("warning: %s is a repository of its own, and stays in the primary", change.Path)
		case change.Path != ".gitmodules" || !modulesStay:
			kept = append(kept, change)
		}
	}
	return kept
}

func (r rescue) run() (Rescued, error) {
	copied, err := r.earlierCopy()
	if err == nil && copied == nil {
		copied, err = r.copyOut()
	}
	if err != nil {
		return Rescued{}, err
	}
	rescued := Rescued{Made: r.to, Files: names(r.changes), Commits: jsonfile.OrEmpty(r.strays.commits), Undo: r.op.ID}
	if why := r.mustOnlyCopy(); why != "" {
		r.sayCopied(why)
		return rescued, nil
	}
	rescued.Moved, err = r.cleanUp(copied)
	return rescued, err
}

// mustOnlyCopy says why the primary must keep its work, or is "".
func (r rescue) mustOnlyCopy() string {
	if r.caller().IsAgent {
		return "it may be a person's"
	}
	return r.primaryInUse()
}

func (r rescue) sayCopied(why string) {
	again := []string{"rescue", r.to.Branch}
	for _, commit := range r.strays.commits {
		again = append(again, "--commit", commit[:12])
	}
	r.sayf("The work is copied, and the primary still has it, because %s. To clean the primary, a person can later run:", why)
	r.Say(text.Run("    ", r.Command("", again...).String()))
}

func (r rescue) sayMoved(files, ignored []string) {
	if len(files) > 0 {
		r.sayf("Moved the uncommitted work in %s out of the primary.", text.Count(len(files), "file", "files"))
	}
	if len(ignored) > 0 {
		r.sayf("warning: the primary has the committed version of %s again, and the ignored one is set aside", text.List(ignored))
	}
	for _, name := range files {
		if name == policy.FileName || path.Base(name) == ".gitignore" {
			r.sayf("warning: your changes to %s went too, and no longer hold in the primary", name)
		}
	}
}
