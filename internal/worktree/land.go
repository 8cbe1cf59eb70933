package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/holding"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
)

// LandOptions are the choices that Land offers.
type LandOptions struct {
	Squash bool // land the commits as one
	Remove bool // remove the worktree afterwards
}

// Landed is a worktree whose work is on the trunk. It comes with an error if removing the worktree failed.
type Landed struct {
	Path    string   `json:"path"`
	Branch  string   `json:"branch"`
	Trunk   string   `json:"trunk"`
	From    string   `json:"from"` // the trunk's commit before
	To      string   `json:"to"`   // and after
	Commits int      `json:"commits"`
	Checked bool     `json:"checked"`          // land.check ran
	OldTip  string   `json:"oldTip,omitempty"` // the ref that keeps the branch as it was, if it was rewritten
	Removed *Removed `json:"removed,omitempty"`
	Undo    string   `json:"undo,omitempty"` // the id of the operation, if it changed anything
}

// landing is one run of Land.
type landing struct {
	Repo
	op       *holding.Operation
	options  LandOptions
	worktree repo.Checkout
	onto     trunk
	// work runs git in the worktree, without the settings that would change what lands.
	work git.Runner

	from   string // the trunk's commit, which must still be its tip when it is moved
	base   string // what the commits go on top of: from, or the fetched trunk if that is ahead
	tip    string // the worktree's commit
	oldTip string // a ref to the worktree's commit from before it was rewritten
}

// Land puts a worktree's commits on the trunk: it rebases them, runs land.check, and fast-forwards the trunk.
// That last step is the only one that changes anything outside the worktree.
func (r Repo) Land(c repo.Checkout, options LandOptions) (Landed, error) {
	if err := r.checkWorktree(c); err != nil {
		return Landed{}, err
	}
	t, err := r.trunk()
	if err != nil {
		return Landed{}, err
	}
	l := &landing{Repo: r, op: r.start(holding.Land), options: options, worktree: c, onto: t}
	landed, err := l.inTurn()
	if err == nil && options.Remove {
		landed.Removed, err = l.removeWorktree()
	}
	if landed.Commits > 0 || landed.OldTip != "" || landed.Removed != nil {
		landed.Undo = l.op.ID
	}
	return landed, err
}

// inTurn waits for the lands before this one. Their lock is their own, so other commands do not wait for a long check.
func (l *landing) inTurn() (Landed, error) {
	if err := cmp.Or(l.checkPermission(), l.checkWritable()); err != nil {
		return Landed{}, err
	}
	unlock, err := l.lockState("land.lock", queueTimeout, l.sayOnce("Waiting for another land to finish."))
	if err != nil {
		return Landed{}, err
	}
	defer unlock()
	if l.Policy, err = policy.Load(l.Clone, l.Host.Env); err != nil { // the land before may have changed it
		return Landed{}, err
	}
	l.work = l.predictable(l.worktree)
	if err := l.rollBackEarlier(); err != nil {
		return Landed{}, err
	}
	if err := l.admit(); err != nil {
		return Landed{}, err
	}
	// A person who commits on the trunk takes no lock.
	const attempts = 3
	for range attempts {
		landed, err := l.attempt()
		if !errors.Is(err, errTrunkMoved) {
			return landed, err
		}
		if !l.git().IsAncestor(l.from, l.onto.local()) {
			return Landed{}, advise(fmt.Errorf("nothing was landed: %s was rewritten in the meantime", l.onto.branch),
				"move only your own commits onto it, then land again", gitCommand(l.worktree, "rebase", "--onto", l.onto.branch, l.base))
		}
		l.sayf("%s has moved in the meantime.", l.onto.branch)
	}
	return Landed{}, hint.With(fmt.Errorf("nothing was landed: %s moved during each of %d checks", l.onto.branch, attempts),
		"land again when nobody is committing there")
}

// attempt lands on the trunk as it is now.
func (l *landing) attempt() (Landed, error) {
	if err := l.findBase(); err != nil {
		return Landed{}, err
	}
	if err := l.rewrite(); err != nil {
		return Landed{}, err
	}
	commits, err := l.revList(l.tip, "--not", l.base, "--")
	if err != nil {
		return Landed{}, err
	}
	landed := Landed{Path: l.worktree.Root, Branch: l.Branch(l.worktree), Trunk: l.onto.branch, From: l.from, To: l.from, OldTip: l.oldTip}
	if len(commits) == 0 {
		return landed, nil
	}
	move, err := l.planMove(l.onto.branch, l.from, l.tip)
	if err != nil {
		return Landed{}, err
	}
	if err := l.checkPolicyKept(move.changes); err != nil {
		return Landed{}, err
	}
	if landed.Checked = l.Policy.Land.Check != ""; landed.Checked {
		if _, err := l.clearWay(move); err != nil { // the check may take long, so refuse before it what would be refused after it
			return Landed{}, err
		}
		if err := l.runCheck(); err != nil {
			return Landed{}, err
		}
	}
	if err := l.moveTrunk(move); err != nil {
		return Landed{}, err
	}
	l.shareSubmodules(move)
	landed.To, landed.Commits = l.tip, len(commits)
	return landed, nil
}

// findBase reads where the trunk and the worktree are. It does not fetch.
func (l *landing) findBase() error {
	ids, err := l.work.IDs([]string{l.onto.local(), l.onto.fetched(), "HEAD"})
	if err != nil {
		return err
	}
	local, fetched, name := ids[0], ids[1], shortRef(l.onto.fetched())
	l.from, l.base, l.tip = local, local, ids[2]
	switch {
	case l.tip == "":
		return errNoCommit
	case local == "" && fetched == "":
		return hint.With(fmt.Errorf("the trunk, %s, does not exist", l.onto.branch), hint.Of(errNoTrunk))
	case local == "":
		return advise(fmt.Errorf("there is no local branch %s to land on", l.onto.branch), "make it, then land again",
			gitCommand(l.worktree, "branch", l.onto.branch, name))
	case fetched == "" || fetched == local || l.work.IsAncestor(fetched, local):
	case l.work.IsAncestor(local, fetched):
		l.sayf("%s is behind %s, so the work goes on top of that.", l.onto.branch, name)
		l.base = fetched
	case l.work.IsAncestor(cmp.Or(l.mergeBase(fetched), local), local):
		l.sayf("warning: %s and %s have diverged, and must be brought together before a push", l.onto.branch, name)
	default:
		// A rebase would take the remote's commits for the worktree's own, and copy them.
		err := fmt.Errorf("%s and %s have diverged, and the worktree has commits of %[2]s", l.onto.branch, name)
		return hint.With(l.notLanded(err), fmt.Sprintf("a person must first merge %s into %s, or rebase onto it", name, l.onto.branch))
	}
	return nil
}

// mergeBase returns the last commit that the worktree shares with another, or "".
func (l *landing) mergeBase(commit string) string {
	id, _ := l.work.Output("merge-base", commit, l.tip)
	return id
}

// runCheck runs land.check, and makes sure that what it has checked is what will land.
// The check is always a shell command. A script of the primary, as setupHook can be, might check the primary's files.
func (l *landing) runCheck() error {
	branch := l.Branch(l.worktree)
	record, err := l.takeSlot(l.worktree)
	if err != nil {
		return err
	}
	l.Say(text.Run("Checking: ", l.Policy.Land.Check))
	err = l.runIn(l.worktree, "land.check", text.Command{"sh", "-c", l.Policy.Land.Check},
		"CCX_BASE_REF="+l.base, "CCX_WORKTREE_SLOT="+strconv.Itoa(record.Slot))
	if err != nil {
		return advise(l.notLanded(err), "fix that in the worktree and commit, then run", l.again())
	}
	changes, err := l.work.Status()
	changes = slices.DeleteFunc(changes, git.Change.Untracked) // such as a report of the check's own
	switch {
	case err != nil:
		return l.notLanded(err)
	case l.work.Commit("HEAD") != l.tip || l.Branch(l.worktree) != branch:
		err = errors.New("the worktree's HEAD moved during the check")
	case len(changes) > 0:
		err = fmt.Errorf("%s changed during the check", text.Some(names(changes), mostNames))
	default:
		return nil
	}
	return advise(l.notLanded(err), "commit what should land and undo the rest, then run", l.again())
}

// notLanded is a failure, with what it has left behind.
func (l *landing) notLanded(cause error) error {
	if l.oldTip == "" {
		return fmt.Errorf("nothing was landed: %w", cause)
	}
	const format = "nothing was landed: %w. The worktree is now on top of %s, and its old tip is kept as %s"
	return fmt.Errorf(format, cause, l.onto.branch, l.oldTip)
}

// again is the command that repeats this land.
func (l *landing) again() text.Command { return l.LandCommand(l.worktree, l.options) }

// LandCommand is the command that lands a worktree from anywhere.
func (r Repo) LandCommand(c repo.Checkout, options LandOptions) text.Command {
	args := []string{"land", c.Root}
	if options.Squash {
		args = append(args, "--squash")
	}
	if options.Remove {
		args = append(args, "--remove")
	}
	return r.Command("", args...)
}

// removeWorktree is Remove, except that the user may be standing in the worktree.
func (l *landing) removeWorktree() (*Removed, error) {
	outside := l.Repo
	outside.Host.Dir = l.Name()
	removed, err := outside.removeNamed(l.op, l.worktree.Root, false)
	if err != nil {
		return nil, fmt.Errorf("the work is on %s, but the worktree stays: %w", l.onto.branch, err)
	}
	if disk.Contains(l.worktree.Root, disk.Resolve(l.Host.Dir)) {
		l.sayRun("You are in the folder that was removed. To leave it, run", text.Command{"cd", l.Name()})
	}
	return &removed, nil
}
