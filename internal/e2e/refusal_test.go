package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

const hostileName = "a'b\"c’d $(touch pwned) `touch pwned`;\n    touch pwned\r\u2028\x1b[2J"

// TestRefusalsHoldUp checks the text of every refusal among the cases, and runs its advice.
func TestRefusalsHoldUp(t *testing.T) {
	t.Parallel()
	s := estate(t)
	digest, err := disk.SumFile(s.Env.Get("H") + "/bin/ccx")
	if err != nil {
		t.Fatal(err)
	}
	advised := map[string]bool{}
	for _, c := range gateCases(t, s) {
		if c.Rule == "" || advised[c.Rule+c.Tool+c.Cwd] {
			continue
		}
		advised[c.Rule+c.Tool+c.Cwd] = true
		s := s.As(fmt.Sprint(len(advised), "-session")) // one that has no worktree yet
		verdict, err := s.Call(c.Cwd, c.Tool, c.Input)
		refusal, commands := verdict.Refusal, testenv.Advice(verdict.Refusal)
		if err != nil || !strings.HasPrefix(refusal, "ccx refused this ["+c.Rule+"]: ") || !strings.HasSuffix(refusal, "\n(ccx 0.2.0, sha256 "+digest[:12]+")") ||
			strings.Count(refusal, "\n") != 2+len(commands) || len(strings.ReplaceAll(refusal, s.Root, "")) > 600 || len(commands) == 0 && c.Rule != "dispatch" {
			t.Errorf("%v\n%s", err, refusal)
		}
		if _, next, _ := strings.Cut(refusal, "\n"); strings.Contains(next, s.Path("proj")+",") || strings.Contains(next, s.Path("proj")+".") {
			t.Errorf("it suggests the primary:\n%s", refusal)
		}
		for _, command := range commands {
			again, err := s.Call(c.Cwd, c.Tool, map[string]string{"command": command})
			if c.Input["command"] == "" {
				again, err = s.Call(c.Cwd, "Bash", map[string]string{"command": command})
			}
			if r := s.Exec(c.Cwd, nil, "sh", "-ec", command); outcomeOf(t, again, err) != "pass" || r.Exit != 0 {
				t.Errorf("%s\nthe gate says %s, and the shell %s", command, again, r)
			}
		}
	}
}

func TestRefusalKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).With("NAME=" + hostileName)
	s.Sh(t, `git init -q -b 'x;touch${IFS}pwned' "$NAME"; git -C "$NAME" commit -q --allow-empty -m first; ccx install --repo "$NAME"
		git -C "$NAME" worktree add -q -b '$(touch${IFS}pwned)' "../$NAME dirty"; touch "$NAME dirty/$NAME"`)
	for _, command := range []string{
		`touch "$NAME/$NAME"`, `git -C "$NAME" switch "$NAME" "--$NAME"`, `rm -r "$NAME dirty"`, `cd "$NAME dirty"; git commit -n`, `rm "$H/$NAME"`,
	} {
		verdict, err := s.Call(s.Root, "Bash", map[string]string{"command": command})
		commands := testenv.Advice(verdict.Refusal)
		if err != nil || len(commands) != 1 || strings.Count(verdict.Refusal, "\n") != 3 || strings.ContainsAny(verdict.Refusal, "\r\u2028\x1b") {
			t.Fatalf("%s: %v\n%s", command, err, verdict)
		}
		if r := s.Exec(s.Root, nil, "bash", "-ec", commands[0]); r.Exit != 0 {
			t.Errorf("%s\n%s", commands[0], r)
		}
	}
	s.Sh(t, `ls "$NAME"/.claude/worktrees/work-*/.git; test -z "$(find . -name pwned)"; test "$(ccx log | wc -l)" -eq 6`)
}

func TestAllowTakesTheRefusalThatItIsGiven(t *testing.T) {
	t.Parallel()
	s := installed(t)
	refusal := func(session string) string {
		verdict, err := s.As(session).Call("proj", "Bash", map[string]string{"command": "git stash"})
		if err != nil {
			t.Fatal(err)
		}
		return verdict.Refusal
	}
	command := regexp.MustCompile(`ccx allow \w+`)
	first := command.FindString(refusal("first"))
	push := command.FindString(s.Try("git -C wt commit -q --allow-empty -m ahead; git -C wt push origin HEAD:main").Stderr)
	refusal("second")
	for _, id := range []string{"ffffff", "''"} {
		if r := s.Try("ccx allow " + id); r.Exit == 0 {
			t.Errorf("%s: %s", id, r)
		}
	}
	s.Sh(t, first+"; "+push+"; git -C wt push origin HEAD:main")
	if refusal("second") == "" || refusal("first") != "" || refusal("first") == "" {
		t.Error("it is not the first session's call alone that goes through, once")
	}
}
