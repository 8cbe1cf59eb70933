package sessions

import (
	"time"

	"ccx/internal/agent"
	"ccx/internal/store/marks"
	"ccx/internal/sys/jsonfile"
)

// A client may keep no record of a session, as Claude Code does for a teammate. So ccx keeps its own of each that its hooks see.

const schema = 1

type ownRecord struct {
	Schema    int        `json:"schema"`
	Client    agent.Name `json:"client"`
	ID        string     `json:"session"`
	Cwd       string     `json:"cwd"`
	PID       int        `json:"pid"`
	ProcStart string     `json:"procStart,omitempty"`
	Domain    string     `json:"pidDomain,omitempty"`
	Seen      time.Time  `json:"seen"`
	// Registered says that the client had a record too, which it removes when the session ends.
	Registered bool `json:"registered,omitempty"`
}

func readOwn(mark marks.Mark) (r ownRecord, ok bool) {
	err := jsonfile.Unmarshal(mark.Read(), &r)
	return r, err == nil && r.Schema == schema && r.PID > 0
}

func (r ownRecord) session(mark marks.Mark) Session {
	process := agent.Process{PID: r.PID, StartToken: r.ProcStart, SessionStart: r.Seen, Domain: r.Domain}
	return sessionOf(agent.Record{Path: mark.Path, ID: r.ID, Cwd: r.Cwd, Process: process})
}

// Note records the session of an event, if its process is known. A subagent's folder is not the session's.
func (r Registry) Note(client agent.Client, event agent.Event, now time.Time) {
	pid, mark := client.Caller(r.Env).PID, marks.Session(r.Home, r.Self)
	if pid <= 0 || r.Self == "" {
		return
	}
	old, known := readOwn(mark)
	sameProcess := known && old.PID == pid && event.Moment != agent.Start
	if sameProcess && (old.Cwd == event.Cwd || event.Subagent != "") {
		return
	}
	mark.Write(jsonfile.Marshal(ownRecord{
		Schema: schema, Client: client.Name(), ID: r.Self, Cwd: event.Cwd, Seen: now.UTC(),
		PID: pid, ProcStart: ProcessOf(pid, now).StartToken, Domain: currentDomain(), Registered: client.KeepsRecord(r.Env),
	}, ""))
	if !known {
		r.dropEnded(now)
	}
}

// dropEnded removes the records of sessions that have ended or, if that cannot be seen from here, that their client keeps track of.
func (r Registry) dropEnded(now time.Time) {
	const stale = 7 * 24 * time.Hour
	for _, mark := range marks.AllSessions(r.Home) {
		record, ok := readOwn(mark)
		isSpare := record.Registered && now.Sub(record.Seen) > stale
		if state := record.session(mark).State; ok && (state == Dead || state == Unknown && isSpare) {
			mark.Clear()
		}
	}
}

// unregistered lists the sessions in ccx's records whose process no client's record covers.
func (r Registry) unregistered(registered []Session) (found []Session) {
	covered := map[int]bool{}
	for _, s := range registered {
		covered[s.PID] = covered[s.PID] || s.State == Live
	}
	for _, mark := range marks.AllSessions(r.Home) {
		record, ok := readOwn(mark)
		if !ok {
			continue
		}
		switch s := record.session(mark); {
		case s.State == Live && !covered[s.PID], s.State == Unknown && !record.Registered:
			found = append(found, s)
		}
	}
	return found
}
