//go:build unix

package child

import (
	"context"
	"os/exec"
	"syscall"
)

// Command is exec.CommandContext for a program that may be sh, which takes more care on Windows.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}

// Run runs a program that keeps the terminal. Here cancelling can then reach only the program itself.
func Run(cmd *exec.Cmd) error { return cmd.Run() }

// StartDetached starts a program in a session of its own. Ctrl-C does not reach it there, and cancelling reaches all that it started.
func StartDetached(cmd *exec.Cmd) (wait func() error, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return Kill(cmd.Process.Pid) }
	return cmd.Wait, cmd.Start()
}

// Kill ends a detached program, and all that it started.
func Kill(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) }
