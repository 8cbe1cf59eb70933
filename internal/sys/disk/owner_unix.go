//go:build unix

package disk

import (
	"syscall"
)

func ownerOf(path string) (uid, gid int, known bool) {
	var stat syscall.Stat_t
	err := syscall.Stat(path, &stat)
	return int(stat.Uid), int(stat.Gid), err == nil
}

func mayWriteIn(dir string) error {
	const write = 2
	return syscall.Access(dir, write)
}

// HasOtherNames reports whether a file is known to be hard-linked.
func HasOtherNames(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}
