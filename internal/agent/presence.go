package agent

import (
	"regexp"
	"time"
)

// Caller is who has started this process, as far as its environment shows. The zero Caller is a person at a plain terminal.
type Caller struct {
	// Inside names the client that the process runs in, for people. An editor's terminal has one too.
	Inside string
	// IsAgent tells an agent from a person.
	IsAgent bool
	// Unattended says that nobody is there to answer a permission prompt.
	Unattended bool
	Session    string // empty if the client gives none
	PID        int    // of the client; 0 if it gives none
	// Variables are those that show it.
	Variables []string
}

// Record is what a client has written down about one session. Package sessions works out whether that is still alive.
type Record struct {
	Path     string // of the file
	ID, Name string
	Cwd      string // as written
	Process  Process
	// Fault says why the record could not be read whole.
	Fault error
}

// Process identifies the process of a session. All but the PID may be missing.
type Process struct {
	PID int
	// StartToken is the system's own number for when it started, which tells it from a later process with the same PID.
	StartToken string
	// SessionStart serves for that where there is no token.
	SessionStart time.Time
	// Domain names its machine and pid namespace, as "linux:<machine id>:pid:[<namespace>]".
	Domain string
}

// Liveness is what shows that a session is alive, where one process may serve several in turn or at once.
type Liveness struct {
	// Lock is a file that the client holds a lock on for as long as the session lasts.
	Lock string `json:"lock,omitempty"`
	// File is one that exists for that long.
	File string `json:"file,omitempty"`
	// OnePerProcess says that a process has one session at a time, so that a new one ends the last.
	OnePerProcess bool `json:"onePerProcess,omitempty"`
}

// ShortID is at most n characters of a session's id that tell it from others.
func ShortID(id string, n int) string {
	// A UUID of version 7 and OpenCode's ids start with the time, which sessions that start together share.
	if regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-7|^ses_`).MatchString(id) {
		return id[max(0, len(id)-n):]
	}
	return id[:min(n, len(id))]
}
