package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"ccx/internal/agent/clients"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
)

// attempts is how often a run plans afresh when someone else changes a file under it.
const attempts = 10

// job is an install or an uninstall.
type job struct {
	verb   string
	dryRun bool
	plan   func(*planner) error
	apply  func(*Plan) error
	// cannotWait, if set, runs when the lock is not to be had at once.
	cannotWait func()
	// then, if set, runs after the last step, while no other ccx can change anything.
	then func()
}

func (j job) run(h host.Host, dir home.Dir) (Plan, error) {
	if err := personOnly(h, j.verb, "--dry-run and verify work here"); err != nil && !j.dryRun {
		return Plan{}, err
	}
	fresh := disk.MissingDirs(string(dir))
	var plan Plan
	if !j.dryRun {
		// Folders go last, since the lock is in one of them.
		defer func() { removeFolders(plan.Steps, fresh) }()
		_ = os.MkdirAll(string(dir), 0o700) // private, whoever may write above it; the lock reports a failure
		unlock, err := disk.Lock(dir.Lock(), j.cannotWait)
		if err != nil {
			return Plan{}, hint.Default(fmt.Errorf("cannot lock the ccx home: %w", err), "set CCX_HOME to a folder that you can write")
		}
		defer unlock()
	}
	wasInterrupted := disk.Exists(dir.Journal())
	for attempt := 1; ; attempt++ {
		p := newPlanner(h, dir, fresh)
		if wasInterrupted {
			p.note("An earlier %s was interrupted; this run takes over from it.", cmp.Or(p.pending.Verb, "run"))
		}
		if err := j.plan(p); err != nil {
			return Plan{}, err
		}
		p.label()
		if j.dryRun {
			return p.Plan, nil
		}
		p.addJournal(j.verb)
		plan = p.Plan
		err := j.apply(&plan)
		plan.Steps = slices.DeleteFunc(plan.Steps, func(s Step) bool { return s.kind == journal })
		for _, path := range dir.Leftovers() {
			const note = "Left %s, an earlier ccx that was still running. Delete it, or the next install or uninstall will."
			plan.Notes = append(plan.Notes, fmt.Sprintf(note, path))
		}
		if err == nil && j.then != nil {
			j.then()
		}
		if !errors.Is(err, errChanged) || attempt == attempts {
			return plan, err
		}
		time.Sleep(time.Duration(attempt) * 10 * time.Millisecond)
	}
}

// personOnly refuses a command inside a client. instead says what does work there.
func personOnly(h host.Host, verb, instead string) error {
	if inside := clients.Caller(h.Env).Inside; inside != "" {
		return hint.With(fmt.Errorf("%s does not run inside %s, because an agent must not change its own guards", verb, inside),
			"run the same command yourself in a plain terminal; "+instead)
	}
	return nil
}

// removeFolders removes those that the steps name and those that the run made, unless something is in them.
func removeFolders(steps []Step, fresh []string) {
	for _, step := range steps {
		if step.Op == removeDir {
			_ = step.apply()
		}
	}
	for _, made := range slices.Backward(fresh) {
		_ = os.Remove(made)
	}
}

// allOrNothing applies the steps in order, and takes them back if one fails. The journal stays, so that the job is not forgotten.
func allOrNothing(plan *Plan) error {
	for i, step := range plan.Steps {
		err := step.apply()
		if err == nil {
			continue
		}
		next := "the guards are as they were; remove the cause, then run install again to finish, or uninstall"
		for _, done := range slices.Backward(plan.Steps[:i]) {
			// Going on past one that fails could drop the only copy of a hook, or the record of what is there.
			if done.kind != journal && done.undo() != nil {
				next = "some steps could not be taken back; remove the cause, then run install again to finish, or uninstall"
				break
			}
		}
		*plan = Plan{}
		return hint.With(err, next)
	}
	return nil
}

// asMuchAsPossible applies every step that it can, and moves the others to Skipped.
func asMuchAsPossible(plan *Plan) error {
	var done []Step
	failed := false
	for _, step := range plan.Steps {
		if step.final && failed {
			continue
		}
		switch err := step.apply(); {
		case errors.Is(err, errChanged):
			return hint.With(err, "run uninstall again to finish")
		case err != nil && step.Op == create && step.kind == journal: // a full disk must not stop the removal
		case err != nil:
			failed = failed || step.shared
			plan.Skipped = append(plan.Skipped, hint.With(err, "remove the cause, then run uninstall again to finish"))
		default:
			done = append(done, step)
		}
	}
	plan.Steps = done
	return nil
}
