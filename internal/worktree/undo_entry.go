package worktree

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// Result is what undoing an entry has done.
type Result string

// The results.
const (
	WorktreeBack Result = "worktree-back" // a removed worktree is there again
	WorktreeGone Result = "worktree-gone" // the worktree that a rescue made is set aside
	FilesBack    Result = "files-back"    // a checkout's files, index and HEAD are as they were
	BranchBack   Result = "branch-back"   // a branch is at its old commit
)

// Undone is an entry that has been undone.
type Undone struct {
	ID     string       `json:"id"`
	Kind   holding.Kind `json:"operation"`
	Result Result       `json:"result"`
	Path   string       `json:"path,omitempty"`
	At     Position     `json:"at"` // where the checkout, or the branch, is now
	Files  []string     `json:"files,omitempty"`

	// For what watch saw:
	LeftAlone []string `json:"leftAlone,omitempty"` // the files that have changed since
	MovedTo   string   `json:"movedTo,omitempty"`   // the worktree that has the changes now
	Redo      string   `json:"redo,omitempty"`      // the entry that keeps what the undo replaced
}

// newerWork is the error for an entry that cannot be undone without overwriting something.
type newerWork struct{ error }

func blockedBy(format string, args ...any) error { return newerWork{fmt.Errorf(format, args...)} }

func (r Repo) undoEntry(e *holding.Entry, to string) (undone Undone, err error) {
	undone = Undone{ID: e.ID, Kind: e.Kind, Files: e.Names()}
	switch {
	case e.Removed != nil:
		undone.Result, err = WorktreeBack, r.putBackWorktree(e, to)
	case e.Kind == holding.Watch:
		err = r.undoWatched(e, to, &undone)
		undone.Result = FilesBack
	case to != "" && (len(e.Files) == 0 || e.Rewritten):
		return undone, hint.With(errors.New("it set aside no file that could go elsewhere"), "leave out --to")
	case e.Made:
		undone.Result, err = WorktreeGone, r.unmake(e)
	case e.Rewritten:
		undone.Result, err = BranchBack, r.putBackRewritten(e)
	case e.GitDir == "":
		undone.Result, err = BranchBack, r.putBackFiles(e)
	case to != "":
		undone.Result, err = FilesBack, r.putFilesElsewhere(e, to)
	default:
		undone.Result, err = FilesBack, r.putBackFiles(e)
	}
	undone.Path, undone.At = string(e.Root), Position(e.Before)
	if undone.Result == WorktreeBack || undone.Result == FilesBack {
		undone.At = Position(r.headOf(e.Checkout()))
	}
	return undone, err
}

// holderOf returns the root of a checkout, other than one, that is on a branch. It is "" if there is none.
func (r Repo) holderOf(branch string, except repo.Checkout) string {
	for _, c := range r.Sorted() {
		if branch != "" && c.GitDir != except.GitDir && r.Branch(c) == branch {
			return c.Root
		}
	}
	return ""
}

// placeFor is the folder that --to stands for: an existing checkout's, a path, or that of a new worktree of some name.
func (r Repo) placeFor(word string) string {
	if c, err := r.Find(word); err == nil {
		return c.Root
	}
	if path := r.Host.Abs(word); disk.IsAbs(word) || strings.HasPrefix(word, ".") || strings.ContainsAny(word, `/\`) || disk.IsDir(path) {
		return disk.Resolve(path)
	}
	return r.folderFor(word)
}

// checkFree fails unless a worktree can be put in a folder. Git may still know the folder as that of one checkout.
func (r Repo) checkFree(root string, own repo.Checkout) error {
	if isOccupied(root) {
		return blockedBy("%s exists", root)
	}
	if slices.ContainsFunc(r.Linked(), func(c repo.Checkout) bool { return c != own && disk.Same(c.Root, root) }) {
		return blockedBy("git knows %s as another worktree", root)
	}
	if disk.Contains(r.CommonDir, root) {
		return blockedBy("%s is inside the git dir", root)
	}
	return nil
}

func (r Repo) putBackWorktree(e *holding.Entry, to string) error {
	root, branch := string(e.Root), e.Before.Branch
	hasFolder, hasGitDir := e.Holds()
	if to != "" && hasFolder {
		root = r.placeFor(to)
	}
	var own repo.Checkout // git's record of the worktree, where that was never moved
	if !hasGitDir {
		own = e.Checkout()
	}
	if hasFolder || hasGitDir && e.Removed.NoFolder && !disk.Exists(root) {
		if err := r.checkFree(root, own); err != nil {
			return err
		}
	}
	taken := ""
	if holder := r.holderOf(branch, own); holder != "" {
		taken = "is checked out in " + holder
	} else if now := r.git().Commit(branchRef(branch)); branch != "" && now != "" && now != e.Before.Commit {
		taken = "has moved since"
	}
	detach := taken != "" && e.Before.Commit != "" && (hasGitDir || e.State == holding.Undoing)
	if err := e.PutBack(root, detach); err != nil {
		return err
	}
	if detach {
		r.sayf("The branch %s %s, so the worktree is detached at the commit that it had.", branch, taken)
	}
	r.retakeClaims(e)
	if readSetup(e.Checkout()).Slot > 0 {
		r.retakeSlot(e.Checkout())
	}
	gone := slices.DeleteFunc(e.Removed.Deleted, func(name holding.Path) bool { return disk.Exists(filepath.Join(root, string(name))) })
	if len(gone) > 0 {
		r.sayf("These were deleted, and must be built again: %s. If the project has set-up commands, run ccx worktree setup there.",
			text.Some(gone, 5))
	}
	return nil
}

// retakeSlot gives a worktree a new slot if another has taken its own, and notes that teardownHook has run there.
func (r Repo) retakeSlot(c repo.Checkout) {
	record, err := r.takeSlot(c)
	if err == nil && r.Policy.TeardownHook != "" {
		record.Done = false
		err = writeSetup(c, record)
	}
	if err != nil {
		r.sayf("warning: %v", err)
	} else if !record.Done {
		r.sayRun("To set it up again, run", r.Command(r.Host.Dir, "setup", c.Root))
	}
}

func (r Repo) retakeClaims(e *holding.Entry) {
	for _, key := range slices.Sorted(maps.Keys(e.Removed.Claims)) {
		if claim, _, _ := r.Claims().Get(team.Fold(key)); claim.HeldBy(string(e.Root)) {
			continue
		}
		claim := team.Claim{
			Key: key, Note: e.Removed.Claims[key], Branch: e.Before.Branch, Worktree: string(e.Root),
			Claimed: r.Host.Now().UTC().Format(time.RFC3339),
		}
		if _, err := r.Claims().Take(claim, r.Policy.SequenceKinds()); err != nil {
			r.sayf("warning: the worktree does not get its claim back: %v", err)
		}
	}
}

// putBackFiles undoes a change in the checkout where it was made. It does all of it or nothing.
func (r Repo) putBackFiles(e *holding.Entry) error {
	reversal, err := r.reversalOf(e)
	switch {
	case err != nil:
		return err
	case len(reversal.Changed) > 0:
		return blockedBy("there is newer work in %s", text.Some(reversal.Changed, 5))
	}
	return r.apply(e, reversal)
}

// reversalOf fails if anything but single files stands in the way of undoing a change.
func (r Repo) reversalOf(e *holding.Entry) (reversal holding.Reversal, err error) {
	c := e.Checkout()
	if e.GitDir == "" {
		c = repo.Checkout{}
	} else if now, _ := checkoutAt(c.Root); now != c {
		return reversal, blockedBy("the checkout %s is gone", c.Root)
	} else if operation := r.at(c).Operation(c.GitDir); operation != "" {
		return reversal, blockedBy("a %s is in progress in %s", operation, c.Root)
	}
	if holder := r.holderOf(e.Before.Branch, c); holder != "" && e.Before != e.After {
		return reversal, blockedBy("%s is now checked out in %s", e.Before.Branch, holder)
	}
	if reversal, err = e.Reversal(); err == nil && len(reversal.Moved) > 0 {
		err = blockedBy("%s has moved since", text.List(reversal.Moved))
	}
	return reversal, err
}

// apply also records an agent's switch of the primary. A switch that no hook sees counts as a person's.
func (r Repo) apply(e *holding.Entry, reversal holding.Reversal) error {
	if e.GitDir == "" || e.Checkout() != r.Main() || !r.caller().IsAgent {
		return reversal.Apply()
	}
	s := r.lastSwitchTo(r.position())
	err := reversal.Apply()
	if at := r.position(); at.Branch != s.At.Branch {
		s.At, s.ByAgent, s.Session = at, true, r.caller().Session
		r.recordSwitchIfInstalled(s)
	}
	return err
}

// checkoutFor is the checkout that --to names. If there is none, it makes one at a commit.
func (r Repo) checkoutFor(to, commit string) (repo.Checkout, error) {
	root := r.placeFor(to)
	c, exists := checkoutAt(root)
	if exists && r.caller().IsAgent && (!c.Linked() || len(r.Registry.Read().In(c)) > 0) {
		return c, hint.With(fmt.Errorf("%s is not this session's to change", root), "name a worktree of your own, or a new one")
	}
	if exists && c.CommonDir == r.CommonDir {
		return c, nil
	}
	if err := r.checkFree(root, repo.Checkout{}); err != nil {
		return c, err
	}
	err := r.git().WithoutHooks().Run("worktree", "add", "--quiet", "--detach", "--", root, commit)
	c, _ = checkoutAt(root)
	return c, err
}

// putFilesElsewhere gives another checkout the files as they were.
func (r Repo) putFilesElsewhere(e *holding.Entry, to string) error {
	c, err := r.checkoutFor(to, e.Before.Commit)
	if err != nil {
		return err
	}
	uncommitted, err := r.at(c).Status()
	if err != nil {
		return err
	}
	if both := common(e.Names(), names(uncommitted)); len(both) > 0 {
		return blockedBy("%s has uncommitted work in %s", c.Root, text.Some(both, 5))
	}
	if err := e.Redirect(c); err != nil {
		return err
	}
	return r.putBackFiles(e)
}
