package sessions

import (
	"errors"
	"io/fs"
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

// Enclosing returns the id of the session, of one client, in which this process runs. claimed is what the environment says.
// Gemini says nothing there, and Copilot gives a subagent's commands an id that no hook sees. So if ccx has no
// record of that id, it looks for the only live session of a process that has started this one.
func Enclosing(dir home.Dir, client agent.Name, claimed string) string {
	const deepest = 64
	if marks.Session(dir, claimed).IsSet() {
		return claimed
	}
	byPID := map[int][]string{}
	for _, mark := range marks.AllSessions(dir) {
		record, ok := readOwn(mark)
		sharesDaemon := record.Liveness.Lock != ""
		if ok && record.Client == client && !sharesDaemon && record.session(mark).State == Live {
			byPID[record.PID] = append(byPID[record.PID], record.ID)
		}
	}
	for pid, depth := os.Getppid(), 0; len(byPID) > 0 && pid > 1 && depth < deepest; depth++ {
		if ids := byPID[pid]; len(ids) == 1 {
			return ids[0]
		}
		p, _ := inspect(pid)
		pid = p.parent
	}
	return claimed
}

// StartedByGit returns a test for whether the git that has started this hook has ended. It is nil if no such git is in sight.
func StartedByGit() (hasEnded func() bool) {
	const deepest = 6 // shims and other managers' stubs lie between
	for pid, depth := os.Getppid(), 0; pid > 1 && depth < deepest; depth++ {
		p, _ := inspect(pid)
		if p.name == "git" {
			return func() bool {
				_, err := inspect(pid)
				return errors.Is(err, fs.ErrNotExist)
			}
		}
		pid = p.parent
	}
	return nil
}
