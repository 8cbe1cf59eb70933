package sessions

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/windows"
)

// inspect fails with fs.ErrNotExist if no such process runs.
func inspect(pid int) (process, error) {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return process{}, fs.ErrNotExist
	}
	if err != nil {
		return process{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var code uint32
	if windows.GetExitCodeProcess(handle, &code) == nil && code != stillActive {
		return process{}, fs.ErrNotExist
	}
	var created, unused windows.Filetime
	err = windows.GetProcessTimes(handle, &created, &unused, &unused, &unused)
	return process{started: time.Unix(0, created.Nanoseconds())}, err
}
