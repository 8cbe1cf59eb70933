//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// killAsGroup gives the program a session of its own, so that cancelling reaches all that it started.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
