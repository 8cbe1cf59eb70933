package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/hint"
	"ccx/internal/text"
)

// Restored is a switch of the primary. From equals To if it needed none.
type Restored struct {
	From Position `json:"from"`
	To   Position `json:"to"`
	Kept string   `json:"kept,omitempty"` // the ref that holds the detached commits
}

// Restore puts the primary back where a person last had it. A person who is there already gets the trunk; an agent is refused.
func (r Repo) Restore() (Restored, error) {
	unlock, err := r.lockPrimary()
	if err != nil {
		return Restored{}, err
	}
	defer unlock()
	s := r.lastSwitch(r.position())
	target, err := r.orTrunk(s.wayBack())
	if err != nil || target == s.At {
		return Restored{From: s.At, To: target}, err
	}
	if s.At != s.Home || !r.Host.Env.IsAgent() {
		return r.putBack(s, target, r.at(r.Main()), r.git())
	}
	if s.ByAgent { // an agent has already brought it home
		return Restored{From: s.At, To: s.At}, nil
	}
	return Restored{}, hint.With(
		fmt.Errorf("the primary is on %s, where a person may have put it on purpose, and an agent never undoes that", s.At),
		"work in a worktree of your own, or ask the user to run this")
}

// wayBack is where restore takes the primary. Empty, it means the trunk.
func (s switched) wayBack() Position {
	switch {
	case s.At != s.Home:
		return s.Home
	case s.At.Branch == "":
		return Position{Branch: s.Earlier}
	}
	return Position{}
}

// putBack switches a clean primary. look runs git status, and act the switch.
func (r Repo) putBack(s switched, target Position, look, act git.Runner) (restored Restored, err error) {
	restored = Restored{From: s.At, To: target}
	if operation := look.Operation(r.CommonDir); operation != "" {
		return restored, hint.With(fmt.Errorf("a %s is in progress in the primary", operation), "whoever began it must finish or abort it")
	}
	switch changes, err := r.unsaved(look); {
	case err != nil:
		return restored, hint.With(fmt.Errorf("git status fails in the primary: %w", err), "get git status to work there")
	case len(changes) > 0:
		return restored, hint.With(fmt.Errorf("the primary has uncommitted work, in %s", text.Some(names(changes), 3)),
			"a person can move that work out with: "+r.Command("", "rescue", "NAME").In(text.Sh))
	}
	if s.At.Branch == "" && r.orphaned(s.At.Commit) {
		if restored.Kept, err = r.keep("restored", "detached", s.At.Commit); err != nil {
			return restored, err
		}
	}
	where := []string{"--", target.Branch}
	if target.Branch == "" {
		where = []string{"--detach", target.Commit}
	}
	err = act.Run(append([]string{"switch", "--quiet", "--no-overwrite-ignore", "--no-recurse-submodules"}, where...)...)
	if r.position() != target { // a post-checkout hook may fail, and yet the switch is made
		err = cmp.Or(err, errors.New("something moved it again at once"))
		return restored, hint.With(fmt.Errorf("git cannot switch the primary to %s (%w)", target, err), "someone must remove that cause")
	}
	if disk.Exists(r.Home.Guards()) || disk.IsDir(r.Marks.Marks()) { // where nothing is installed, leave no ccx home behind
		r.record(s.chosen(target))
	}
	return restored, nil
}

// ErrAtHome says that there is nothing to heal.
var ErrAtHome = errors.New("the primary is where a person put it")

// Heal is Restore for a session that starts in cwd. It undoes only what an agent did, or the client for
// a worktree that it half made, and only while no other session is in the primary. It runs no hook.
func (r Repo) Heal(cwd string) (Restored, error) {
	if r.Primary == "" {
		return Restored{}, ErrAtHome
	}
	if _, _, astray := r.astray(cwd); !astray { // as it mostly is not, which takes no lock to tell
		return Restored{}, ErrAtHome
	}
	unlock, lockErr := r.lock(hookPatience)
	if lockErr == nil {
		defer unlock()
	}
	s, target, astray := r.astray(cwd)
	if !astray {
		return Restored{}, ErrAtHome
	}
	if lockErr != nil {
		return Restored{From: s.At, To: target}, lockErr
	}
	if inUse := r.primaryInUse(); inUse != "" {
		return Restored{From: s.At, To: target}, errors.New(inUse)
	}
	return r.putBack(s, target, r.at(r.Main()).Using(git.NoHooks...).Unfiltered(), r.git().Using(git.NoHooks...))
}

// astray reports whether the primary is away from its home by no person's doing, and where that home is.
func (r Repo) astray(cwd string) (s switched, home Position, is bool) {
	s = r.lastSwitch(r.position())
	switch {
	case s.ByAgent:
		home = s.Home
	case r.isClientsBranch(s.At.Branch, cwd):
		home = Position{Branch: s.Earlier}
	default:
		return s, s.At, false
	}
	home, err := r.orTrunk(home)
	return s, home, err == nil && home != s.At
}

// DeadFolder is the dead worktree folder that a session in cwd sits in, or "".
func (r Repo) DeadFolder(cwd string) string {
	if dead := r.DeadWorktree(cwd, r.Worktrees()); dead != "" && !hasDotGit(dead) {
		return dead
	}
	return ""
}

// isClientsBranch reports whether cwd is in a dead worktree folder, and the branch is the one that the client names after that.
func (r Repo) isClientsBranch(branch, cwd string) bool {
	dead := r.DeadFolder(cwd)
	if dead == "" {
		return false
	}
	name, ok := strings.CutPrefix(branch, "worktree-")
	if !ok {
		name, ok = strings.CutPrefix(branch, "claude/")
	}
	return ok && name == filepath.Base(dead)
}

// AstrayByAgent reports whether an agent has left the primary away from its home.
func (r Repo) AstrayByAgent() bool {
	_, _, is := r.astray("")
	return is
}

// HasWork reports whether there may be uncommitted work in the primary. It is safe in a hook.
func (r Repo) HasWork() bool {
	changes, err := r.unsaved(r.at(r.Main()).Within(hookPatience).Unfiltered())
	return err != nil || len(changes) > 0
}

// unsaved is the primary's work, less the submodules that a switch leaves behind and takes nothing from.
func (r Repo) unsaved(g git.Runner) ([]git.Change, error) {
	changes, err := r.work(r.Main(), g)
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Lagging }), err
}
