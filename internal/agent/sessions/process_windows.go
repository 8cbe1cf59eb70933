package sessions

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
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
	token := uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime)
	return process{token: strconv.FormatUint(token, 10), started: time.Unix(0, created.Nanoseconds())}, err
}

// isToken reports whether a record's start token is a FILETIME in decimal: the number of 100 ns since 1601, for a year from 1918 to 2234.
func isToken(s string) bool {
	return len(s) == 18 && s[0] == '1' && strings.Trim(s, "0123456789") == ""
}

// ownDomain holds a record's "win32:<host name>" against this process. WSL and containers write "linux:…".
func ownDomain(domain string) (sameMachine, sameNamespace bool) {
	if domain == "" {
		return true, true
	}
	return strings.EqualFold(domain, currentDomain()), strings.HasPrefix(domain, "win32:")
}

func currentDomain() string {
	name, _ := os.Hostname()
	return "win32:" + name
}
