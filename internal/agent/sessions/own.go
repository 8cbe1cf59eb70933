package sessions

import (
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/store/marks"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// A client may keep no record of a session, as Claude Code does for a teammate and the others for any.
// So ccx keeps its own of each that its hooks see.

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
	Registered bool           `json:"registered,omitempty"`
	Liveness   agent.Liveness `json:"liveness,omitzero"`
}

func readOwn(mark marks.Mark) (r ownRecord, ok bool) {
	err := jsonfile.Unmarshal(mark.Read(), &r)
	return r, err == nil && r.Schema == schema && r.PID > 0
}

func (r ownRecord) session(mark marks.Mark) Session {
	process := agent.Process{PID: r.PID, StartToken: r.ProcStart, SessionStart: r.Seen, Domain: r.Domain}
	s := sessionOf(agent.Record{Path: mark.Path, ID: r.ID, Cwd: r.Cwd, Process: process})
	if r.Client != clients.Default.Name() {
		s.Agent = r.Client
	}
	switch {
	case r.Liveness.Lock != "" && disk.Held(r.Liveness.Lock): // which shows from a sandbox with its own pids too
		s.State, s.Why, s.Cwd = Live, "", disk.Resolve(r.Cwd)
	case s.State == Live && (r.Liveness.Lock != "" || r.Liveness.File != "" && !disk.Exists(r.Liveness.File)):
		s.State = Dead
	}
	return s
}

// Note records the session of an event, if its process is known. A subagent's folder is not the session's.
func (r Registry) Note(client agent.Client, event agent.Event, now time.Time) {
	registrar, keepsRecords := client.(agent.Registrar)
	pid, mark := client.Caller(r.Env).PID, marks.Session(r.Home, r.Self)
	if !keepsRecords {
		pid = hookStarter()
	}
	if pid <= 0 || r.Self == "" {
		return
	}
	old, known := readOwn(mark)
	// A client may take its lock only after the session's start.
	isFresh := event.Moment == agent.Start || event.Moment == agent.Prompt && !keepsRecords && event.Subagent == ""
	if known && old.PID == pid && !isFresh && (old.Cwd == event.Cwd || event.Subagent != "" || event.CwdFollowsCall) {
		return
	}
	record := ownRecord{
		Schema: schema, Client: client.Name(), ID: r.Self, Cwd: event.Cwd, Seen: now.UTC(), Liveness: client.Liveness(r.Env, r.Self),
		PID: pid, ProcStart: ProcessOf(pid, now).StartToken, Domain: currentDomain(),
		Registered: keepsRecords && registrar.KeepsRecord(r.Env),
	}
	mark.Write(jsonfile.Marshal(record, ""))
	if !known || old.PID != pid {
		r.dropEnded(record)
	}
}

// dropEnded removes the records of sessions that have ended or, if that cannot be seen from here, that their client keeps track of.
func (r Registry) dropEnded(latest ownRecord) {
	const stale = 7 * 24 * time.Hour
	for _, mark := range marks.AllSessions(r.Home) {
		record, ok := readOwn(mark)
		isSpare := record.Registered && latest.Seen.Sub(record.Seen) > stale
		isReplaced := latest.Liveness.OnePerProcess && record.ID != latest.ID && record.PID == latest.PID && record.Domain == latest.Domain
		if state := record.session(mark).State; ok && (state == Dead || state == Unknown && isSpare || isReplaced) {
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
