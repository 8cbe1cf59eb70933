package clients

import (
	"testing"

	"ccx/internal/agent"
	"ccx/internal/sys/host"
)

func TestEachHookHasOneClient(t *testing.T) {
	t.Parallel()
	for _, client := range All {
		for _, hook := range client.Hooks() {
			if serving, found, ok := Serving(hook.Name); !ok || serving.Name() != client.Name() || found != hook {
				t.Errorf("%s's hook %s is served as %+v", client.Name(), hook.Name, found)
			}
		}
	}
	if _, hook, ok := Serving("pre-push"); ok {
		t.Errorf("a git hook is served as %+v", hook)
	}
}

func TestCaller(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		env             host.Env
		inside, isAgent bool
	}{
		"a plain terminal":     {env: host.Env{"TERM=xterm"}},
		"an editor's terminal": {env: host.Env{"CLAUDECODE=1"}, inside: true},
		"a stale session id":   {env: host.Env{"CLAUDE_CODE_SESSION_ID=s"}},
		"an agent's shell":     {host.Env{"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s"}, true, true},
	} {
		if got := Caller(c.env); got.IsAgent != c.isAgent || (got.Inside != "") != c.inside {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestVariablesShowTheCallerAgain(t *testing.T) {
	t.Parallel()
	for _, client := range All {
		for _, isAgent := range []bool{false, true} {
			if got := Caller(client.Variables(agent.Caller{Session: "s", IsAgent: isAgent})); got.IsAgent != isAgent || isAgent && got.Session != "s" {
				t.Errorf("%s, agent %v: %+v", client.Name(), isAgent, got)
			}
		}
	}
}
