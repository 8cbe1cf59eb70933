package projecthook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Status is how a hook has ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped" // no file matched
)

// Result is what came of one hook. Only a hook that has failed has a cause.
type Result struct {
	rules.Failure
	Status Status
	// Fixed lists the files that it has changed.
	Fixed []string
	Took  time.Duration
	// Caveat says what it has not checked, or has changed in vain, to follow "the hook".
	Caveat string
}

func skipped(hooks approved.Hooks) []Result {
	results := make([]Result, len(hooks))
	for i, hook := range hooks {
		results[i] = Result{Failure: rules.Failure{Hook: hook}, Status: Skipped}
	}
	return results
}

func (r *Result) fail(cause string, undecided bool) {
	if r.Status != Failed {
		r.Status, r.Cause, r.Undecided = Failed, cause, undecided
	}
}

// start runs one hook, once for each batch of its files. It goes on after a batch that fails, so that all the problems are shown.
func (r *runner) start(j job, env host.Env) {
	var output excerpt
	began := r.Host.Now()
	defer func() { j.result.Output, j.result.Took = output.String(), r.Host.Now().Sub(began) }()
	j.result.Status = Passed
	commands, err := r.commands(j)
	if err != nil {
		j.result.fail("could not run: "+err.Error(), true)
	}
	ctx, cancel := context.WithTimeoutCause(r.ctx, j.Limit(), child.LateError(j.Limit()))
	defer cancel()
	for _, command := range commands {
		done := func() {}
		ran, err := child.Process{
			Command: command, Dir: r.Host.Dir, Env: env, Stdin: []byte(r.Input), Limit: j.Limit(), Output: &output,
			Started: func(pid int) { done = r.hidden.Watch(pid) },
		}.Run(ctx)
		done()
		switch _, late := errors.AsType[child.LateError](err); {
		case late:
			j.result.fail(fmt.Sprintf("was stopped at its time limit of %v", j.Limit()), true)
		case err != nil:
			j.result.fail("could not run: "+err.Error(), true)
		case ran.Exit == 126 || ran.Exit == 127: // as a shell says it
			j.result.fail(fmt.Sprintf("could not start a program (%s)", ran.Complaint()), true)
		case ran.Exit != 0:
			j.result.fail(fmt.Sprintf("failed (%s)", ran.Complaint()), ran.Exit < 0)
		}
		if err != nil {
			return
		}
	}
}

func (r *runner) commands(j job) (all []text.Command, err error) {
	if j.Script != "" {
		if _, err := ReadCopy(j.Hook, r.Copies); err != nil {
			return nil, fmt.Errorf("%w, which ccx verify says how to repair", err)
		}
		script := child.Script(j.Copy(r.Copies), r.env)
		if !j.TakesFiles() {
			return []text.Command{append(script, r.Args...)}, nil
		}
		for _, batch := range batches(j.files, 1) {
			all = append(all, slices.Concat(script, batch))
		}
		return all, nil
	}
	run, err := parseCommand(j.Run)
	if err != nil {
		return nil, fmt.Errorf("it %w", err)
	}
	lots := [][]string{nil}
	if j.TakesFiles() {
		lots = batches(j.files, len(run)-1)
	}
	for _, batch := range lots {
		all = append(all, append(text.Command{"sh", "-c", run.with(batch), string(j.Name)}, r.Args...))
	}
	return all, nil
}

// excerpt keeps the start and the end of an output that may be endless.
type excerpt struct {
	head, tail []byte
	dropped    int64
}

const excerptHalf = 64 << 10

func (e *excerpt) Write(p []byte) (int, error) {
	forHead := min(len(p), excerptHalf-len(e.head))
	e.head, e.tail = append(e.head, p[:forHead]...), append(e.tail, p[forHead:]...)
	if extra := len(e.tail) - excerptHalf; extra > 0 {
		e.tail, e.dropped = e.tail[extra:], e.dropped+int64(extra)
	}
	return len(p), nil
}

// String is the output in whole lines.
func (e *excerpt) String() string {
	gap := ""
	if e.dropped > 0 {
		gap = fmt.Sprintf("\n[ccx left out %s here]\n", text.Size(e.dropped))
	}
	if all := strings.TrimRight(string(e.head)+gap+string(e.tail), "\r\n"); all != "" {
		return all + "\n"
	}
	return ""
}
