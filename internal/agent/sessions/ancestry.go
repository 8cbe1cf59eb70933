package sessions

import (
	"os"
	"slices"

	"ccx/internal/agent"
	"ccx/internal/store/home"
	"ccx/internal/store/marks"
)

// hookStarter is the process that has started this hook, by way of a shell or not.
func hookStarter() int {
	pid := os.Getppid()
	if p, _ := inspect(pid); p.parent > 1 && slices.Contains([]string{"sh", "bash", "dash", "zsh", "fish", "ksh", "ash"}, p.name) {
		return p.parent
	}
	return pid
}

// Enclosing returns the id of the live session, of one client, whose process has started this one, or "".
// It is for a client that does not tell its commands which session they are in.
func Enclosing(dir home.Dir, client agent.Name) string {
	const deepest = 64
	byPID := map[int]string{}
	for _, mark := range marks.AllSessions(dir) {
		if record, ok := readOwn(mark); ok && record.Client == client && record.Life.Alone && record.session(mark).State == Live {
			byPID[record.PID] = record.ID
		}
	}
	for pid, depth := os.Getppid(), 0; len(byPID) > 0 && pid > 1 && depth < deepest; depth++ {
		if id, found := byPID[pid]; found {
			return id
		}
		p, _ := inspect(pid)
		pid = p.parent
	}
	return ""
}
