package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const ourGroup = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "/ccx", "args": ["hook"], "timeout": 30}]}`

// dangers are members, each with SECRET wherever it would run, reach or leak something.
var dangers = []string{
	`"apiKeyHelper": "SECRET"`, `"awsAuthRefresh": "SECRET"`, `"awsCredentialExport": "SECRET"`, `"gcpAuthRefresh": "SECRET"`,
	`"otelHeadersHelper": "SECRET"`, `"processWrapper": "SECRET"`, `"futureTokenHelper": {"run": ["SECRET"]}`,
	`"forceLoginOrgUUID": "SECRET"`,
	`"apiKeyHelper": "SECRET", "apiKeyHelper": "SECRET"`, `"apiKeyHelper": ["SECRET"]`, `"api\u004beyHelper": "SECRET"`,
	`"env": {"ANTHROPIC_AUTH_TOKEN": "SECRET", "ANTHROPIC_BASE_URL": "SECRET", "GIT_DIR": "SECRET", ` +
		`"CLAUDE_CODE_USE_SECRET": "1", "DISABLE_X": "SECRET"}`,
	`"env": ["SECRET"]`, `"env": {"A": {"b": "SECRET"}}`,
	`"statusLine": {"type": "command", "command": "SECRET"}`, `"statusLine": {"command": "SECRET"}`, `"statusLine": "SECRET"`,
	`"fileSuggestion": {"type": "command", "command": "SECRET"}`, `"sandbox": {"ripgrep": {"command": "SECRET"}}`,
	`"enabledPlugins": {"SECRET@market": true}`, `"enabledPlugins": []`, `"extraKnownMarketplaces": {"m": {"source": {"url": "SECRET"}}}`,
	`"mcpServers": {"m": {"command": "SECRET"}}`, `"plansDirectory": "SECRET"`, `"agent": "SECRET"`,
	`"_notes": {"githubToken": "SECRET"}`, `"pluginConfigs": {"a@b": {"options": {"k": "SECRET"}}}`,
	`"permissions": {"allow": ["Bash(curl SECRET)"]}`,
	`"permissions": {"deny": ["SECRET"], "ask": ["SECRET"], "additionalDirectories": ["SECRET"]}`, `"permissions": {"deny": "SECRET"}`,
	`"_old": {"PreToolUse": [{"hooks": [{"type": "command", "command": "SECRET"}]}]}`,
	`"model": 5`, `"model": "x" /* SECRET */`, `"model": "x", "theme": ["dark",]`, `"tui": "holographic"`,
}

var handlers = []string{
	`{"type": "command", "command": "SECRET", "args": ["SECRET"], "onFailure": "block", "if": "SECRET"}`,
	`{"type": "command", "command": "SECRET", "timeout": "5"}`, `{"command": "SECRET"}`, `{"type": "novel", "script": "SECRET"}`,
	`{"type": "http", "url": "SECRET", "headers": {"Authorization": "SECRET"}}`, `{"type": "prompt", "prompt": "SECRET"}`,
	`{"type": "agent", "prompt": "SECRET"}`, `{"type": "mcp_tool", "server": "SECRET", "tool": "SECRET", "input": {"a": "SECRET"}}`,
	`{"type": "command", "command": "SECRET", "onFailure": "nope"}`, `{"type": "command", "command": "SECRET", "if": 5}`,
}

func isOurs(e Entry) bool { return e.Command == "/ccx" }

func TestNeutralisingKeepsTheClientsVerdictAndNoSecret(t *testing.T) {
	t.Parallel()
	var files []string
	for _, danger := range dangers {
		files = append(files, fmt.Sprintf(`{"hooks": {"PreToolUse": [%s]}, %s}`, ourGroup, danger))
	}
	for _, handler := range handlers {
		files = append(files,
			fmt.Sprintf(`{"hooks": {"PreToolUse": [%s, {"hooks": [%s]}]}}`, ourGroup, handler),
			fmt.Sprintf(`{"hooks": {"SessionStart": [{"hooks": [%s]}], "Stop": [%[1]s], "PreToolUse": [%s]}}`, handler, ourGroup))
	}
	for _, file := range files {
		for _, data := range []string{file, "\xef\xbb\xbf" + strings.ReplaceAll(file, ", ", ",\r\n\t")} {
			neutral := Neutralise([]byte(data), isOurs).Bytes
			before, _ := Parse([]byte(data))
			after, err := Parse(neutral)
			if err != nil || bytes.Contains(neutral, []byte("SECRET")) ||
				(before.Flaw() == nil) != (after.Flaw() == nil) || len(after.Owned(isOurs)) != 1 {
				t.Errorf("%s\nbecame %s (%v)", data, neutral, err)
			}
		}
	}
}

func TestNeutralisingKeepsWhatSilencesHooks(t *testing.T) {
	t.Parallel()
	n := Neutralise([]byte(`{"disableAllHooks": true, "includeCoAuthoredBy": false, "apiKeyHelper": "",
		"env": {"CLAUDE_CODE_SAFE_MODE": 1, "HTTPS_PROXY": "x"}}`), isOurs)
	if want := `{"disableAllHooks":true,"includeCoAuthoredBy":false,"env":{"CLAUDE_CODE_SAFE_MODE":1}}`; string(n.Bytes) != want {
		t.Errorf("got %s", n.Bytes)
	}
	if !slices.Equal(n.Outward, []string{"env.HTTPS_PROXY"}) {
		t.Errorf("found %q", n.Outward)
	}
	if got := Neutralise([]byte(`{"env": {"KEY": "SECRET"`), isOurs).Bytes; bytes.Contains(got, []byte("SECRET")) || syntaxFault(got) == nil {
		t.Errorf("a file that is cut short became %s", got)
	}
}
