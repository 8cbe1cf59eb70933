package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/holding"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/store/snapshot"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// Watch sees what a call did to the primary, where the gate could not tell beforehand.
const Watch ID = "watch"

// backgroundWatch is how long a background command is watched, unless a prompt comes first. ccx is not told when it ends.
const backgroundWatch = 10 * time.Minute

func watch(s Session) (verdicts []Verdict) {
	store := snapshot.Store{Home: s.Logs, Host: s.Host, Session: s.Event.Session}
	call := s.Event.Call
	key := cmp.Or(call.ID, s.Event.Subagent+call.Script.Text)
	for _, before := range store.Background() {
		last := s.Event.Moment != agent.BeforeCall && s.Event.Moment != agent.AfterCall || s.Host.Now().Sub(before.Time) > backgroundWatch
		verdicts = append(verdicts, s.compare(before, "while a command ran in the background", last))
	}
	switch s.Event.Moment {
	case agent.BeforeCall:
		for _, clone := range s.primariesAtRisk() {
			// No hook runs after a command that the client runs by itself.
			take := TakeSnapshot{Store: store, Call: key, Clone: clone, Background: call.Indirect}
			verdicts = append(verdicts, Verdict{Decision: receipts.Allowed, Steps: []Step{take}, commonDir: clone.CommonDir})
		}
	case agent.AfterCall:
		for _, before := range store.Of(key) {
			if call.Background {
				later := []Step{WatchInBackground{before}}
				verdicts = append(verdicts, Verdict{Decision: receipts.Allowed, Steps: later, commonDir: before.Clone.CommonDir})
			} else {
				verdicts = append(verdicts, s.compare(before, "during that command", true))
			}
		}
	}
	return verdicts
}

// primariesAtRisk lists the clones in whose primary a call that goes ahead may change something unseen, or discards something.
func (s Session) primariesAtRisk() (clones []repo.Clone) {
	if slices.ContainsFunc(s.Effects, func(e effects.Effect) bool { return e.Kind == effects.PutBack }) {
		return nil // what it puts back is no news
	}
	for _, e := range s.Effects {
		isUnseen := e.Kind == effects.Launch || e.Kind == effects.Mention
		if e.Path == "" && !e.Global { // it may be anywhere, and the session's own folder is likeliest
			e.Checkout, isUnseen = s.here(), true
		}
		if !isUnseen && e.Kind != effects.Restore && e.Kind != effects.Discard || !s.Guards.Repositories.IsPrimary(e.Checkout) {
			continue
		}
		if clone, _ := s.Guards.Repositories.Governing(e.Checkout); clone.Primary != "" && !slices.Contains(clones, clone) {
			clones = append(clones, clone)
		}
	}
	return slices.DeleteFunc(clones, func(clone repo.Clone) bool {
		_, on := s.watched(clone)
		return !on
	})
}

// watched reports whether the rule is on in a clone, which need not be the session's own.
func (s Session) watched(clone repo.Clone) (r worktree.Repo, on bool) {
	rule, _ := Find(Watch)
	r = s.loadRepo(clone)
	return r, s.StandingOf(rule, clone, r.Policy).Mode != policy.Off
}

// compare reports what has changed since a snapshot. If nothing has and this is not the last look, the snapshot stays.
func (s Session) compare(before snapshot.Snapshot, when string, last bool) Verdict {
	done := Verdict{Decision: receipts.Allowed, Steps: []Step{DropSnapshot{before}}, commonDir: before.Clone.CommonDir}
	r, on := s.watched(before.Clone)
	if !on {
		return done
	}
	own := ownChanges(r, before.Time)
	change, err := before.Compare(func(from, to holding.Head) bool { return isExpectedMove(r, own, from, to) })
	if err != nil {
		failed := Unwatched(before.Clone, err)
		failed.Steps, failed.commonDir = done.Steps, done.commonDir
		return failed
	}
	change.Files = slices.DeleteFunc(change.Files, func(d snapshot.Difference) bool {
		return r.Policy.AllowsWrite(d.Name()) ||
			slices.ContainsFunc(own, func(e *holding.Entry) bool { return slices.Contains(e.Names(), d.Name()) })
	})
	if len(change.Files) > 0 || change.Before != change.After {
		notice := describeChange(r, change, when)
		notice.Steps, notice.commonDir = done.Steps, done.commonDir
		if change.Before != change.After || slices.ContainsFunc(change.Files, snapshot.Difference.CanUndo) {
			op := r.Held().Start(holding.Watch, s.Event.Session)
			s.offerUndo(&notice, r, op.ID)
			notice.Steps = []Step{KeepChange{before, change, op}}
		}
		return notice
	}
	if !last {
		done.Steps = nil
	}
	return done
}

// ownChanges lists what ccx's own commands have done to the primary since a time, such as another session's land.
func ownChanges(r worktree.Repo, since time.Time) []*holding.Entry {
	entries, _ := r.Held().Entries()
	return slices.DeleteFunc(entries, func(e *holding.Entry) bool {
		return e.Kind == holding.Watch || e.Time.Before(since) || e.GitDir == "" || e.Checkout() != r.Main()
	})
}

// isExpectedMove reports whether HEAD has only been moved by ccx, or fast-forwarded along its upstream.
func isExpectedMove(r worktree.Repo, own []*holding.Entry, from, to holding.Head) bool {
	for _, e := range slices.Backward(own) {
		if e.Before == from {
			from = e.After
		}
	}
	g := git.In(r.Primary, r.Host.Env)
	return from == to || from.Branch == to.Branch && g.IsAncestor(from.Commit, to.Commit) && g.IsAncestor(to.Commit, "@{upstream}")
}

func describeChange(r worktree.Repo, change snapshot.Change, when string) Verdict {
	var names, lost []string
	for _, d := range change.Files {
		if names = append(names, d.Name()); !d.CanUndo() {
			lost = append(lost, d.Name())
		}
	}
	const mostNamed = 10
	v := Verdict{
		Decision: receipts.Noticed, ToUser: true, Target: r.Primary, Reason: text.Count(len(names), "file", "files") + " changed",
		Why:  fmt.Sprintf("%s, the primary checkout that other sessions share, changed %s.", r.Primary, when),
		Next: "Nothing was reverted. If the changes are yours and the user did not ask for them there, tell the user.",
	}
	if len(names) > 0 {
		v.Details = append(v.Details, "Changed: "+text.Some(names, mostNamed)+".")
	}
	if change.Before != change.After {
		v.Reason += ", and HEAD moved"
		v.Details = append(v.Details, fmt.Sprintf("HEAD moved from %s to %s.", change.Before, change.After))
	}
	if len(lost) > 0 {
		v.Details = append(v.Details, "Undo leaves these, which are too large or are repositories: "+text.Some(lost, mostNamed)+".")
	}
	return v
}

func (s Session) offerUndo(v *Verdict, r worktree.Repo, id string) {
	to := "WORKTREE"
	if own, found := s.way(r).own(); found {
		to = text.Shell(own.Root)
	}
	v.Next = "Nothing was reverted, because a person or another session may have saved a file meanwhile. If the changes are yours " +
		"and the user did not ask for them there, undo them. That keeps both versions, and leaves alone a file that has changed since. " +
		"Add --to " + to + " to move them to your worktree:"
	v.Commands = []text.Command{r.UndoIn(s.Event.Cwd, id)}
}

// Unwatched is the verdict on a call whose changes to a primary could not be seen.
func Unwatched(clone repo.Clone, cause error) Verdict {
	return Unchecked(Watch, clone.Primary, fmt.Errorf("the primary %s cannot be watched: %w", clone.Primary, cause))
}

// NotKept is the notice of a change that could not be written to the holding area.
func NotKept(notice Verdict, dir home.Dir, cause error) Verdict {
	notice.Next = fmt.Sprintf("ccx cannot undo this (%v). Tell the user at once: copies of the files that were uncommitted before "+
		"are in %s, but only for a few minutes.", cause, dir.SnapshotFiles())
	notice.Commands = nil
	return notice
}

func watchProbes() probes {
	return probes{probe.Unseen(probe.Primary).PassesIn(probe.Worktree).Telling(probe.Tracked)}
}
