//go:build interop

package e2e

import (
	"strings"
	"testing"

	"ccx/internal/agent/claude/driver"
	"ccx/internal/e2e/testenv"
)

// TestClientIsToldWhatACommandChanged has the model run a script that overwrites a person's edit, and then do what ccx says.
func TestClientIsToldWhatACommandChanged(t *testing.T) {
	t.Parallel()
	background := bash("../tool 0")
	background.Input.Background = new(true)
	for name, c := range map[string]struct {
		calls   []driver.Call
		sandbox bool
	}{
		"it succeeds":       {calls: []driver.Call{bash("../tool 0")}},
		"it fails":          {calls: []driver.Call{bash("../tool 1")}},
		"in the background": {calls: []driver.Call{background, bash("until grep -q x long.txt; do sleep 0.1; done")}},
		"in the sandbox":    {calls: []driver.Call{bash("../tool 0")}, sandbox: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if c.sandbox {
				s = s.WithClientSandbox(t)
			}
			s.Sh(t, busyPrimary)
			unseen(t, s, "proj", "echo x >long.txt; exit $1")
			c.calls = append(c.calls, obeying(`(?m)^    (.* undo .*)$`))
			session := driver.Session{Program: testenv.Client(t), Dir: s.Path("proj"), Env: s.Env, Mode: "acceptEdits", Allowed: "Bash"}
			transcript, err := session.Run(t.Context(), driver.Script{driver.Main: c.calls}, clientLimit)
			if told := transcript.Context[driver.Main]; err != nil || !strings.Contains(told, "Changed: long.txt.") {
				t.Fatalf("%v: the model was told:\n%s", err, told)
			}
			if got := s.Sh(t, "tail -1 proj/long.txt"); got != "mine" {
				t.Errorf("the edit is not back: %+v", transcript.Outcomes)
			}
		})
	}
}
