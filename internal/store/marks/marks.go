// Package marks keeps what one run of a hook must tell a later one, in small files in the ccx home or in a clone.
// Most are empty: their time is the whole record, so that setting one costs one system call.
package marks

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

// Mark is one mark. Losing one never loses work, so no error is reported.
type Mark struct {
	Path string
	// earlier is set for a mark in a clone. It is the path in the ccx home at which 0.1.0 kept it.
	earlier string
}

// Fired is set whenever a hook runs.
func Fired(dir home.Dir, hook string) Mark { return at(dir, "fired", hook) }

// Seen is set when the gate sees a session change something in a checkout.
func Seen(dir home.Dir, session, gitDir string) Mark {
	return at(dir, "seen", disk.ShortSum(session), disk.ShortSum(gitDir))
}

// Deleted is set when the gate lets a call delete a worktree's folder.
func Deleted(dir home.Dir, gitDir string) Mark { return at(dir, "deleted", disk.ShortSum(gitDir)) }

// Session holds ccx's own record of a session that its hooks have seen.
func Session(dir home.Dir, session string) Mark { return at(dir, "session", disk.ShortSum(session)) }

// AllSessions lists those.
func AllSessions(dir home.Dir) []Mark { return list(dir.Marks(), "session-", "") }

// Ended lists the clients' records whose sessions had ended when it was written.
func Ended(dir home.Dir) Mark { return at(dir, "ended") }

// Calling is set whenever the gate sees one of a session's calls.
func Calling(dir home.Dir, session string) Mark { return at(dir, "calling", disk.ShortSum(session)) }

// Running is set while a shell call runs. lingers says that the call may go on past the user's next prompt.
func Running(dir home.Dir, session, call string, lingers bool) Mark {
	return at(dir, "running", disk.ShortSum(session), disk.ShortSum(call), strconv.FormatBool(lingers))
}

// AllRunning lists a session's Running marks.
func AllRunning(dir home.Dir, session string) []Mark {
	return list(dir.Marks(), "running-"+disk.ShortSum(session), "")
}

// Lingers is what Running was given.
func (m Mark) Lingers() bool { return strings.HasSuffix(m.Path, "-true") }

// Deferred holds what a hook had to tell the model before a call, but could not.
func Deferred(dir home.Dir, session, call string) Mark {
	return at(dir, "deferred", disk.ShortSum(session), disk.ShortSum(call))
}

// AllDeferred lists a session's Deferred marks.
func AllDeferred(dir home.Dir, session string) []Mark {
	return list(dir.Marks(), "deferred-"+disk.ShortSum(session), "")
}

// DropStaleCalls clears what is left of the calls of sessions that have been quiet for a week.
func DropStaleCalls(dir home.Dir, now time.Time) {
	for _, prefix := range []string{"running-", "calling-", "deferred-"} {
		dropOlder(list(dir.Marks(), prefix, ""), now.AddDate(0, 0, -7))
	}
}

func dropOlder(marks []Mark, limit time.Time) {
	for _, mark := range marks {
		if mark.Time().Before(limit) {
			mark.Clear()
		}
	}
}

// Moved is set once a session has been told that its clone is no longer governed.
func Moved(dir home.Dir, session, commonDir string) Mark {
	return at(dir, "seen", disk.ShortSum(session), disk.ShortSum("moved "+commonDir))
}

// Swept is set when the snapshots' unused files are deleted.
func Swept(dir home.Dir) Mark { return at(dir, "swept") }

func at(dir home.Dir, parts ...string) Mark {
	return Mark{Path: filepath.Join(dir.Marks(), strings.Join(parts, "-"))}
}

// AllSeen lists the Seen marks of a checkout or, given "", of all.
func AllSeen(dir home.Dir, gitDir string) []Mark {
	if gitDir == "" {
		return list(dir.Marks(), "seen-", "")
	}
	return list(dir.Marks(), "seen-", disk.ShortSum(gitDir))
}

func list(folder, prefix, suffix string) (all []Mark) {
	entries, _ := os.ReadDir(folder) // absent until the first mark
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix) {
			all = append(all, Mark{Path: filepath.Join(folder, entry.Name())})
		}
	}
	return all
}

// Of reports whether a Seen mark belongs to a session.
func (m Mark) Of(session string) bool {
	return strings.HasPrefix(filepath.Base(m.Path), "seen-"+disk.ShortSum(session))
}

// Set gives the mark a time, and reports whether it is new.
func (m Mark) Set(now time.Time) (created bool) {
	if err := os.Chtimes(m.Path, now, now); !disk.Absent(err) {
		return false
	}
	m.makeFolder()
	f, err := os.OpenFile(m.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = f.Close()
		_ = os.Chtimes(m.Path, now, now)
	}
	return err == nil
}

// Write gives the mark a content.
func (m Mark) Write(data []byte) {
	m.makeFolder()
	_ = disk.Replace(m.Path, data, disk.SharedMode(filepath.Dir(m.Path)))
}

// Read returns the mark's content, or nil.
func (m Mark) Read() []byte {
	data, err := disk.Read(m.Path, disk.MaxText)
	if disk.Absent(err) && m.earlier != "" {
		data, _ = disk.Read(m.earlier, disk.MaxText)
	}
	return data
}

// makeFolder does not make the ccx home, so one that was purged stays deleted.
func (m Mark) makeFolder() {
	if m.earlier != "" {
		_ = disk.MakeShared(filepath.Dir(m.Path))
	} else {
		_ = os.Mkdir(filepath.Dir(m.Path), 0o700)
	}
}

// Time is when the mark was last set, or the zero time.
func (m Mark) Time() time.Time { return disk.Modified(m.Path) }

// Clear removes the mark, and reports whether it was set.
func (m Mark) Clear() bool { return disk.Take(m.Path) }

// IsSet reports whether the mark is there.
func (m Mark) IsSet() bool { return disk.Exists(m.Path) || m.earlier != "" && disk.Exists(m.earlier) }
