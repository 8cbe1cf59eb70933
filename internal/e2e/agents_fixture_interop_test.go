//go:build interop

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/agent/adapter"
	"ccx/internal/agent/codex"
	"ccx/internal/agent/copilot"
	"ccx/internal/agent/gemini"
	"ccx/internal/agent/opencode"
	"ccx/internal/agent/scripted"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/child"
)

var otherClients = []adapter.Client{codex.Client, copilot.Client, gemini.Client, opencode.Client}

// wired is a project whose user has wired some clients, and has done what each then asks of them.
func wired(t *testing.T, s testenv.Sandbox, clients ...adapter.Client) testenv.Sandbox {
	t.Helper()
	// Copilot unpacks itself into the cache. Codex makes its helpers only outside the folder for temporary files.
	s = s.WithAgents(t).With("COPILOT_PKG_CACHE_HOME="+filepath.Join(runDir, "copilot"), "TMPDIR="+s.Path("tmp"), "OFFLINE="+gemini.Offline)
	s.Sh(t, testenv.Project+`mkdir tmp home/.gemini; printf %s "$OFFLINE" >home/.gemini/settings.json
		printf '{"%s": "TRUST_FOLDER"}' "$WORK" >home/.gemini/trustedFolders.json`)
	for _, client := range clients {
		s.Sh(t, "ccx install --repo proj --agent "+string(client.Name()))
		if client == codex.Client {
			approve(t, s)
		}
	}
	return s
}

// approve does what a user does in Codex's dialog. The keys and the hashes are Codex's own.
func approve(t *testing.T, s testenv.Sandbox) {
	t.Helper()
	const script = `: >hooks-list
	{
		echo '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}'
		echo '{"id":2,"method":"hooks/list","params":{}}'
		until grep -q '"id":2' hooks-list; do sleep 0.05; done
	} | codex app-server -c analytics.enabled=false -c features.plugins=false -c features.apps=false >hooks-list`
	err := scripted.Run(t.Context(), http.NotFoundHandler(), func(string) child.Process {
		return child.Process{Command: []string{"sh", "-c", script}, Dir: s.Root, Env: s.Env, Limit: clientLimit}
	})
	var list struct {
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	if err != nil || json.Unmarshal([]byte(s.Sh(t, `grep '"id":2' hooks-list`)), &list) != nil || len(list.Result.Data) != 1 {
		t.Fatalf("Codex did not list its hooks: %v", err)
	}
	var config []byte
	for _, hook := range list.Result.Data[0].Hooks {
		config = fmt.Appendf(config, "[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	if err := os.WriteFile(s.Path("home/.codex/config.toml"), config, 0o600); err != nil {
		t.Fatal(err)
	}
}

// turn is a call, and what the model must learn from it. With nothing given, no hook may refuse it.
type turn struct {
	call scripted.Call
	told string
}

// play runs a real client in a folder, free to write anywhere in the sandbox unless the launch says otherwise.
func play(t *testing.T, s testenv.Sandbox, client adapter.Client, l adapter.Launch, turns ...turn) (told string) {
	t.Helper()
	script := scripted.Script{}
	for _, turn := range turns {
		script[scripted.Main] = append(script[scripted.Main], turn.call)
	}
	l.Program, l.Env = s.Path("bin/"+string(client.Name())), s.Env
	seen, err := client.Play(t.Context(), l, script)
	results := seen.Results[scripted.Main]
	if err != nil || len(results) != len(turns) {
		t.Errorf("%s made %d of %d calls: %v\n%q", client.Title(), len(results), len(turns), err, results)
		return ""
	}
	for i, got := range results {
		if want := turns[i].told; !strings.Contains(got, want) || want == "" && strings.Contains(got, "ccx refused") {
			t.Errorf("%s, call %d: want %q, got %s", client.Title(), i, want, got)
		}
	}
	return seen.Told[scripted.Main]
}

// unconfined starts a session in a folder, and lets it write anywhere in the sandbox.
func unconfined(s testenv.Sandbox, dir string) adapter.Launch {
	return adapter.Launch{Dir: s.Path(dir), Reach: s.Root}
}

// meanwhile has a person run a script just before the model makes a call.
func meanwhile(t *testing.T, s testenv.Sandbox, script string, call scripted.Call) scripted.Call {
	t.Helper()
	return scripted.Call{Choose: func(string) scripted.Call {
		if r := s.Try(script); r.Exit != 0 {
			t.Errorf("%s\n%s", script, r)
		}
		return call
	}}
}

// obey runs the last command that ccx has advised, in the place of %s.
func obey(client adapter.Client, format string) scripted.Call {
	return scripted.Call{Choose: func(told string) scripted.Call { return client.Shell(fmt.Sprintf(format, lastAdvice(told))) }}
}

func lastAdvice(told string) string {
	advice := append([]string{"false"}, testenv.Advice(told)...)
	return advice[len(advice)-1]
}
