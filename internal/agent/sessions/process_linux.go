package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// inspect fails with fs.ErrNotExist if no such process runs.
func inspect(pid int) (process, error) {
	hasEnded := func() bool { return errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
	if hasEnded() { // much cheaper than looking in /proc
		return process{}, fs.ErrNotExist
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil && hasEnded() {
		return process{}, fs.ErrNotExist
	}
	// The fields follow the program's name, which may hold anything.
	const state, parent, startTime, ticksPerSecond = 0, 1, 19, 100
	nameEnd := strings.LastIndexByte(string(stat), ')')
	fields := strings.Fields(string(stat[nameEnd+1:]))
	switch {
	case len(fields) <= startTime:
		return process{}, errors.New("/proc does not show it")
	case fields[state] == "Z" || fields[state] == "X":
		return process{}, fs.ErrNotExist
	}
	p := process{token: fields[startTime]}
	_, p.name, _ = strings.Cut(string(stat[:max(0, nameEnd)]), "(")
	p.parent, _ = strconv.Atoi(fields[parent])
	var uptime unix.Timespec
	if ticks, err := strconv.ParseInt(p.token, 10, 64); err == nil && unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) == nil {
		p.started = time.Now().Add(time.Duration(ticks)*(time.Second/ticksPerSecond) - time.Duration(uptime.Nano()))
	}
	return p, nil
}

// isToken reports whether a record's start token is a number of clock ticks since boot.
func isToken(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// ownDomain holds a record's "linux:<machine id>:pid:[<namespace>]" against this process. Older clients write none.
func ownDomain(domain string) (sameMachine, sameNamespace bool) {
	if domain == "" {
		return true, true
	}
	rest, isLinux := strings.CutPrefix(domain, "linux:")
	machine, namespace, _ := strings.Cut(rest, ":")
	own, ownNamespace := machineAndNamespace()
	return machine == own || own == "" || strings.Trim(machine, "0") == "", isLinux && namespace == ownNamespace
}

func currentDomain() string {
	machine, namespace := machineAndNamespace()
	return "linux:" + machine + ":" + namespace
}

var machineAndNamespace = sync.OnceValues(func() (machine, namespace string) {
	id, _ := os.ReadFile("/etc/machine-id") // a container may have none
	namespace, _ = os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(id)), namespace
})
