package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// record is the part of <config-root>/sessions/<pid>.json that ccx reads. It opens no other file in that folder.
type record struct {
	PID       int    `json:"pid"`
	ID        string `json:"sessionId"`
	Name      string `json:"name,omitempty"`
	Cwd       string `json:"cwd"`
	StartedAt int64  `json:"startedAt,omitempty"` // in ms
	ProcStart string `json:"procStart,omitempty"`
	PIDDomain string `json:"pidDomain,omitempty"`
}

// Sessions implements agent.Registrar.
func (Client) Sessions(env host.Env, wired []string, hasEnded func(path string) bool) (all []agent.Record) {
	roots, _ := settings.Roots(host.Host{Env: env}, wired)
	var dirs []string
	for _, root := range roots {
		dirs = append(dirs, disk.Resolve(filepath.Join(root, "sessions")))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) { // two config roots may lead to one folder
		all = append(all, readRegistry(dir, hasEnded)...)
	}
	return all
}

// KeepsRecord implements agent.Registrar. A teammate in an agent team has none.
func (Client) KeepsRecord(env host.Env) bool {
	return disk.Exists(filepath.Join(ownRoot(env), "sessions", env.Get(pidVariable)+".json"))
}

func readRegistry(dir string, hasEnded func(path string) bool) (all []agent.Record) {
	entries, err := os.ReadDir(dir)
	if err != nil && !disk.Absent(err) {
		all = append(all, agent.Record{Path: dir, Fault: errors.New("the folder cannot be read")})
	}
	for _, entry := range entries {
		pid, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || pid == "" || strings.Trim(pid, "0123456789") != "" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if hasEnded(path) {
			continue
		}
		r, err := readRecord(path)
		if disk.Absent(err) {
			continue // it has just ended
		}
		process := agent.Process{PID: r.PID, StartToken: r.ProcStart, Domain: r.PIDDomain}
		if r.StartedAt > 0 {
			process.SessionStart = time.UnixMilli(r.StartedAt)
		}
		all = append(all, agent.Record{Path: path, ID: r.ID, Name: r.Name, Cwd: r.Cwd, Process: process, Fault: err})
	}
	return all
}

// readRecord returns, with an error, as much as it could read.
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

// FakeSessions implements agent.Registrar.
func (Client) FakeSessions(root string, records []agent.Record) (host.Env, error) {
	dir := filepath.Join(root, "sessions")
	err := os.MkdirAll(dir, 0o700)
	for i, r := range records {
		p := r.Process
		fake := record{PID: p.PID, ID: r.ID, Name: r.Name, Cwd: r.Cwd, StartedAt: p.SessionStart.UnixMilli(), ProcStart: p.StartToken}
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".json"), jsonfile.Marshal(fake, ""), 0o600))
	}
	return host.Env{"CLAUDE_CONFIG_DIR=" + root}, err
}
