package child

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Command is exec.CommandContext for a program that may be sh. That of Git for Windows splits its command line in its own way:
// outside double quotes it acts on ' * and {, and inside them on every backslash.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if name := strings.ToLower(filepath.Base(program)); name == "sh.exe" || name == "bash.exe" {
		cmd.SysProcAttr.CmdLine = syscall.EscapeArg(program)
		for _, arg := range args {
			cmd.SysProcAttr.CmdLine += ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(arg) + `"`
		}
	}
	return cmd
}

// Run runs a program so that cancelling reaches all that it started. Here many programs are only launchers, git among them.
func Run(cmd *exec.Cmd) error { return finish(startInJob(cmd, 0)) }

// StartDetached starts a program in the same way, where Ctrl-C does not reach it.
func StartDetached(cmd *exec.Cmd) (wait func() error, err error) {
	return startInJob(cmd, windows.CREATE_NEW_PROCESS_GROUP)
}

// Kill ends a detached program. Here it cannot reach those that the program started.
func Kill(pid int) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Kill()
}

func startInJob(cmd *exec.Cmd, flags uint32) (wait func() error, err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	// It starts suspended, so that it cannot start another before it is in the job.
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | flags
	cmd.Cancel = func() error {
		_ = cmd.Process.Kill() // it may not be in the job yet
		return windows.TerminateJobObject(job, 1)
	}
	wait = func() error {
		defer func() { _ = windows.CloseHandle(job) }()
		return cmd.Wait()
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	if err := resumeIn(job, cmd.Process.Pid); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), wait())
	}
	return wait, nil
}

func resumeIn(job windows.Handle, pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	_ = windows.AssignProcessToJobObject(job, process) // some sandboxes forbid that, and then only the program itself can be ended
	// Go does not keep the handle of the first thread, which ResumeThread would need.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}
