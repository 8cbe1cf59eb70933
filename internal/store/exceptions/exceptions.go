// Package exceptions keeps the short-lived exceptions that a person makes to the rules: pauses, and calls that may go through once.
// They are small files among the marks. Each ends by itself, and one that cannot be read makes no exception.
package exceptions

import (
	"os"
	"path/filepath"
	"time"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

func path(dir home.Dir, name string) string { return filepath.Join(dir.Marks(), name) }

// save makes no folder above the marks, so that a purged home stays gone.
func save[T any](path string, value T) error {
	_ = os.Mkdir(filepath.Dir(path), 0o700) // writing says why not
	return disk.Replace(path, jsonfile.Marshal(value, ""), 0o600)
}

// filesNamed lists the files whose names have a prefix.
func filesNamed(dir home.Dir, prefix string) []string { return disk.List(dir.Marks(), prefix+"*") }

// Expiry is when an exception ends.
type Expiry struct {
	Until time.Time `json:"until"`
}

func (e Expiry) over(now time.Time) bool { return !now.Before(e.Until) }

// sweep removes the files with a prefix that have expired.
func sweep(dir home.Dir, prefix string, now time.Time) {
	for _, path := range filesNamed(dir, prefix) {
		if e, _ := jsonfile.Read[Expiry](path); e.over(now) {
			_ = os.Remove(path) // it does no harm if it stays
		}
	}
}
