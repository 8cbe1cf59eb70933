package unstaged

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/signal"
	"strconv"
	"syscall"

	"ccx/internal/sys/child"
)

// WatchdogHook is the name under which `ccx hook` is the watchdog. Its arguments are the checkout's root, git dir and common dir.
const WatchdogHook = "restore-unstaged"

// watchdog is a second process, in a session of its own, that outlives a kill of git and ccx. Each line of its input
// has the pid of a hook that has started, or the negative pid of one that has ended. The input ends when ccx does.
type watchdog struct {
	input io.WriteCloser
	kill  context.CancelFunc
	wait  func() error
}

func (c Checkout) startWatchdog() (*watchdog, error) {
	if c.Host.Executable == "" { // where the system does not say, the next run must do
		return nil, nil
	}
	ctx, kill := context.WithCancel(context.Background())
	cmd := child.Command(ctx, c.Host.Executable, "hook", WatchdogHook, c.Root, c.GitDir, c.CommonDir)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Root, c.Host.Env, c.Host.Stderr
	w := &watchdog{kill: kill}
	var err error
	if w.input, err = cmd.StdinPipe(); err == nil {
		w.wait, err = child.StartDetached(cmd)
	}
	if err != nil {
		kill()
		return nil, err
	}
	return w, nil
}

func (w *watchdog) dismiss() {
	if w != nil {
		w.kill()
		_ = w.wait()
	}
}

// Watch has the watchdog end a hook before it puts files back, until done is called.
func (h *Hidden) Watch(pid int) (done func()) {
	if h == nil || h.watchdog == nil {
		return func() {}
	}
	fmt.Fprintln(h.watchdog.input, pid)
	return func() { fmt.Fprintln(h.watchdog.input, -pid) }
}

// Guard is the watchdog's work.
func (c Checkout) Guard() error {
	signal.Ignore(syscall.SIGPIPE, syscall.SIGHUP) // whoever read its messages may have been killed too
	running := map[int]bool{}
	for lines := bufio.NewScanner(c.Host.Stdin); lines.Scan(); {
		if pid, err := strconv.Atoi(lines.Text()); err == nil && max(pid, -pid) > 1 {
			running[max(pid, -pid)] = pid > 0
		}
	}
	for pid, runs := range running {
		if runs {
			_ = child.Kill(pid) // it may have ended by now
		}
	}
	return c.recover(cutShort)
}
