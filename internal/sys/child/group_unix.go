//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// Detach gives a program a session of its own. Ctrl-C does not reach it there, and cancelling reaches all that it started.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
