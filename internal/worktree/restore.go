package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/store/holding"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// Restored is a switch of the primary. From equals To if it needed none.
type Restored struct {
	From Position `json:"from"`
	To   Position `json:"to"`
	Kept string   `json:"kept,omitempty"` // the ref that holds the detached commits
	Undo string   `json:"undo,omitempty"` // the id of the operation
}

// Restore puts the primary back where a person last had it. A person who is there already gets the trunk; an agent is refused.
func (r Repo) Restore() (Restored, error) {
	unlock, err := r.lockPrimary()
	if err != nil {
		return Restored{}, err
	}
	defer unlock()
	err = r.rollBackInterrupted(func(e *holding.Entry) bool { return changesTo(r.Main())(e) && e.Kind != holding.Rescue })
	if err != nil {
		return Restored{}, err
	}
	s := r.lastSwitchTo(r.position())
	target, err := r.orTrunk(s.restoreTarget())
	if err != nil || target == s.At {
		return Restored{From: s.At, To: target}, err
	}
	if s.At != s.Expected || !r.caller().IsAgent {
		defer r.expire()
		return r.switchPrimary(s, target, attended)
	}
	if s.ByAgent { // an agent has already switched it back
		return Restored{From: s.At, To: s.At}, nil
	}
	return Restored{}, hint.With(
		fmt.Errorf("the primary is on %s, where a person may have put it on purpose, and an agent never undoes that", s.At),
		"work in a worktree of your own, or ask the user to run this")
}

// restoreTarget is where restore takes the primary. Empty, it means the trunk.
func (s lastSwitch) restoreTarget() Position {
	switch {
	case s.At != s.Expected:
		return s.Expected
	case s.At.Branch == "":
		return Position{Branch: s.Earlier}
	}
	return Position{}
}

// attendance says whether someone has asked for a switch and reads its output.
type attendance bool

const (
	attended   attendance = true
	unattended attendance = false
)

// switchPrimary switches a clean primary. Unattended, it runs no hook, and replaces nothing but committed files.
func (r Repo) switchPrimary(s lastSwitch, target Position, mode attendance) (restored Restored, err error) {
	op, look, act := r.start(holding.Restore), r.at(r.Main()), r.git()
	if mode == unattended { // the operation is no session's, so no agent can undo it
		op, look, act = r.Held().Start(holding.Selfheal, ""), look.WithoutHooks().Unfiltered(), act.WithoutHooks()
	}
	restored = Restored{From: s.At, To: target}
	if operation := look.Operation(r.CommonDir); operation != "" {
		return restored, hint.With(fmt.Errorf("a %s is in progress in the primary", operation), "whoever began it must finish or abort it")
	}
	switch changes, err := r.unsaved(look); {
	case err != nil:
		return restored, hint.With(fmt.Errorf("git status fails in the primary: %w", err), "get git status to work there")
	case len(changes) > 0:
		return restored, hint.With(fmt.Errorf("the primary has uncommitted work, in %s", text.Some(names(changes), 3)),
			"a person can move that work out with: "+r.Command("", "rescue", "NAME").String())
	}
	e, err := r.planChange(op, r.Main(), r.headFor(target))
	if err == nil && mode == unattended && len(e.Submodules()) > 0 {
		err = fmt.Errorf("files would take the place of the submodule %s", text.List(e.Submodules()))
	}
	cannot := func(cause error) error {
		return retryable(fmt.Errorf("cannot switch the primary to %s (%w)", target, cause))
	}
	if err != nil {
		return restored, cannot(err)
	}
	err = r.carryOut(e, nil, func() (err error) {
		if s.At.Branch == "" && r.orphaned(s.At.Commit) {
			restored.Kept, err = r.keep(e, "restored", "detached", s.At.Commit)
		}
		if err == nil {
			err = r.runSwitch(act, e)
		}
		if err != nil {
			return cannot(err)
		}
		return nil
	})
	if err != nil {
		return Restored{From: s.At, To: target}, err
	}
	r.recordSwitchIfInstalled(s.byPerson(target))
	restored.Undo = op.ID
	return restored, nil
}

// headFor finds the commit of a position. A trunk that has no local branch yet gets one from git switch, at the remote's commit.
func (r Repo) headFor(p Position) holding.Head {
	if p.Branch == "" {
		return holding.Head(p)
	}
	head := holding.Head{Branch: p.Branch, Commit: r.git().Commit(branchRef(p.Branch))}
	if t, err := r.trunk(); head.Commit == "" && err == nil {
		head.Commit = r.git().Commit(t.fetched())
	}
	return head
}

func (r Repo) runSwitch(g git.Runner, e *holding.Entry) error {
	where := []string{"--", e.After.Branch}
	if e.After.Branch == "" {
		where = []string{"--detach", e.After.Commit}
	}
	err := g.Run(append([]string{"switch", "--quiet", "--no-overwrite-ignore", "--no-recurse-submodules"}, where...)...)
	if now := r.headOf(r.Main()); now.Branch != e.After.Branch || now.Branch == "" && now != e.After {
		return cmp.Or(err, errors.New("something moved it again at once"))
	}
	if err == nil {
		return nil
	}
	// Git moves HEAD even if it could not write a file. If all are written, it was only a post-checkout hook that failed.
	stale, statusErr := r.unsaved(g)
	if statusErr != nil || len(common(e.Names(), names(stale))) > 0 {
		return err
	}
	return nil
}

// ErrNothingToRepair says that neither an agent nor the client has moved the primary.
var ErrNothingToRepair = errors.New("the primary is where a person put it")

// Repair is Restore for a session that starts in cwd. It undoes only what an agent did, or the client for
// a worktree that it half made, and only while no other session is in the primary. It runs no hook.
func (r Repo) Repair(cwd string) (Restored, error) {
	unlock, lockErr := r.lock(hookTimeout)
	if lockErr == nil {
		defer unlock()
	}
	s, target, astray := r.astray(cwd)
	if !astray {
		return Restored{}, ErrNothingToRepair
	}
	if lockErr != nil {
		return Restored{From: s.At, To: target}, lockErr
	}
	if inUse := r.primaryInUse(); inUse != "" {
		return Restored{From: s.At, To: target}, errors.New(inUse)
	}
	entries, _ := r.Held().Entries()
	if i := slices.IndexFunc(entries, func(e *holding.Entry) bool { return e.Interrupted() && changesTo(r.Main())(e) }); i >= 0 {
		return Restored{From: s.At, To: target}, fmt.Errorf("an earlier %s was interrupted there", entries[i].Kind)
	}
	return r.switchPrimary(s, target, unattended)
}

// astray reports whether the primary is off its expected branch although no person moved it, and where it belongs.
func (r Repo) astray(cwd string) (s lastSwitch, expected Position, is bool) {
	s = r.lastSwitchTo(r.position())
	switch {
	case s.ByAgent:
		expected = s.Expected
	case r.isClientsBranch(s.At.Branch, cwd):
		expected = Position{Branch: s.Earlier}
	default:
		return s, s.At, false
	}
	expected, err := r.orTrunk(expected)
	return s, expected, err == nil && expected != s.At
}

// DeadFolder is the dead worktree folder that a session in cwd sits in, or "".
func (r Repo) DeadFolder(cwd string) string {
	if dead := r.DeadWorktree(cwd, r.Worktrees()); dead != "" && !hasDotGit(dead) {
		return dead
	}
	return ""
}

// isClientsBranch reports whether cwd is in a dead worktree folder, and the branch is one that a client names after that.
func (r Repo) isClientsBranch(branch, cwd string) bool {
	dead := r.DeadFolder(cwd)
	return dead != "" && slices.Contains(clients.Default.BranchesFor(filepath.Base(dead)), branch)
}

// IsAstray reports whether an agent has taken the primary from its expected branch or,
// given the folder in which a session starts, whether the client has. It takes no lock.
func (r Repo) IsAstray(cwd string) bool {
	if r.Primary == "" {
		return false
	}
	_, _, is := r.astray(cwd)
	return is
}

// HasWork reports whether there may be uncommitted work in the primary. It is safe in a hook.
func (r Repo) HasWork() bool {
	changes, err := r.unsaved(r.at(r.Main()).Within(hookTimeout).Unfiltered())
	return err != nil || len(changes) > 0
}

// unsaved is the primary's work, less the submodules that a switch leaves behind and takes nothing from.
func (r Repo) unsaved(g git.Runner) ([]git.Change, error) {
	changes, err := r.work(r.Main(), g)
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Lagging }), err
}
