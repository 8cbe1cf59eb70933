package receipts

import (
	"os"
	"path/filepath"
	"time"

	"ccx/internal/disk"
	"ccx/internal/home"
)

// MarkFired notes that a hook has run, whatever it decides. The time of an empty
// file is the whole record, so that it costs a tool call one system call.
func MarkFired(dir home.Dir, hook string, now time.Time) {
	if err := os.Chtimes(dir.Fired(hook), now, now); !disk.Absent(err) {
		return
	}
	_ = os.Mkdir(filepath.Dir(dir.Receipts()), 0o700) // not MkdirAll: a purged home stays gone
	if f, err := os.OpenFile(dir.Fired(hook), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = f.Close()
	}
}

// LastFired is when a hook last ran, or the zero time if it has not since install.
func LastFired(dir home.Dir, hook string) time.Time {
	info, err := os.Stat(dir.Fired(hook))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
