// Package git runs the git program, the authority on config, hooks and refs.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"ccx/internal/sys/child"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
)

const timeout = 10 * time.Second

// repositoryVariables tie git to one checkout whatever folder it runs in. Hooks inherit them.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_CONFIG",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE",
}

// Runner asks git about one checkout.
type Runner struct {
	dir     string
	env     host.Env
	stdin   string
	options []string // go before the verb
	limit   time.Duration
	detach  bool
	inHook  bool
	noHooks bool
}

// In returns a Runner for the checkout that holds dir.
func In(dir string, env host.Env) Runner {
	return Runner{dir: dir, env: WithoutRepoEnv(env), limit: timeout}
}

// WithoutRepoEnv is an environment in which git goes by the folder that it runs in.
func WithoutRepoEnv(env host.Env) host.Env { return env.Without(repositoryVariables...) }

// InHook returns a Runner that sees what the git that started this hook sees,
// its temporary index included.
func InHook(h host.Host) Runner { return Runner{dir: h.Dir, env: h.Env, limit: timeout, inHook: true} }

// WithPaths returns a Runner that gives git paths on its stdin, as -z wants them.
func (r Runner) WithPaths(paths []string) Runner {
	r.stdin = strings.Join(paths, "\x00") + "\x00"
	return r
}

// WithLines is WithPaths for a command that takes lines.
func (r Runner) WithLines(lines []string) Runner {
	r.stdin = strings.Join(lines, "\n") + "\n"
	return r
}

// With returns a Runner that has more variables.
func (r Runner) With(pairs ...string) Runner {
	r.env = slices.Concat(r.env, pairs)
	return r
}

// Using returns a Runner that gives git options before the verb.
func (r Runner) Using(options ...string) Runner {
	r.options = slices.Concat(r.options, options)
	return r
}

// Literal returns a Runner that takes paths as they are, not as patterns.
func (r Runner) Literal() Runner { return r.Using("--literal-pathspecs") }

// HasOptions reports whether the Runner gives git any.
func (r Runner) HasOptions() bool { return len(r.options) > 0 }

// Within returns a Runner with another time limit.
func (r Runner) Within(limit time.Duration) Runner {
	r.limit = limit
	return r
}

// NoTimeout returns a Runner for work that takes as long as the repository is large, and must not be cut short.
func (r Runner) NoTimeout() Runner { return r.Within(math.MaxInt64) }

// Uninterrupted returns a Runner whose git goes on to its end when ccx is interrupted or killed. It cannot use the terminal.
func (r Runner) Uninterrupted() Runner {
	r.detach = true
	return r
}

// Run is Output for a command whose output is of no use.
func (r Runner) Run(args ...string) error {
	_, err := r.Output(args...)
	return err
}

// exitError is git's own refusal, as opposed to a git that could not be run.
type exitError struct {
	code    int
	message string
}

func (e *exitError) Error() string { return "git: " + e.message }

// Is lets callers tell that git met a read-only file system, as it does in a sandbox. Git reports that only in words.
func (e *exitError) Is(target error) bool {
	return target == syscall.EROFS && strings.Contains(e.message, "Read-only file system")
}

// Output runs git and returns what it printed, less the last newline.
func (r Runner) Output(args ...string) (string, error) {
	out, err := r.Raw(args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Raw is Output to the byte.
func (r Runner) Raw(args ...string) ([]byte, error) {
	var out bytes.Buffer
	if err := r.run(&out, args); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Stream is Output for more than memory should hold. read must go on to the end.
func (r Runner) Stream(read func(io.Reader), args ...string) error {
	out, in := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- errors.Join(r.run(in, args), in.Close()) }()
	read(out)
	return <-done
}

func (r Runner) run(stdout io.Writer, args []string) error {
	program, ok := r.env.LookPath("git", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
	if !ok {
		return hint.With(errors.New("git is not on PATH"), "install git 2.31 or later")
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.limit)
	defer cancel()
	// A repository's fsmonitor is a program of its choosing, so it stays off.
	options := slices.Concat([]string{"-C", r.dir, "-c", "core.fsmonitor="}, r.placement(), r.options, r.configHooksOff(args[0]))
	cmd := exec.CommandContext(ctx, program, append(options, args...)...)
	cmd.Env = append(r.env.Without("LC_ALL"), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", falseVariable+"=false")
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	if r.stdin != "" {
		cmd.Stdin = strings.NewReader(r.stdin)
	}
	if _, streams := stdout.(*io.PipeWriter); streams {
		cmd.WaitDelay = 0 // its reader may lag behind git's end
	}
	started, run := time.Now(), child.Run
	if r.detach {
		run = child.RunDetached
	}
	err := run(cmd)
	slog.Debug("git", "dir", r.dir, "args", args, "took", time.Since(started), "error", err)
	if ctx.Err() != nil {
		return fmt.Errorf("git %s gave no answer in %v", args[0], r.limit)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := strings.Join(strings.Fields(strings.TrimPrefix(stderr.String(), "fatal: ")), " ")
		return &exitError{exit.ExitCode(), cmp.Or(complaint, exit.Error())}
	}
	return err
}

// Query is Output for commands that exit 1 to say "no".
func (r Runner) Query(args ...string) (out string, found bool, err error) {
	out, err = r.Output(args...)
	if exit, ok := errors.AsType[*exitError](err); ok && exit.code == 1 {
		return "", false, nil
	}
	return out, err == nil, err
}

// Paths runs a command that was given -z and returns its fields.
func (r Runner) Paths(args ...string) ([]string, error) {
	out, err := r.Output(args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
