package rules

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// calls maps an outcome to the commands that must have it, one on each line.
type calls map[string]string

const (
	allowed        = "allow"
	sharedRefused  = "deny shared-state"
	sharedUnsure   = "unchecked shared-state"
	pushRefused    = "deny push"
	pushUnsure     = "unchecked push"
	bypassRefused  = "deny hook-bypass"
	commitRefused  = "deny primary-commit"
	discardRefused = "deny primary-discard"
)

// expect judges commands in a folder. The gate must pass each command that a refusal advises.
func (s scene) expect(t *testing.T, cwd string, want calls) {
	t.Helper()
	advised := map[string]bool{}
	for outcomeWanted, commands := range want {
		for command := range strings.Lines(commands) {
			got := s.judge(cwd, run(command))
			if outcome(got) != outcomeWanted {
				t.Errorf("in %s: %s\ngot %s (%s), want %s", cwd, strings.TrimSpace(command), outcome(got), got.Why, outcomeWanted)
			}
			if script := advice(got); script != "" && !advised[script] {
				advised[script] = true
				if again := s.judge(cwd, run(script)); outcome(again) != allowed {
					t.Errorf("in %s: %s\nits advice %s gets %s (%s)", cwd, strings.TrimSpace(command), script, outcome(again), again.Why)
				}
			}
		}
	}
}

func advice(v Verdict) string {
	var lines []string
	for _, command := range v.Commands {
		lines = append(lines, command.String())
	}
	return strings.Join(lines, " && ")
}

// situation is some commands, and the script that prepares the scene for them.
type situation struct {
	setup, cwd string
	want       calls
}

func expectIn(t *testing.T, common string, situations map[string]situation) {
	t.Helper()
	testenv.Slow(t)
	for name, c := range situations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, common+"\n"+c.setup)
			defer s.Watch(t)()
			s.expect(t, c.cwd, c.want)
		})
	}
}
