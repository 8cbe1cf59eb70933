// Package sessions tells which sessions are alive, of any client, and where they are.
package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
)

// State is what is known of a session's process.
type State string

// The states. Live and Unknown both forbid a destructive step.
const (
	Live    State = "live"
	Dead    State = "dead"
	Unknown State = "unknown"
)

// Session is one session of any client.
type Session struct {
	State State  `json:"state"`
	PID   int    `json:"pid,omitempty"`
	ID    string `json:"session,omitempty"`
	Name  string `json:"name,omitempty"`
	// Agent is its client, unless that is the default one.
	Agent  agent.Name `json:"agent,omitempty"`
	Cwd    string     `json:"cwd,omitempty"` // resolved; empty if the record does not say
	Record string     `json:"record"`
	Why    string     `json:"why,omitempty"` // it is unknown

	damaged bool
}

// String names the session, and says how one that may be no more can be got rid of.
func (s Session) String() string {
	if s.State != Live {
		return fmt.Sprintf("a session that may be live (%s: %s; a person can delete that if the session has ended)", s.Record, s.Why)
	}
	return fmt.Sprintf("the live session %s (pid %d)", s.Label(), s.PID)
}

// Label is the session's name, or a part of its id.
func (s Session) Label() string {
	label := text.Clip(cmp.Or(s.Name, agent.ShortID(s.ID, 8), filepath.Base(s.Record)), 60)
	if s.Agent != "" {
		label = string(s.Agent) + "-" + label
	}
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	if strings.ContainsFunc(label, odd) {
		return strconv.Quote(label) // a name is anyone's text
	}
	return label
}

// checkout is the deepest that holds the session's folder, if there is one.
func (s Session) checkout() (c repo.Checkout) {
	if s.Cwd != "" {
		c, _ = repo.Find(s.Cwd)
	}
	return c
}

// ProcessOf identifies a running process as a client's record would.
func ProcessOf(pid int, now time.Time) agent.Process {
	p, _ := inspect(pid)
	return agent.Process{PID: pid, StartToken: p.token, SessionStart: now}
}

func sessionOf(r agent.Record) Session {
	s := Session{State: Unknown, PID: r.Process.PID, ID: r.ID, Name: r.Name, Record: r.Path, damaged: r.Fault != nil}
	err := r.Fault
	if err == nil {
		s.State, err = StateOf(r.Process)
	}
	if err != nil {
		s.Why = err.Error()
	}
	if s.State != Dead && disk.IsAbs(r.Cwd) {
		s.Cwd = disk.Resolve(r.Cwd)
	}
	return s
}

// process is when a running process started.
type process struct {
	token   string // see agent.Process.StartToken; empty where ccx does not know how to read it
	started time.Time
	parent  int // 0 where ccx does not know how to read it
	name    string
}

// StateOf errs towards Live and Unknown: only proof makes a session Dead.
func StateOf(r agent.Process) (State, error) {
	const slack = 30 * time.Second // for clocks that have been set since
	sameMachine, sameNamespace := ownDomain(r.Domain)
	if !sameNamespace {
		return Unknown, errors.New("it is from another pid namespace")
	}
	switch p, err := inspect(r.PID); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Unknown, fmt.Errorf("its process cannot be looked at: %w", err)
	case isToken(r.StartToken):
		if p.token == r.StartToken {
			return Live, nil
		}
	case p.token != "" && r.StartToken != "", r.SessionStart.IsZero() || p.started.IsZero():
		return Unknown, errors.New("it does not say, in a form that ccx knows, when its process started")
	case p.started.Before(r.SessionStart.Add(slack)): // one that started after the session has reused the pid
		return Live, nil
	}
	if !sameMachine {
		return Unknown, errors.New("it is from another machine")
	}
	return Dead, nil
}

// IsStaleLock reports whether the reason of a git worktree lock names a client's process that has provably ended.
func IsStaleLock(reason string) bool {
	holder, ok := clients.Default.LockHolder(reason)
	if !ok {
		return false
	}
	state, _ := StateOf(holder) // an error comes with Unknown
	return state == Dead
}
