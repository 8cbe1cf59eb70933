package projecthook

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"ccx/internal/agent/sessions"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/projecthook/unstaged"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/host"
)

// ErrInterrupted says that a signal has ended the hooks.
var ErrInterrupted = errors.New("it was interrupted")

// Event is one moment at which hooks run, whether git or a person has asked for that.
type Event struct {
	Host     host.Host // whose Dir is the checkout's root
	Checkout repo.Checkout
	Copies   home.Dir // has the scripts
	Hook     git.Hook
	Args     []string
	Input    string
	// AllFiles takes every tracked file as it is in the checkout, and stages nothing.
	AllFiles bool
}

func (e Event) git() git.Runner { return git.InHook(e.Host).NoTimeout() }

// job is one hook that is to run, with the names to give it.
type job struct {
	approved.Hook
	files  []string
	result *Result
}

// runner runs the jobs of one event.
type runner struct {
	Event
	ctx    context.Context
	env    host.Env // for the hooks
	staged []string
	hidden *unstaged.Hidden
	temp   string // has the copies of the index
}

// Run runs some hooks, and returns a result for each. With an error, they have not all run.
func (e Event) Run(hooks approved.Hooks) (results []Result, err error) {
	signalled, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	ctx, stop := context.WithCancel(signalled)
	defer stop()
	if e.Hook.CanRefuse() {
		go stopWithGit(ctx, sessions.StartedByGit(), stop)
	}
	r := runner{Event: e, ctx: ctx, env: e.hookEnv()}
	checkout := unstaged.Checkout{Host: e.Host, Checkout: e.Checkout}
	needsFiles := slices.ContainsFunc(hooks, func(h approved.Hook) bool { return h.Files != nil || h.TakesFiles() })
	checksIndex := !e.AllFiles && (e.Hook == git.PreCommit || e.Hook.SeesStaged() && needsFiles)
	defer r.dropIndexCopies()
	var files []file
	if checksIndex {
		err = checkout.Recover()
	}
	if err == nil && (needsFiles || checksIndex) {
		files, err = e.files()
	}
	if err != nil {
		return nil, err
	}
	results = skipped(hooks)
	// A staged file may be missing from the checkout only until it is put there as it is staged.
	if checksIndex && len(jobs(hooks, files, results, func(string) bool { return true })) > 0 {
		if r.hidden, err = r.hideUnstaged(checkout, files); err != nil {
			return nil, err
		}
	}
	exists := remember(e.inCheckout)
	e.noteUnchecked(files, exists, results)
	fixersEndedWell, err := r.runAll(jobs(hooks, files, results, exists))
	return results, errors.Join(err, r.hidden.PutBack(fixersEndedWell))
}

// stopWithGit ends the hooks if git is killed, since nothing then waits for their answer.
func stopWithGit(ctx context.Context, hasEnded func() bool, stop func()) {
	for hasEnded != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(200 * time.Millisecond):
			if hasEnded() {
				stop()
			}
		}
	}
}

func jobs(hooks approved.Hooks, files []file, results []Result, exists func(string) bool) (all []job) {
	for i, hook := range hooks {
		if names, runs := pick(hook, files, exists); runs {
			all = append(all, job{hook, names, &results[i]})
		}
	}
	return all
}

func remember(test func(string) bool) func(string) bool {
	known := map[string]bool{}
	return func(name string) bool {
		if _, asked := known[name]; !asked {
			known[name] = test(name)
		}
		return known[name]
	}
}

// hideUnstaged has the checkout show each partly staged file as it is staged.
func (r *runner) hideUnstaged(checkout unstaged.Checkout, files []file) (*unstaged.Hidden, error) {
	mayDiffer := len(files) > mostNamed
	for _, f := range files {
		if f.isPlain() {
			r.staged, mayDiffer = append(r.staged, f.name), mayDiffer || !r.isAsStaged(f)
		}
	}
	if !mayDiffer {
		return nil, nil
	}
	modified, err := r.modified(r.staged)
	if err != nil {
		return nil, err
	}
	return checkout.Hide(slices.DeleteFunc(modified, func(name string) bool { return !r.isStaged(name) }))
}

func (r *runner) isStaged(name string) bool {
	_, found := slices.BinarySearch(r.staged, name)
	return found
}

// runAll runs the fixers in turn, and then all the others at once, however few processors there are: many only wait.
func (r *runner) runAll(all []job) (fixersEndedWell bool, err error) {
	fixersEndedWell = true
	for _, j := range all {
		if j.Fix && r.ctx.Err() == nil {
			if err := r.fix(j); err != nil {
				return false, err
			}
			fixersEndedWell = fixersEndedWell && j.result.Status != Failed
		}
	}
	var running sync.WaitGroup
	for _, j := range all {
		if !j.Fix && r.ctx.Err() == nil {
			env := r.withOwnIndex(j)
			running.Go(func() { r.start(j, env) })
		}
	}
	running.Wait()
	if r.ctx.Err() != nil {
		return fixersEndedWell, ErrInterrupted
	}
	return fixersEndedWell, nil
}
