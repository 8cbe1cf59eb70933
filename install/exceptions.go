package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccx/internal/git/repo"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/manifests"
)

// exception is one run of allow, pause or resume. It has the lock, so that no uninstall or other exception runs meanwhile.
type exception struct {
	host   host.Host
	home   home.Dir
	guards guards.Guards
}

func makeException(h host.Host, dir home.Dir, verb string, change func(exception) error) error {
	if err := personOnly(h, verb, "verify works here"); err != nil {
		return err
	}
	notInstalled := hint.With(errors.New("ccx is not installed, so no guard is on"), "to guard a repository, run install in it")
	if !disk.Exists(dir.Guards()) {
		return notInstalled // and the lock has made no folder
	}
	unlock, err := disk.Lock(dir.Lock(), nil)
	if err != nil {
		return fmt.Errorf("cannot lock the ccx home: %w", err)
	}
	defer unlock()
	state, on, err := guards.Load(dir)
	if !on {
		return cmp.Or(err, notInstalled)
	}
	return change(exception{h, dir, state})
}

// trace adds a line to the trace. No exception is made without it.
func (x exception) trace(event manifests.Event) error {
	p := planner{host: x.host, home: x.home}
	signed := p.event(event.Kind, event.Reason)
	signed.Repository, signed.Rules, signed.Until = event.Repository, event.Rules, event.Until.UTC()
	if err := p.trace(signed); err != nil {
		return err
	}
	for _, step := range p.Steps {
		if err := step.apply(); err != nil {
			return hint.With(err, inTheWay)
		}
	}
	return nil
}

// scope returns the governed clone that a resolved path is in or, given "", the zero one.
func (x exception) scope(path string) (repo.Clone, error) {
	if path == "" {
		return repo.Clone{}, nil
	}
	checkout, _ := repo.Find(path)
	if clone, governed := x.guards.Repositories.Governing(checkout); governed && disk.Exists(path) {
		return clone, nil
	}
	return repo.Clone{}, hint.With(fmt.Errorf("%s is not in a governed repository", path), "verify lists those that are governed")
}

// Allow lets a refused call through once: the one with the id or, given "", the last.
// It returns that refusal even if it cannot be allowed, or with dryRun.
func Allow(h host.Host, dir home.Dir, id exceptions.RefusalID, reason string, dryRun bool) (refusal exceptions.Refusal, err error) {
	allow := func(x exception) error {
		var found bool
		switch refusal, found = exceptions.FindRefusal(dir, id); {
		case !found && id != "":
			const next = "check the id; if the refusal is an old one, have the call made again first"
			return hint.With(fmt.Errorf("none of the last %d refusals has the id %.100q", exceptions.RefusalsKept, id), next)
		case !found:
			return hint.With(errors.New("no refusal is on record, so there is nothing to allow"), "run this after ccx has refused a call")
		case slices.Contains(refusal.Rules(), rules.SelfProtect):
			return hint.With(errors.New("a refusal by self-protect cannot be allowed"), "if you want that change, make it yourself")
		case refusal.Final:
			return hint.With(errors.New("a check that could not run cannot be allowed"), "remove the cause, or pause the guards")
		case dryRun:
			return nil
		}
		now := h.Now()
		event := manifests.Event{Kind: manifests.Allow, Reason: reason, Rules: refusal.Rules(), Until: now.Add(exceptions.AllowanceLasts)}
		if err := x.trace(event); err != nil {
			return err
		}
		return refusal.Allow(dir, now)
	}
	if dryRun {
		err = allow(exception{})
	} else {
		err = makeException(h, dir, "allow", allow)
	}
	return refusal, err
}

// Pause suspends the guards of the repository at a resolved path or, given "", of all. It replaces a pause of the same scope.
func Pause(h host.Host, dir home.Dir, path string, length time.Duration, reason string) (pause exceptions.Pause, err error) {
	err = makeException(h, dir, "pause", func(x exception) error {
		clone, err := x.scope(path)
		if err != nil {
			return err
		}
		now := h.Now()
		pause = exceptions.Pause{Repository: clone, User: h.User(), Reason: reason}
		pause.Until = now.Add(length).UTC()
		event := manifests.Event{Kind: manifests.Pause, Reason: reason, Repository: clone.Name(), Until: pause.Until}
		if err := x.trace(event); err != nil {
			return err
		}
		sameScope := func(p exceptions.Pause) bool { return p.Repository.CommonDir == clone.CommonDir }
		return append(slices.DeleteFunc(exceptions.Paused(dir, now), sameScope), pause).Save(dir)
	})
	return pause, err
}

// Resume ends the pause of the repository at a resolved path or, given "", every pause. It returns those that it has ended.
func Resume(h host.Host, dir home.Dir, path string) (ended exceptions.Pauses, err error) {
	err = makeException(h, dir, "resume", func(x exception) error {
		clone, err := x.scope(path)
		if err != nil {
			return err
		}
		var kept exceptions.Pauses
		for _, pause := range exceptions.Paused(dir, h.Now()) {
			if path == "" || pause.Repository.CommonDir == clone.CommonDir {
				ended = append(ended, pause)
			} else {
				kept = append(kept, pause)
			}
		}
		if _, stillPaused := kept.Covering(clone); stillPaused {
			return hint.With(errors.New("the guards are paused in every repository, not only in that one"), "run resume without --repo")
		}
		// The guards come back on whatever happens to the trace.
		if err := kept.Save(dir); err != nil || len(ended) == 0 {
			return err
		}
		return x.trace(manifests.Event{Kind: manifests.Resume, Repository: clone.Name()})
	})
	return ended, err
}
