package sessions

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/codex"
	"ccx/internal/agent/copilot"
	"ccx/internal/agent/gemini"
	"ccx/internal/e2e/testenv"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// In each case the client's process, which is this test's parent, lives on.
func TestASessionMayEndBeforeItsProcess(t *testing.T) {
	t.Parallel()
	testenv.Needs(t, testenv.UnixPaths) // these clients cannot be wired on Windows
	setUp := func(t *testing.T) (dir string, note func(agent.Client, agent.Event), expect func(folders ...string)) {
		t.Helper()
		dir = disk.Resolve(t.TempDir())
		r := Registry{Env: host.Env{"HOME=" + dir}, Home: home.Dir(dir)}
		note = func(client agent.Client, event agent.Event) {
			own := r
			own.Self = event.Session
			own.Note(client, event, time.Now())
		}
		return dir, note, func(folders ...string) {
			t.Helper()
			peers := r.Read().peers
			if len(peers) != len(folders) || len(peers) > 0 && (peers[0].Cwd != folders[0] || peers[0].State != Live) {
				t.Errorf("want sessions in %q, got %+v", folders, peers)
			}
		}
	}
	start := func(id string) agent.Event { return agent.Event{Moment: agent.Start, Session: id, Cwd: "/" + id} }

	t.Run("when Codex lets go of its lock", func(t *testing.T) {
		t.Parallel()
		dir, note, expect := setUp(t)
		unlock, err := disk.Lock(filepath.Join(dir, ".codex", "thread-writer-locks", "a.lock"), nil)
		if err != nil {
			t.Fatal(err)
		}
		note(codex.Client, start("a"))
		note(codex.Client, agent.Event{Moment: agent.BeforeCall, Session: "a", Cwd: "/elsewhere", CwdFollowsCall: true})
		expect("/a")
		unlock()
		expect()
	})
	t.Run("when Copilot removes its mark", func(t *testing.T) {
		t.Parallel()
		dir, note, expect := setUp(t)
		if err := os.CopyFS(dir, fstest.MapFS{".copilot/session-state/a/inuse.7.lock": {}}); err != nil {
			t.Fatal(err)
		}
		note(copilot.Client, start("a"))
		expect("/a")
		if err := os.RemoveAll(filepath.Join(dir, ".copilot")); err != nil {
			t.Fatal(err)
		}
		expect()
	})
	t.Run("when Gemini starts another", func(t *testing.T) {
		t.Parallel()
		dir, note, expect := setUp(t)
		note(gemini.Client, start("a"))
		note(gemini.Client, start("b"))
		expect("/b")
		if own, other := Enclosing(home.Dir(dir), "gemini", ""), Enclosing(home.Dir(dir), "codex", "c"); own != "b" || other != "c" {
			t.Errorf("this process is in the sessions %q and %q", own, other)
		}
	})
}
