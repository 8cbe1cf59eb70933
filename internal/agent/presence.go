package agent

import "time"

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
