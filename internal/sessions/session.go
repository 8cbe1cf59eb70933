// Package sessions tells which Claude Code sessions are alive, and where they are.
// It reads the client's registry, <config-root>/sessions/<pid>.json, and nothing else there.
package sessions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ccx/internal/disk"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
)

// State is what is known of a session's process.
type State string

// The states. Live and Unknown both forbid a destructive step.
const (
	Live    State = "live"
	Dead    State = "dead"
	Unknown State = "unknown"
)

// Session is one record of the registry.
type Session struct {
	State  State  `json:"state"`
	PID    int    `json:"pid,omitempty"`
	ID     string `json:"session,omitempty"`
	Name   string `json:"name,omitempty"`
	Cwd    string `json:"cwd,omitempty"` // resolved; empty if the record does not say
	Record string `json:"record"`
	Why    string `json:"why,omitempty"` // it is unknown

	damaged bool
}

// String names the session, and says how one that may be no more can be got rid of.
func (s Session) String() string {
	if s.State != Live {
		return fmt.Sprintf("a session that may be live (%s: %s; a person can delete that if the session has ended)", s.Record, s.Why)
	}
	return fmt.Sprintf("the live session %s (pid %d)", s.Label(), s.PID)
}

// Label is the session's name, or the start of its id.
func (s Session) Label() string {
	label := text.Clip(cmp.Or(s.Name, s.ID[:min(8, len(s.ID))], filepath.Base(s.Record)), 60)
	if strings.ContainsFunc(label, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}) {
		return strconv.Quote(label) // a name is anyone's text
	}
	return label
}

// record is the part of the client's file that ccx reads.
type record struct {
	PID       int    `json:"pid"`
	ID        string `json:"sessionId"`
	Name      string `json:"name,omitempty"`
	Cwd       string `json:"cwd"`
	StartedAt int64  `json:"startedAt,omitempty"` // in ms
	ProcStart string `json:"procStart,omitempty"`
	PIDDomain string `json:"pidDomain,omitempty"`
}

// Record is the file that a client would write for a live process, for the doctor to stage a peer with.
func Record(pid int, id, cwd string, now time.Time) []byte {
	p, _ := inspect(pid)
	return jsonfile.Marshal(record{PID: pid, ID: id, Name: id, Cwd: cwd, StartedAt: now.UnixMilli(), ProcStart: p.token}, "")
}

func read(path string) Session {
	const largest = 1 << 20
	data, err := disk.Read(path, largest)
	if disk.Absent(err) {
		return Session{State: Dead} // it has just ended
	}
	var r record
	if err == nil {
		data, _, err = jsonfile.Decode(data)
	}
	if err == nil && (json.Unmarshal(data, &r) != nil || r.PID <= 0 || r.PID > 1<<31-1 || !disk.IsAbs(r.Cwd)) {
		err = errors.New("it is half written, or in a form that ccx does not know")
	}
	s := Session{PID: r.PID, ID: cmp.Or(r.ID, salvage(data, "sessionId")), Name: r.Name, Record: path}
	if cwd := cmp.Or(r.Cwd, salvage(data, "cwd")); disk.IsAbs(cwd) {
		s.Cwd = disk.Resolve(cwd)
	}
	if s.State, s.damaged = Unknown, err != nil; err == nil {
		s.State, err = r.state()
	}
	if err != nil {
		s.Why = err.Error()
	}
	return s
}

// salvage finds a string in what is not whole JSON.
func salvage(data []byte, key string) (value string) {
	if _, rest, found := bytes.Cut(data, []byte(strconv.Quote(key))); found {
		_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(rest, ": \t\r\n"))).Decode(&value)
	}
	return value
}

// process is when a running process started.
type process struct {
	token   string // as the client writes it in procStart, where ccx knows how
	started time.Time
}

// state errs towards Live and Unknown: only proof makes a session Dead.
func (r record) state() (State, error) {
	const slack = 30 * time.Second // for clocks that have been set since
	sameMachine, sameNamespace := ownDomain(r.PIDDomain)
	if !sameNamespace {
		return Unknown, errors.New("it is from another pid namespace")
	}
	state := Dead
	switch p, err := inspect(r.PID); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Unknown, fmt.Errorf("its process cannot be looked at: %w", err)
	case p.token != "" && regexp.MustCompile(`^\d+$`).MatchString(r.ProcStart):
		if p.token == r.ProcStart {
			state = Live
		}
	case p.token != "" && r.ProcStart != "", r.StartedAt <= 0 || p.started.IsZero():
		return Unknown, errors.New("it does not say, in a form that ccx knows, when its process started")
	case p.started.Before(time.UnixMilli(r.StartedAt).Add(slack)): // one that started after the session has reused the pid
		state = Live
	}
	if state == Dead && !sameMachine {
		return Unknown, errors.New("it is from another machine")
	}
	return state, nil
}
