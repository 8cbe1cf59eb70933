package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

const gateData = "../../testdata/gate/"

// estate is the fixture that the gate's cases are judged in, with only proj governed.
func estate(t *testing.T) testenv.Sandbox {
	t.Helper()
	s := smokeSandbox(t)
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

// gateCase is one line of cases.jsonl or programs.jsonl.
type gateCase struct {
	Rule, Cwd, Tool string
	Input           map[string]string
}

func (c gateCase) want() string { return cmp.Or(c.Rule, "pass") }

func gateCases(t *testing.T, s testenv.Sandbox) (cases []gateCase) {
	t.Helper()
	for _, line := range slices.Concat(readLines(t, s, "cases.jsonl"), readLines(t, s, "programs.jsonl")) {
		var c gateCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// caseName is a subtest's name: the start of a case's text, and a checksum of all of it. It stays
// the same when other cases come and go, and has no character that means something to -run.
func caseName(s testenv.Sandbox, parts ...string) string {
	text := strings.NewReplacer(s.Env.Get("H"), "", s.Root, "").Replace(strings.Join(parts, " "))
	words := strings.Trim(notAWord.ReplaceAllString(text, "-"), "-")
	return fmt.Sprintf("%.50s-%08x", words, crc32.ChecksumIEEE([]byte(text)))
}

var notAWord = regexp.MustCompile(`\W+`)

func TestGateCases(t *testing.T) {
	t.Parallel()
	s := estate(t)
	for _, c := range gateCases(t, s) {
		parts := []string{c.Cwd, c.Tool}
		for _, key := range slices.Sorted(maps.Keys(c.Input)) {
			parts = append(parts, c.Input[key])
		}
		t.Run(caseName(s, parts...), func(t *testing.T) {
			// Each case is a session of its own, since ccx remembers where a session has worked.
			if verdict, err := s.As(t.Name()).Call(c.Cwd, c.Tool, c.Input); outcomeOf(t, verdict, err) != c.want() {
				t.Errorf("%q\ngot %s", c, verdict)
			}
		})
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
	testenv.Slow(t)
	t.Parallel()
	for name, tool := range map[string]string{
		"shell": "Bash", "git": "Bash", "files": "Bash", "guards": "Monitor", "powershell": "PowerShell", "windows": "PowerShell",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := estate(t)
			for _, c := range spellings(t, s, name) {
				t.Run(caseName(s, c.dir, c.command), func(t *testing.T) {
					verdict, err := s.Call(s.Path(c.dir), tool, map[string]string{"command": c.command})
					if outcomeOf(t, verdict, err) != c.want {
						t.Errorf("%q\ngot %.200s", c, verdict)
					}
				})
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
		"a long chain": strings.Repeat("a|", 400_000) + "git stash",
		"recursive":    "f() { f; f; }; f; git checkout x",
		"too wide":     strings.Repeat("for i in {1..999}; do ", 4) + "git status; " + strings.Repeat("done; ", 4),
	} {
		verdict, err := s.Call(s.Path("proj"), "Bash", map[string]string{"command": command})
		if outcomeOf(t, verdict, err) != "notice" || strings.Contains(verdict.Notice, "bug") {
			t.Errorf("%s: got %.300s", name, verdict)
		}
	}
	if got := s.Sh(t, `grep -c unchecked $H/logs/receipts.jsonl; ! grep secret $H/logs/receipts.jsonl`); got != "12" {
		t.Errorf("%s receipts, want 12", got)
	}

	// Size alone is no excuse, and neither is a log that cannot be written.
	s.Sh(t, `rm $H/logs/receipts.jsonl; mkdir $H/logs/receipts.jsonl`)
	verdict, err := s.Call(s.Root, "Write", map[string]string{"file_path": s.Path("proj/big"), "content": strings.Repeat("x", 10<<20)})
	if outcomeOf(t, verdict, err) != "primary-write" {
		t.Errorf("a 10 MB write: got %s", verdict)
	}
}

func TestGateJudgesSkills(t *testing.T) {
	t.Parallel()
	s := installed(t)
	data, err := os.ReadFile("../../testdata/payloads/PreSkillShellCommand.Bash.json")
	if err != nil {
		t.Fatal(err)
	}
	for payload, want := range map[string]string{
		strings.ReplaceAll(string(data), "/home/dev/project", s.Path("proj")): "shell-write",
		strings.ReplaceAll(string(data), "/home/dev/project", s.Path("wt")):   "pass",
		"{": "notice",
	} {
		if verdict, err := s.FireAt("PreSkillShellCommand", "Bash", []byte(payload)); outcomeOf(t, verdict, err) != want {
			t.Errorf("want %s, got %s", want, verdict)
		}
	}
}

func TestGateFollowsLongScripts(t *testing.T) {
	t.Parallel()
	s := installed(t)
	for tool, line := range map[string]string{
		"Bash":       `if [ -n "$v%d" ]; then echo "$(pwd)" >build/%[1]d.txt; fi; w%[1]d=$(git log -1 | cut -c1-9); git add app.go`,
		"PowerShell": `if ($v%d) { "$PWD" > build/%[1]d.txt }; $w%[1]d = git log -1 | Select-Object -First 1; git add app.go`,
	} {
		var script strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&script, line+"\n", i)
		}
		for last, want := range map[string]string{"git status": "pass", "git stash": "primary-discard"} {
			if verdict, err := s.Call(s.Path("proj"), tool, map[string]string{"command": script.String() + last}); outcomeOf(t, verdict, err) != want {
				t.Errorf("%s, ending in %s: got %s", tool, last, verdict)
			}
		}
	}
}

// TestGateStartsNoProcessToAllow puts a git in the way that tells of being run.
func TestGateStartsNoProcessToAllow(t *testing.T) {
	t.Parallel()
	s := installed(t)
	s.Sh(t, `rm bin/git; printf '#!/bin/sh\ntouch "$WORK/ran"\n' >bin/git; chmod +x bin/git`)
	for dir, command := range map[string]string{
		"proj": `git status && git log -3 | head; git -C ../wt commit -am x; git fetch; cp app.go ..`,
		"wt":   `git add -A && git commit -m "$(date)"; git checkout -b x; git checkout app.go; git reset --hard; git stash; sed -i s/a/b/ *.go; rm -rf build; go test ./...`,
	} {
		for _, input := range []map[string]string{{"command": command}, {"file_path": s.Path("wt/new.go"), "content": "x"}} {
			tool := map[bool]string{true: "Bash", false: "Write"}[input["command"] != ""]
			if verdict, err := s.Call(s.Path(dir), tool, input); outcomeOf(t, verdict, err) != "pass" || disk.Exists(s.Path("ran")) {
				t.Fatalf("%v: got %s, or git ran", input, verdict)
			}
		}
		if _, err := (testenv.ShellCall{Sandbox: s, Cwd: s.Path(dir), Command: command}).Fire("PostToolUse", ""); err != nil || disk.Exists(s.Path("ran")) {
			t.Fatalf("git ran after %s (%v)", command, err)
		}
	}
	if _, err := s.Call(s.Path("proj"), "Bash", map[string]string{"command": "git checkout app.go"}); err != nil || !disk.Exists(s.Path("ran")) {
		t.Errorf("git did not run where it must (%v), so this test proves nothing", err)
	}
}

func TestGateJudgesSettingsByTheResult(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Sh(t, testenv.Project+`mkdir home/.claude; printf '{\r\n  "model": "opus"\r\n}\r\n' >linked.json; ln -s ../../linked.json $S; ccx install --repo proj`)
	file, local := s.Env.Get("S"), s.Path("wt/.claude/settings.local.json")
	whole := s.Sh(t, "cat $S")
	duplicate := `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "async": true, "args": ["hook", "pre-tool-use"], "command": "` + s.Env.Get("H") + `/bin/ccx"}]}]}}`
	for _, c := range []struct{ want, path, old, new string }{
		{"pass", file, `"opus"`, `"sonnet"`},
		{"pass", file, "{\n  \"model\"", "{\n  \"disableAllHooks\": false, \"model\""},
		{"pass", file, `"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]},`},
		{"pass", file, "", strings.Join(strings.Fields(whole), "")},
		{"pass", local, "", `{"permissions": {"allow": ["Bash"]}, "hooks": {}}`},
		{"pass", local, "", `{"disableAllHooks": true,}`}, // the client would ignore the file
		{"pass", s.Path("elsewhere/settings.json"), "", `{"disableAllHooks": true}`},
		{"self-protect", file, "", `{"model": "opus"}`},
		{"self-protect", s.Path("linked.json"), "", ""},
		{"self-protect", file, `"opus"`, `"opus",`},
		{"self-protect", file, `"opus"`, `5`},
		{"self-protect", file, `"model"`, `"disableAllHooks": true, "model"`},
		{"self-protect", file, `"model"`, `"env": {"CLAUDE_CODE_SAFE_MODE": "1"}, "model"`},
		{"self-protect", file, `Bash|Monitor`, `Monitor`},
		{"self-protect", file, `"pre-tool-use"`, `"other"`},
		{"self-protect", file, `"PreSkillShellCommand"`, `"Stop"`},
		{"self-protect", file, `"type"`, `"async": true, "type"`},
		{"self-protect", file, `"type"`, `"if": "Bash(ls)", "type"`},
		{"self-protect", file, `"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"command": "no type"}]},`},
		{"self-protect", local, "", `{"disableAllHooks": true}`},
		{"self-protect", local, "", duplicate},
		{"self-protect", local, "", `{"env": {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": "x"}}`},
		{"self-protect", local, "", `{"env": {"CCX_ALLOW_DIRECT_PUSH": "1"}}`},
		{"self-protect", file, `“PreToolUse”`, `"PostToolUse"`},
		{"self-protect", file, "", `{"a": [` + strings.Repeat("1,", 1<<20) + `1]}`},
		{"notice", file, "not in the file", "x"},
		{"hook-bypass", s.Path("home/.gitconfig"), "[init]", "[core]\nhooksPath = x\n[init]"},
		{"pass", s.Path("home/.gitconfig"), "[init]", "[core]\neditor = x\n[init]"},
	} {
		tool, input := "Edit", map[string]string{"file_path": c.path, "old_string": c.old, "new_string": c.new}
		if c.old == "" {
			tool, input = "Write", map[string]string{"file_path": c.path, "content": c.new}
		}
		if verdict, err := s.Call(s.Path("wt"), tool, input); outcomeOf(t, verdict, err) != c.want {
			t.Errorf("%.200q: got %s", c, verdict)
		}
	}
}
