package child_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/child"
	"ccx/internal/sys/text"
)

func shell(t *testing.T, script string, limit time.Duration) child.Process {
	t.Helper()
	s := testenv.New(t)
	return child.Process{Command: text.Command{"sh", "-c", script}, Dir: s.Root, Env: s.Env, Stdin: []byte("input"), Limit: limit}
}

func TestRun(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]struct{ stdout, complaint string }{
		`cat`:                             {"input", "exit 0: input"},
		`printf %s "$GOFLAGS"`:            {"", "exit 0"},
		`echo out; echo a  b >&2; exit 3`: {"out\n", "exit 3: a b"},
		`kill -9 $$`:                      {"", "killed by a signal"},
	} {
		t.Run(want.complaint, func(t *testing.T) {
			testenv.NeedsFor(t, script)
			if got, err := shell(t, script, time.Minute).Run(t.Context()); err != nil || got.Stdout != want.stdout || got.Complaint() != want.complaint {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestLongOutputIsCutShort(t *testing.T) {
	t.Parallel()
	if got, err := shell(t, "printf %3000000s x", time.Minute).Run(t.Context()); err != nil || len(got.Stdout) != 1<<20 {
		t.Errorf("got %d bytes, %v", len(got.Stdout), err)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	t.Parallel()
	_, err := child.Process{Command: text.Command{"absent"}, Limit: time.Minute}.Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "absent is not on PATH") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramPastItsLimitIsEnded(t *testing.T) {
	t.Parallel()
	_, err := shell(t, "sleep 600", time.Millisecond).Run(t.Context())
	if _, late := errors.AsType[child.LateError](err); !late {
		t.Errorf("got %v", err)
	}
}

func TestEndingAProgramEndsItsChildren(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = read.Close() }()
	cmd := child.Command(ctx, testenv.Shell(), "-c", "{ echo started; sleep 60; echo survived; } & wait")
	cmd.Env, cmd.Stdout = testenv.New(t).Env, write
	go func() { _, _ = child.RunDetached(cmd), write.Close() }()
	said := bufio.NewReader(read)
	if _, err := said.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	cancel()
	if rest, err := io.ReadAll(said); err != nil || len(rest) > 0 {
		t.Errorf("the child said %q, %v", rest, err)
	}
}

func TestShGetsItsArgumentsAsTheyAre(t *testing.T) {
	t.Parallel()
	words := []string{`a\\b`, `o'neil`, `{a,b}`, `*`, `"`, `end\`, ``, `@a`, `é ü`}
	p := shell(t, `printf '%s\n' "$@"`, time.Minute)
	p.Command = slices.Concat(p.Command, []string{"sh"}, words)
	p.Env = append(p.Env, "LC_ALL=C.UTF-8")
	if got, err := p.Run(t.Context()); err != nil || got.Stdout != strings.Join(words, "\n")+"\n" {
		t.Errorf("got %+v, %v", got, err)
	}
}
