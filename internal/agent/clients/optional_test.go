package clients

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"ccx/internal/agent"
	"ccx/internal/sys/host"
)

func summary(e agent.Event) string {
	parts := []string{agent.ShortID(e.Session, 4), agent.ShortID(e.Subagent, 4), string(e.Call.Origin), e.Call.Dir, e.Call.Script.Text}
	for _, edit := range e.Call.Edits {
		parts = append(parts, edit.Path)
	}
	if e.Fresh {
		parts = append(parts, "fresh")
	}
	if e.Call.Dispatch.Shares {
		parts = append(parts, "shares")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestRealPayloadsOfTheOptionalClients(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"codex.PreToolUse.Bash":               "f6ff shell pwd",
		"codex.PreToolUse.Bash-subagent":      "f6ff ed98 shell touch MODE_block",
		"codex.PreToolUse.apply_patch":        "f6ff file-tool a.txt sub/moved.txt sub/k.txt /home/dev/project/n.txt",
		"codex.PreToolUse.spawn_agent":        "f6ff subagent shares",
		"codex.SessionStart":                  "f6ff fresh",
		"codex.UserPromptSubmit":              "f6ff ed98",
		"copilot.PreToolUse.Agent":            "46fc subagent shares",
		"copilot.PreToolUse.Bash-subagent":    "46fc abe3 shell touch MODE_claude",
		"copilot.PreToolUse.Edit":             "46fc file-tool /home/dev/project/a.txt",
		"copilot.PreToolUse.Edit-apply_patch": "781a file-tool p.txt",
		"copilot.PreToolUse.Write":            "46fc file-tool /home/dev/project/b.txt",
		"copilot.SessionStart":                "781a fresh",
		"gemini.BeforeAgent":                  "170f",
		"gemini.BeforeTool.invoke_agent":      "170f subagent shares",
		"gemini.BeforeTool.replace":           "170f file-tool a.txt",
		"gemini.BeforeTool.run_shell_command": "170f shell sub pwd",
		"gemini.BeforeTool.write_file":        "170f file-tool b.txt",
		"gemini.SessionStart":                 "170f fresh",
	}
	for _, client := range Optional {
		for _, hook := range client.Hooks() {
			paths, _ := filepath.Glob(fmt.Sprintf("../../../testdata/payloads/agents/%s.%s.*", client.Name(), hook.Event))
			for _, path := range paths {
				name := strings.TrimSuffix(filepath.Base(path), ".json")
				data, _ := os.ReadFile(path)
				event, err := client.Decode(hook, bytes.NewReader(data), nil)
				if got := summary(event); err != nil || got != want[name] || !client.Caller(event.Env).IsAgent {
					t.Errorf("%s gives %q, %v", name, got, err)
				}
				delete(want, name)
			}
		}
	}
	if len(want) > 0 {
		t.Errorf("not read: %v", want)
	}
}

func TestOnlyAJudgedToolNeedsReadableInput(t *testing.T) {
	t.Parallel()
	for _, client := range Optional {
		for payload, fails := range map[string]bool{
			``: true, `{}`: true, `{"tool_name": "mcp", "tool_input": [1]}`: false, `{"tool_name": "mcp"}`: false,
			fmt.Sprintf(`{"tool_name": %q, "tool_input": [1]}`, client.Tools(agent.Shell)[0]): true,
		} {
			if _, err := client.Decode(agent.HookAt(client, agent.BeforeCall), strings.NewReader(payload), nil); (err != nil) != fails {
				t.Errorf("%s, %s: %v", client.Name(), payload, err)
			}
		}
	}
}

func TestAgentsAreKnownByTheirVariables(t *testing.T) {
	t.Parallel()
	for variable, want := range map[string]agent.Name{
		"CODEX_THREAD_ID=x": "codex", "CODEX_CI=1": "codex", "COPILOT_CLI=1": "copilot", "GEMINI_CLI=1": "gemini", "OPENCODE=1": "opencode",
		"CODEX_HOME=/x": "", "GEMINI_CLI=": "", "OPENCODE=0": "", "AGENT=1": "", "GEMINI_API_KEY=x": "",
	} {
		var got agent.Name
		if client := OfAgent(host.Env{variable}); client != nil {
			got = client.Name()
		}
		if got != want {
			t.Errorf("%s shows %q", variable, got)
		}
	}
}

func TestGeminiSearchesForAFileThatIsNotThere(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"sub/k.txt": {}, "sub/top.txt": {}, "top.txt": {}}); err != nil {
		t.Fatal(err)
	}
	client, hook, _ := Serving("gemini-pre-tool-use")
	for path, want := range map[string]string{"k.txt": filepath.Join(dir, "sub", "k.txt"), "top.txt": "top.txt", "none": "none"} {
		const payload = `{"cwd": %q, "tool_name": "replace", "tool_input": {"file_path": %q, "old_string": "a", "new_string": "b"}}`
		if event, err := client.Decode(hook, strings.NewReader(fmt.Sprintf(payload, dir, path)), nil); err != nil || event.Call.Edits[0].Path != want {
			t.Errorf("%s: %+v, %v", path, event.Call.Edits, err)
		}
	}
}
