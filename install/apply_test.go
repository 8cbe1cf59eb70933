package install

import (
	"os"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/manifests"
)

func machine(t *testing.T) (testenv.Sandbox, host.Host, home.Dir, Request) {
	t.Helper()
	s := testenv.New(t)
	s.Sh(t, testenv.Project+`echo binary >ccx; mkdir home/.claude; echo '{"model": "a"}' >home/.claude/settings.json`)
	h := host.Host{Version: "1.0.0", Executable: s.Path("ccx"), Dir: s.Root, Env: s.Env, Now: time.Now}
	return s, h, home.Dir(s.Path("home/data/ccx")), Request{Wishes: manifests.Wishes{Repos: []string{s.Path("proj")}, Disable: []rules.ID{rules.Dispatch}}}
}

func TestAWriteByTheClientIsNotLost(t *testing.T) {
	s, h, dir, request := machine(t)
	path := s.Path("home/.claude/settings.json")
	interrupted := func(apply func(*Plan) error, from, to string) func(*Plan) error {
		return func(plan *Plan) error {
			data, err := os.ReadFile(path)
			if err == nil {
				err = os.WriteFile(path, []byte(strings.Replace(string(data), from, to, 1)), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			return apply(plan)
		}
	}
	if _, err := (job{plan: request.plan, apply: interrupted(allOrNothing, `"a"`, `"b"`)}).run(h, dir); err != nil {
		t.Fatal(err)
	}
	s.Sh(t, `grep '"b".*pre-tool-use' home/.claude/settings.json`)
	if _, err := (job{plan: Removal{}.planAll, apply: interrupted(asMuchAsPossible, `"b"`, `"c"`)}).run(h, dir); err != nil {
		t.Fatal(err)
	}
	if got := s.Sh(t, "cat home/.claude/settings.json; cd home/data/ccx; echo *"); got != "{\"model\": \"c\"}\nlogs" {
		t.Error(got)
	}
}

func TestTheFirstStepOfUninstallTurnsTheGuardsOff(t *testing.T) {
	_, h, dir, request := machine(t)
	if _, err := Install(h, dir, request); err != nil {
		t.Fatal(err)
	}
	plan, err := Uninstall(h, dir, Removal{})
	if err != nil || plan.Steps[0].Op != remove || plan.Steps[0].Path != dir.Guards() {
		t.Errorf("%v, %+v", err, plan.Steps)
	}
}

func TestTheKillSwitchDoesNotWaitForTheLock(t *testing.T) {
	_, h, dir, request := machine(t)
	if _, err := Install(h, dir, request); err != nil {
		t.Fatal(err)
	}
	unlock, err := disk.Lock(dir.Lock(), nil)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() {
		_, err := Uninstall(h, dir, Removal{})
		done <- err
	}()
	for disk.Exists(dir.Guards()) && len(done) == 0 {
		time.Sleep(time.Millisecond)
	}
	waited := disk.Exists(dir.Binary())
	unlock()
	if err := <-done; err != nil || !waited || disk.Exists(dir.Binary()) {
		t.Errorf("error %v; the rest waited for the lock: %t", err, waited)
	}
}

func TestALeftoverThatStillRunsStopsNothing(t *testing.T) {
	s, h, dir, request := machine(t)
	// Like a running program on Windows, a folder with something in it cannot be removed.
	s.Sh(t, "mkdir -p home/data/ccx/bin/.ccx-1.old/running")
	mentioned := func(plan Plan) bool { return strings.Contains(strings.Join(plan.Notes, "\n"), ".ccx-1.old") }
	if plan, err := Install(h, dir, request); err != nil || !mentioned(plan) {
		t.Fatalf("install: %v, %q", err, plan.Notes)
	}
	if r := manifests.Verify(h, dir, manifests.Scope{ManagedDir: s.Path("managed")}); r.Exit != 0 {
		t.Errorf("verify: %+v", r.Checks)
	}
	if plan, err := Uninstall(h, dir, Removal{Purge: true}); err != nil || len(plan.Skipped) > 0 || !mentioned(plan) {
		t.Fatalf("uninstall: %v, %v, %q", err, plan.Skipped, plan.Notes)
	}
	s.Sh(t, "cd home/data/ccx/bin; rm -r .ccx-1.old; echo ended >.ccx-1.old")
	if plan, err := Uninstall(h, dir, Removal{Purge: true}); err != nil || mentioned(plan) || disk.Exists(string(dir)) {
		t.Errorf("the next uninstall: %v, %q, and left %s", err, plan.Notes, s.Sh(t, "find home/data"))
	}
}
