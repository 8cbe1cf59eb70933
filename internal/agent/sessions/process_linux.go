package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// inspect fails with fs.ErrNotExist if no such process runs.
func inspect(pid int) (process, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		return process{}, fs.ErrNotExist
	}
	// The fields follow the program's name, which may hold anything.
	const state, startTime, ticksPerSecond = 0, 19, 100
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	switch {
	case len(fields) <= startTime:
		return process{}, errors.New("/proc does not show it")
	case fields[state] == "Z" || fields[state] == "X":
		return process{}, fs.ErrNotExist
	}
	p := process{token: fields[startTime]}
	var uptime unix.Timespec
	if ticks, err := strconv.ParseInt(p.token, 10, 64); err == nil && unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) == nil {
		p.started = time.Now().Add(time.Duration(ticks)*(time.Second/ticksPerSecond) - time.Duration(uptime.Nano()))
	}
	return p, nil
}

// ownDomain holds a record's "linux:<machine id>:pid:[<namespace>]" against this process. Older clients write none.
func ownDomain(domain string) (sameMachine, sameNamespace bool) {
	if domain == "" {
		return true, true
	}
	rest, isLinux := strings.CutPrefix(domain, "linux:")
	machine, namespace, _ := strings.Cut(rest, ":")
	ownMachine, _ := os.ReadFile("/etc/machine-id") // a container may have none
	ownNamespace, _ := os.Readlink("/proc/self/ns/pid")
	own := strings.TrimSpace(string(ownMachine))
	return machine == own || own == "" || strings.Trim(machine, "0") == "", isLinux && namespace == ownNamespace
}
