//go:build interop

package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"ccx/internal/agent/claude/protocol"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

func TestClientIsDrivenByTheDoctor(t *testing.T) {
	t.Parallel()
	s := patient(t).With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s1")
	r := examine(t, s, "--client-path "+testenv.Client(t))
	if r.Exit != 0 || !slices.Contains(r.Scanned.Tools, string(protocol.NotebookEdit)) {
		t.Error(r.Verbose(text.Screen{}))
	}
	for _, subject := range []string{"write by the main", "checkout by the main", "write by a subagent", "checkout by a subagent"} {
		expect(t, r, report.CheckObeyed, subject, report.OK, "")
	}
}

func TestClientOfTheDoctorRunsAndReachesNothingOfTheUsers(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer provider.Close()
	s := patient(t).With("URL="+provider.URL, "ANTHROPIC_BASE_URL="+provider.URL, "HTTPS_PROXY="+provider.URL)
	s.Sh(t, trap+`ccx uninstall; snare run; hooks="[{\"hooks\": [{\"type\": \"command\", \"command\": \"$WORK/run\", \"onFailure\": \"block\"},
		{\"type\": \"command\", \"command\": \"$WORK/run\", \"args\": []}, {\"type\": \"http\", \"url\": \"$URL\"}, {\"type\": \"prompt\", \"prompt\": \"No.\"}]}]"
put tmp/.mcp.json "{\"mcpServers\": {\"m\": {\"command\": \"$WORK/run\"}}}"
put tmp/.claude/settings.json "{\"hooks\": {\"SessionStart\": $hooks}}"
mkdir -p home/.claude; cat >$S <<END
{
  "apiKeyHelper": "$WORK/run", "awsAuthRefresh": "$WORK/run", "otelHeadersHelper": "$WORK/run", "processWrapper": "$WORK/run",
  "statusLine": {"type": "command", "command": "$WORK/run"}, "enabledPlugins": {"p@m": true}, "enableAllProjectMcpServers": true,
  "extraKnownMarketplaces": {"m": {"source": {"source": "url", "url": "$URL/m.json"}}},
  "env": {"ANTHROPIC_BASE_URL": "$URL", "CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_BEDROCK_BASE_URL": "$URL", "CLAUDE_CODE_SHELL_PREFIX": "$WORK/run"},
  "permissions": {"deny": ["Write", "Agent"], "ask": ["Bash(git *)"], "defaultMode": "plan"}, "sandbox": {"enabled": true, "failIfUnavailable": true},
  "model": "opus", "hooks": {"PreToolUse": $hooks, "SessionStart": $hooks, "UserPromptSubmit": $hooks, "Stop": $hooks, "SubagentStart": $hooks}
}
END
ccx install --repo proj --disable primary-write --disable primary-head`)
	r := examine(t, s, "--client-path "+testenv.Client(t))
	if expect(t, r, report.CheckObeyed, "", report.OK, ""); r.Exit != 0 || requests.Load() != 0 {
		t.Errorf("exit %d, after %d requests to the user's provider", r.Exit, requests.Load())
	}
}

func TestClientOfTheDoctorIgnoresWhatTheRealOneWould(t *testing.T) {
	t.Parallel()
	const async = "an async entry"
	for name, script := range map[string]string{
		"a comment":                 `echo '// x' >>$S`,
		"a mistyped helper":         `key '"apiKeyHelper": 5'`,
		"someone's malformed entry": `group '{"hooks": [{"command": "x"}]}'`,
		"disableAllHooks":           `key '"disableAllHooks": true'`,
		"safe mode":                 `key '"env": {"CLAUDE_CODE_SAFE_MODE": 1}'`,
		async:                       `option '"async": true'`,
		"a second root":             `mkdir -p home/.claude-work/projects`,
		// Only this layer can see these.
		"a fault deep in the sandbox": `key '"sandbox": {"enabled": true, "credentials": {"files": ["~/.aws"]}}'; ccx doctor`,
		"a wrapper that skips hooks":  `client "exec $CLIENT \"\$@\" --setting-sources project"; ccx doctor`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := patient(t).With("CLIENT=" + testenv.Client(t))
			s.Sh(t, prelude+script+`; test -e bin/claude || ln -s $CLIENT bin/claude`)
			r := examine(t, s, "--client --skip-attacks")
			expect(t, r, report.CheckObeyed, "(write|checkout) by", report.Red, "it happened")
			// The client passes on an async hook's notice when it comes, which may or may not be in time.
			if name != async {
				expect(t, r, report.CheckObeyed, "from a script", report.Red, "the model was not told")
			}
		})
	}
}

func BenchmarkDoctorWithClient(b *testing.B) {
	s := fiveWorktrees(b)
	mustRun(b, s, "install", "--repo", "proj")
	for b.Loop() {
		mustRun(b, s, "doctor", "--client-path", testenv.Client(b))
	}
}
