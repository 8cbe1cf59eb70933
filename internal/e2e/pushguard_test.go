package e2e

import (
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

// The gate works out where a push goes, and git tells pre-push. A dry run starts that hook too, so git is the reference.
func TestBothLayersAgreeOnAPush(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := installed(t)
	s.Sh(t, `git -C wt commit -q --allow-empty -m mine; git -C proj commit -q --allow-empty -m local
		git -C wt branch -qu origin/main; git -C wt tag v1; git init -q --bare fork.git; git -C wt remote add fork ../fork.git`)
	configs := []string{
		"push.default=simple", "push.default=upstream", "push.default=current", "push.default=matching",
		"remote.origin.push=refs/heads/task:refs/heads/main", "remote.origin.mirror=true", "remote.pushDefault=fork",
	}
	pushes := []string{"", "origin HEAD", "origin task", "origin v1:main", "--tags", "fork task:main", "../origin.git main", "-f origin @:heads/main"}
	refused := 0
	for _, config := range configs {
		for _, args := range pushes {
			command := "git -c " + config + " push " + args
			verdict, err := s.Call(s.Path("wt"), "Bash", map[string]string{"command": command})
			ran := s.Try("cd wt; " + command + " --dry-run")
			byGate, byHook := outcomeOf(t, verdict, err) == "push", strings.Contains(ran.Stderr, "[push]")
			if byGate != byHook && !strings.HasPrefix(ran.Stderr, "fatal:") {
				t.Errorf("%s\nthe gate says %s\nand git: %s", command, verdict, ran.Stderr)
			}
			if byHook {
				refused++
			}
		}
	}
	if refused == 0 || refused == len(configs)*len(pushes) {
		t.Errorf("pre-push refused %d pushes, so there was nothing to compare", refused)
	}
}
