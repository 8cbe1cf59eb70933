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
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ccx/internal/disk"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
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
	r, err := readRecord(path)
	if disk.Absent(err) {
		return Session{State: Dead} // it has just ended
	}
	s := Session{State: Unknown, PID: r.PID, ID: r.ID, Name: r.Name, Record: path, damaged: err != nil}
	if disk.IsAbs(r.Cwd) {
		s.Cwd = disk.Resolve(r.Cwd)
	}
	if err == nil {
		s.State, err = r.state()
	}
	if err != nil {
		s.Why = err.Error()
	}
	return s
}

// readRecord returns, with an error, as much as can be made out.
func readRecord(path string) (r record, err error) {
	const largest = 1 << 20
	data, err := disk.Read(path, largest)
	if err != nil {
		return r, err
	}
	if data, _, err = jsonfile.Decode(data); err != nil {
		return r, err
	}
	if json.Unmarshal(data, &r) != nil || r.PID <= 0 || r.PID > math.MaxInt32 || !disk.IsAbs(r.Cwd) {
		err = errors.New("it is half written, or in a form that ccx does not know")
	}
	r.ID = cmp.Or(r.ID, salvage(data, "sessionId"))
	r.Cwd = cmp.Or(r.Cwd, salvage(data, "cwd"))
	return r, err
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
	switch p, err := inspect(r.PID); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Unknown, fmt.Errorf("its process cannot be looked at: %w", err)
	case p.token != "" && isNumber(r.ProcStart):
		if p.token == r.ProcStart {
			return Live, nil
		}
	case p.token != "" && r.ProcStart != "", r.StartedAt <= 0 || p.started.IsZero():
		return Unknown, errors.New("it does not say, in a form that ccx knows, when its process started")
	case p.started.Before(time.UnixMilli(r.StartedAt).Add(slack)): // one that started after the session has reused the pid
		return Live, nil
	}
	if !sameMachine {
		return Unknown, errors.New("it is from another machine")
	}
	return Dead, nil
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
