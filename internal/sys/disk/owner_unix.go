//go:build unix

package disk

import (
	"os"
	"syscall"
)

// keepOwner gives f the owner of the file that it replaces, so that a run
// under sudo does not take a user's settings away. Only root needs to, and can.
func keepOwner(f *os.File, replaced string) {
	if info, err := os.Stat(replaced); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = f.Chown(int(stat.Uid), int(stat.Gid))
		}
	}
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
