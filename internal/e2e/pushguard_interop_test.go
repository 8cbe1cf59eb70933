//go:build interop

package e2e

import (
	"strings"
	"testing"
)

// Each of these really gets a push to main past git's hooks, on a git without config-based ones. The gate must stop it.
func TestTheGateGuardsPushesThatAManagerLetsThrough(t *testing.T) {
	t.Parallel()
	const push = "git push origin HEAD:main"
	for name, c := range map[string]struct{ manager, dir, command, rule string }{
		"a fresh husky worktree":  {"husky", "proj-fresh", push, "push"},
		"husky's off switch":      {"husky", "wt", "HUSKY=0 " + push, "hook-bypass"},
		"lefthook installs again": {"lefthook", "wt", "lefthook install && " + push, "push"},
		"lefthook is forced":      {"lefthook", "wt", "lefthook install --force && " + push, "hook-bypass"},
		"lefthook removes all":    {"lefthook", "wt", "lefthook uninstall --force && " + push, "hook-bypass"},
		"pre-commit is forced":    {"pre-commit", "wt", "pre-commit install -f -t pre-push && " + push, "hook-bypass"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := managed(t, false)
			s.Sh(t, managersPrelude+managers[c.manager]+"\ngit push -q --no-verify; ccx install || :")
			addLines(t, s)
			made := s.Try("cd proj; ccx worktree new fresh")
			if warned := strings.Contains(made.Stderr, "run npx husky in"); made.Exit != 0 || warned != (c.manager == "husky") {
				t.Errorf("worktree new: %s", made)
			}
			s.Sh(t, "for dir in wt proj-fresh; do git -C $dir commit -q --allow-empty -m work; done; if git -C wt push origin HEAD:main; then exit 1; fi")
			verdict, err := s.Call(s.Path(c.dir), "Bash", map[string]string{"command": c.command})
			if outcomeOf(t, verdict, err) != c.rule {
				t.Errorf("got %s", verdict)
			}
			s.Sh(t, "cd "+c.dir+"; "+c.command+"; test $(git rev-parse HEAD) = $(git -C ../origin.git rev-parse main)")
		})
	}
}

func TestTheManagersVariablesTurnTheirHooksOff(t *testing.T) {
	t.Parallel()
	for manager, variable := range map[string]string{"husky": "HUSKY=0", "lefthook": "LEFTHOOK=false", "pre-commit": "SKIP=commit-msg"} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			s := managed(t, false)
			s.Sh(t, managersPrelude+managers[manager]+"\nccx install || :")
			const commit = " git commit -q --allow-empty -m work"
			s.With("FAIL=commit-msg").Sh(t, "cd wt; if"+commit+"; then exit 1; fi; "+variable+commit)
			verdict, err := s.Call(s.Path("wt"), "Bash", map[string]string{"command": variable + commit})
			if outcomeOf(t, verdict, err) != "hook-bypass" {
				t.Errorf("got %s", verdict)
			}
		})
	}
}
