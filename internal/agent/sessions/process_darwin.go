package sessions

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// inspect fails with fs.ErrNotExist if no such process runs.
func inspect(pid int) (process, error) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	switch {
	case errors.Is(unix.Kill(pid, 0), unix.ESRCH), err == nil && info.Proc.P_stat == zombie:
		return process{}, fs.ErrNotExist
	case err != nil:
		return process{}, errors.New("sysctl does not show it")
	}
	name := unix.ByteSliceToString(info.Proc.P_comm[:])
	return process{started: time.Unix(info.Proc.P_starttime.Unix()), parent: int(info.Eproc.Ppid), name: name}, nil
}
