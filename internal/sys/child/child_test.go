//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

func shell(dir, script string, limit time.Duration) Process {
	return Process{Command: text.Command{"sh", "-c", script}, Dir: dir, Env: host.Env{"PATH=/usr/bin:/bin"}, Stdin: []byte("input"), Limit: limit}
}

func TestRun(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]struct{ stdout, complaint string }{
		`cat`:                             {"input", "exit 0: input"},
		`printf %s "$HOME"`:               {"", "exit 0"},
		`echo out; echo a  b >&2; exit 3`: {"out\n", "exit 3: a b"},
		`kill -9 $$`:                      {"", "killed by a signal"},
	} {
		if got, err := shell(t.TempDir(), script, time.Minute).Run(t.Context()); err != nil || got.Stdout != want.stdout || got.Complaint() != want.complaint {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}

func TestLongOutputIsCutShort(t *testing.T) {
	t.Parallel()
	if got, err := shell(t.TempDir(), "head -c 3000000 /dev/zero", time.Minute).Run(t.Context()); err != nil || len(got.Stdout) != 1<<20 {
		t.Errorf("got %d bytes, %v", len(got.Stdout), err)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	t.Parallel()
	_, err := Process{Command: text.Command{"absent"}, Limit: time.Minute}.Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "absent is not on PATH") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramPastItsLimitIsEnded(t *testing.T) {
	t.Parallel()
	_, err := shell(t.TempDir(), "sleep 600", time.Millisecond).Run(t.Context())
	if _, late := errors.AsType[LateError](err); !late {
		t.Errorf("got %v", err)
	}
}

func TestEndingAProgramEndsItsChildren(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = shell(dir, "{ sleep 60; echo survived; } >fifo & wait", time.Hour).Run(ctx) }()
	pipe, err := os.Open(fifo) // it returns once the child has started
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	cancel()
	if said, err := io.ReadAll(pipe); err != nil || len(said) > 0 {
		t.Errorf("the child said %q, %v", said, err)
	}
}
