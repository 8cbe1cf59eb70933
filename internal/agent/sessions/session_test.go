package sessions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/e2e/testenv"
	"ccx/internal/git/repo"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
)

// noProcess is above any system's largest pid.
const noProcess = 1<<31 - 4

func TestOnlyProofMakesASessionDead(t *testing.T) {
	t.Parallel()
	self := os.Getpid()
	for name, c := range map[string]struct {
		process agent.Process
		want    State
	}{
		"this process":          {ProcessOf(self, time.Now()), Live},
		"no such process":       {agent.Process{PID: noProcess}, Dead},
		"a reused pid":          {agent.Process{PID: self, SessionStart: time.Now().Add(-24 * time.Hour)}, Dead},
		"no start time":         {agent.Process{PID: self}, Unknown},
		"another pid namespace": {agent.Process{PID: noProcess, Domain: "linux:0:pid:[1]"}, Unknown},
	} {
		if got, err := StateOf(c.process); got != c.want || (err != nil) != (c.want == Unknown) {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestRosterPlacesTheOtherLiveSessions(t *testing.T) {
	t.Parallel()
	dir := disk.Resolve(t.TempDir())
	live := ProcessOf(os.Getpid(), time.Now())
	env, err := clients.Default.FakeSessions(dir, []agent.Record{
		{ID: "me", Cwd: dir, Process: live},
		{ID: "peer", Cwd: filepath.Join(dir, "a", "sub"), Process: live},
		{ID: "ended", Cwd: filepath.Join(dir, "a"), Process: agent.Process{PID: noProcess}},
		{ID: "nowhere", Process: live},
	})
	if err != nil {
		t.Fatal(err)
	}
	checkout := func(name string) repo.Checkout {
		return repo.Checkout{Root: filepath.Join(dir, name), GitDir: filepath.Join(dir, name, ".git")}
	}
	expect := func(what string, found []Session, want string) {
		t.Helper()
		var ids []string
		for _, s := range found {
			ids = append(ids, s.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	roster := Registry{Env: env, Home: home.Dir(dir), Self: "me"}.Read()
	expect("self", []Session{roster.Self()}, "me")
	expect("under a", roster.Under(checkout("a")), "peer")
	expect("unplaced", roster.Unplaced(), "nowhere")
	expect("in b", roster.In(checkout("b")), "")
	Registry{Env: env, Home: home.Dir(dir), Self: "peer"}.Saw(checkout("b"), time.Now())
	expect("in b, after a write there", roster.In(checkout("b")), "peer")
}

func TestLabel(t *testing.T) {
	t.Parallel()
	for want, s := range map[string]Session{"fix-1": {Name: "fix-1"}, "12345678": {ID: "1234567890"}, `"a\nb"`: {Name: "a\nb"}} {
		if got := s.Label(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStartTokenTellsAReusedPID(t *testing.T) {
	t.Parallel()
	process := ProcessOf(os.Getpid(), time.Now())
	testenv.Needs(t, testenv.Having("a system whose start tokens ccx can read", process.StartToken != ""))
	process.Domain = currentDomain()
	for token, want := range map[string]State{process.StartToken: Live, "134427539379264990": Dead, "Monday": Unknown} {
		process.StartToken = token
		if got, _ := StateOf(process); got != want {
			t.Errorf("%s: got %s", token, got)
		}
	}
}
