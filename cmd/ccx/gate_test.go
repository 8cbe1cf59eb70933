package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccx/internal/testenv"
)

const gateData = "../../testdata/gate/"

// estate is the fixture that the gate's cases are judged in, with only proj governed.
func estate(t *testing.T) testenv.Sandbox {
	t.Helper()
	s := newSandbox(t)
	fixture, err := filepath.Abs(gateData + "fixture.sh")
	if err != nil {
		t.Fatal(err)
	}
	s.With("FIXTURE="+fixture).Sh(t, `sh "$FIXTURE" "$WORK"; ccx install --repo proj`)
	return s
}

func readLines(t *testing.T, s testenv.Sandbox, name string) []string {
	t.Helper()
	data, err := os.ReadFile(gateData + name)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.NewReplacer("{root}", s.Root, "{ccx_home}", s.Env.Get("H")).Replace(string(data))
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// outcomeOf reduces a verdict to a rule id, "notice" or "pass".
func outcomeOf(t *testing.T, verdict testenv.Verdict, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if _, rest, ok := strings.Cut(verdict.Refusal, "["); ok {
		id, _, _ := strings.Cut(rest, "]")
		return id
	}
	word, _, _ := strings.Cut(verdict.String(), ":")
	return word
}

func TestGateCases(t *testing.T) {
	t.Parallel()
	s := estate(t)
	for _, line := range readLines(t, s, "cases.jsonl") {
		var c struct {
			Rule, Cwd, Tool string
			Input           map[string]string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if verdict, err := s.Call(c.Cwd, c.Tool, c.Input); outcomeOf(t, verdict, err) != cmp.Or(c.Rule, "pass") {
			t.Errorf("%s\ngot %s", line, verdict)
		}
	}
}

// spelling is one line of a file in testdata/gate/spellings.
type spelling struct{ want, dir, command string }

func spellings(t *testing.T, s testenv.Sandbox, name string) (all []spelling) {
	t.Helper()
	for _, line := range readLines(t, s, "spellings/"+name+".txt") {
		fields := strings.SplitN(line, " ", 3)
		all = append(all, spelling{fields[0], fields[1], strings.ReplaceAll(fields[2], "⏎", "\n")})
	}
	return all
}

func TestGateSpellings(t *testing.T) {
	t.Parallel()
	for name, tool := range map[string]string{
		"shell": "Bash", "git": "Bash", "files": "Bash", "guards": "Monitor", "powershell": "PowerShell", "windows": "PowerShell",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := estate(t)
			for _, c := range spellings(t, s, name) {
				if verdict, err := s.Call(s.Path(c.dir), tool, map[string]string{"command": c.command}); outcomeOf(t, verdict, err) != c.want {
					t.Errorf("%q\ngot %.200s", c, verdict)
				}
			}
		})
	}
}

func TestGateReadsRealPayloads(t *testing.T) {
	t.Parallel()
	s := installed(t)
	want := map[string]string{
		"Agent": "dispatch", "Edit": "primary-write", "NotebookEdit": "primary-write",
		"Monitor": "shell-write", "Write": "primary-write", "Write.subagent": "primary-write",
	}
	s.Sh(t, "for w in feat agent-a166e06e93a753fcc wf_1b8990f6-a3b-1; do git -C proj worktree add -q .claude/worktrees/$w; done")
	files, _ := filepath.Glob("../../testdata/payloads/PreToolUse.*.json")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "PreToolUse."), ".json")
		verdict, err := s.Fire("Bash", []byte(strings.ReplaceAll(string(data), "/home/dev/project", s.Path("proj"))))
		if outcomeOf(t, verdict, err) != cmp.Or(want[name], "pass") {
			t.Errorf("%s: got %s", name, verdict)
		}
		delete(want, name)
	}
	if len(want) > 0 {
		t.Errorf("no payload for %v", want)
	}
}

func TestGateJudgesWorkflows(t *testing.T) {
	t.Parallel()
	s := installed(t)
	for script, want := range map[string]string{
		`await agent('a', { isolation: 'worktree' }); await agent(f("b)"), {"isolation": "worktree"})`: "pass",
		"agent(`a ${xs.map(x => `it's ${x})`)}`.replace(/\\)/g, ''), { isolation: 'worktree' })":       "pass",
		`await agent('a')`: "dispatch",
		`await agent('a', { isolation: 'worktree' }); await agent('b')`:      "dispatch",
		`await agent("use isolation: 'worktree'") // isolation: 'worktree'`:  "dispatch",
		`await agent('a', { isolation: worktree })`:                          "dispatch",
		`await agent('a', { isolation: 'worktree' }); await workflow('old')`: "dispatch",
		``: "dispatch",
	} {
		verdict, err := s.Call(s.Path("proj"), "Workflow", map[string]string{"script": script})
		if outcomeOf(t, verdict, err) != want {
			t.Errorf("%s: got %s", script, verdict)
		}
		if verdict, err = s.Call(s.Path("wt"), "Workflow", map[string]string{"script": script}); outcomeOf(t, verdict, err) != "pass" {
			t.Errorf("%s, from a worktree: got %s", script, verdict)
		}
	}
}

func TestGateFailsOpenAndSaysSo(t *testing.T) {
	t.Parallel()
	s := installed(t)
	for _, payload := range []string{"", "{", "[]", "{}", `{"tool_name":"Write","tool_input":{"file_path":5}}`, `{"tool_name":"Write"}`} {
		if verdict, err := s.Fire("Bash", []byte(payload)); outcomeOf(t, verdict, err) != "notice" {
			t.Errorf("%q: got %s", payload, verdict)
		}
	}
	for name, command := range map[string]string{
		"syntax error": "git checkout 'secret",
		"too long":     "git checkout x #" + strings.Repeat("secret", 1<<18),
		"too deep":     strings.Repeat("$(", 300_000) + "git",
		"recursive":    "f() { f; f; }; f; git checkout x",
		"too wide":     strings.Repeat("for i in {1..999}; do ", 4) + "git status; " + strings.Repeat("done; ", 4),
	} {
		verdict, err := s.Call(s.Path("proj"), "Bash", map[string]string{"command": command})
		if outcomeOf(t, verdict, err) != "notice" || strings.Contains(verdict.Notice, "bug") {
			t.Errorf("%s: got %.300s", name, verdict)
		}
	}
	if got := s.Sh(t, `grep -c unchecked $H/logs/receipts.jsonl; ! grep secret $H/logs/receipts.jsonl`); got != "11" {
		t.Errorf("%s receipts, want 11", got)
	}

	// Size alone is no excuse, and neither is a log that cannot be written.
	s.Sh(t, `rm $H/logs/receipts.jsonl; mkdir $H/logs/receipts.jsonl`)
	verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path("proj/big"), "content": strings.Repeat("x", 10<<20)})
	if outcomeOf(t, verdict, err) != "primary-write" {
		t.Errorf("a 10 MB write: got %s", verdict)
	}
}

func TestRefusalKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const name = "a'b $(touch pwned)\n    touch pwned"
	s.With("NAME="+name).Sh(t, `git init -q "$NAME"; git -C "$NAME" commit -q --allow-empty -m first; ccx install --repo "$NAME"`)
	verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path(name + "/x\n    touch pwned")})
	commands := testenv.Advice(verdict.Refusal)
	if err != nil || len(commands) != 1 {
		t.Fatalf("%v\n%s", err, verdict)
	}
	if r := s.Exec(s.Root, nil, "bash", "-ec", commands[0]+"; test -e *-work-*/.git; test ! -e pwned"); r.Exit != 0 {
		t.Errorf("%s\n%s", commands[0], r)
	}
}
