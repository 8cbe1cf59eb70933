// Package child runs a program that may hang or start others, and leaves none of them behind.
package child

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Process is a program to run.
type Process struct {
	Command text.Command // a bare name is looked up on Env's PATH
	Dir     string
	Env     host.Env
	Stdin   []byte
	Limit   time.Duration
	// Output, if set, gets stdout and stderr together, and the Result has neither.
	Output io.Writer
	// Started, if set, is told the program's pid.
	Started func(pid int)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Exit           int // -1 if a signal ended it
}

// LateError says that a program was ended for taking too long.
type LateError time.Duration

func (e LateError) Error() string { return fmt.Sprintf("it gave no answer in %v", time.Duration(e)) }

// Run waits for the program. The error is a LateError, the context's cause, or why it could not start.
func (p Process) Run(ctx context.Context) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Limit, LateError(p.Limit))
	defer cancel()
	program, found := p.Env.Find(p.Command[0])
	if !found {
		return Result{}, fmt.Errorf("%s is not on PATH", p.Command[0])
	}
	var stdout, stderr capped
	cmd := Command(ctx, program, p.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, append([]string{}, p.Env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(p.Stdin), &stdout, &stderr
	if p.Output != nil {
		cmd.Stdout, cmd.Stderr = p.Output, p.Output
	}
	wait, err := StartDetached(cmd)
	if err == nil && p.Started != nil {
		p.Started(cmd.Process.Pid)
	}
	if err = finish(wait, err); err != nil && (ctx.Err() != nil || cmd.ProcessState == nil) {
		return Result{}, cmp.Or(context.Cause(ctx), err)
	}
	return Result{string(stdout), string(stderr), cmd.ProcessState.ExitCode()}, nil
}

// RunDetached is StartDetached, and then waits.
func RunDetached(cmd *exec.Cmd) error { return finish(StartDetached(cmd)) }

func finish(wait func() error, err error) error {
	if err != nil {
		return err
	}
	return wait()
}

// Script is the command that runs a file of the user's, to which arguments can be added.
func Script(path string, env host.Env) text.Command {
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case ending == ".ps1":
		return text.Command{env.PowerShell(), "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", path}
	case runtime.GOOS == "windows" && slices.Contains([]string{".bat", ".cmd", ".exe"}, ending):
		return text.Command{path}
	case disk.NoExec(path):
		return text.Command{"sh", path}
	}
	return text.Command{"sh", "-c", `exec "$0" "$@"`, filepath.ToSlash(path)} // as git does, for a script without a #! line
}

// Complaint is the exit code with the end of what the program said, for a message.
func (r Result) Complaint() string {
	ending := fmt.Sprint("exit ", r.Exit)
	if r.Exit < 0 {
		ending = "killed by a signal"
	}
	if said := strings.Fields(cmp.Or(strings.TrimSpace(r.Stderr), r.Stdout)); len(said) > 0 {
		return ending + ": " + text.Clip(strings.Join(said, " "), 300)
	}
	return ending
}

// capped keeps the start of an output that may never end.
type capped []byte

func (c *capped) Write(p []byte) (int, error) {
	const most = 1 << 20
	*c = append(*c, p[:min(len(p), most-len(*c))]...)
	return len(p), nil
}
