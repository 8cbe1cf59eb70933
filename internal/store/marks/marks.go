// Package marks keeps what one run of a hook must tell a later one, in small files in the ccx home.
// Most are empty: their time is the whole record, so that setting one costs one system call.
package marks

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

// Mark is the path of one mark. Losing one never loses work, so no error is reported.
type Mark string

// Fired is set whenever a hook runs.
func Fired(dir home.Dir, hook string) Mark { return at(dir, "fired", hook) }

// Seen is set when the gate sees a session change something in a checkout.
func Seen(dir home.Dir, session, gitDir string) Mark {
	return at(dir, "seen", short(session), short(gitDir))
}

// Deleted is set when the gate lets a call delete a worktree's folder.
func Deleted(dir home.Dir, gitDir string) Mark { return at(dir, "deleted", short(gitDir)) }

// Checked is set from a commit's commit-msg to its post-commit.
func Checked(dir home.Dir, gitDir string) Mark { return at(dir, "checked", short(gitDir)) }

// Passed is set when the claim check passes a commit, which the key describes.
func Passed(dir home.Dir, key string) Mark { return at(dir, "passed", short(key)) }

// DropStalePasses clears the Passed marks of commits that will have been pushed by now.
func DropStalePasses(dir home.Dir, now time.Time) {
	const stale = 90 * 24 * time.Hour
	for _, mark := range list(dir, "passed-", "") {
		if now.Sub(mark.Time()) > stale {
			mark.Clear()
		}
	}
}

// Swept is set when the snapshots' unused files are deleted.
func Swept(dir home.Dir) Mark { return at(dir, "swept") }

// Switched holds who last switched a clone's primary.
func Switched(dir home.Dir, commonDir string) Mark { return at(dir, "switched", short(commonDir)) }

func at(dir home.Dir, parts ...string) Mark {
	return Mark(filepath.Join(dir.Marks(), strings.Join(parts, "-")))
}

func short(key string) string { return disk.Sum([]byte(key))[:16] }

// AllSeen lists the Seen marks of a checkout or, given "", of all.
func AllSeen(dir home.Dir, gitDir string) []Mark {
	if gitDir == "" {
		return list(dir, "seen-", "")
	}
	return list(dir, "seen-", short(gitDir))
}

func list(dir home.Dir, prefix, suffix string) (all []Mark) {
	entries, _ := os.ReadDir(dir.Marks()) // absent until the first mark
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix) {
			all = append(all, at(dir, entry.Name()))
		}
	}
	return all
}

// Of reports whether a Seen mark belongs to a session.
func (m Mark) Of(session string) bool {
	return strings.HasPrefix(filepath.Base(string(m)), "seen-"+short(session))
}

// Set gives the mark a time, and reports whether it is new.
func (m Mark) Set(now time.Time) (created bool) {
	if err := os.Chtimes(string(m), now, now); !disk.Absent(err) {
		return false
	}
	m.makeFolder()
	f, err := os.OpenFile(string(m), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = f.Close()
		_ = os.Chtimes(string(m), now, now)
	}
	return err == nil
}

// Write gives the mark a content.
func (m Mark) Write(data []byte) {
	m.makeFolder()
	_ = disk.Replace(string(m), data, 0o600)
}

// makeFolder does not make the parent folders, so a home that was purged stays deleted.
func (m Mark) makeFolder() { _ = os.Mkdir(filepath.Dir(string(m)), 0o700) }

// Time is when the mark was last set, or the zero time.
func (m Mark) Time() time.Time { return disk.Modified(string(m)) }

// Clear removes the mark, and reports whether it was set.
func (m Mark) Clear() bool { return os.Remove(string(m)) == nil }

// IsSet reports whether the mark is there.
func (m Mark) IsSet() bool { return disk.Exists(string(m)) }
