package testenv

import (
	"path/filepath"
	"runtime"
	"testing"
)

// Client is the real Claude Code program that `task interop` installs. A test that lacks it fails.
func Client(t testing.TB) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	found, _ := filepath.Glob(filepath.Join(here, "../../../.tools/client/node_modules/@anthropic-ai/claude-code-*/claude"))
	if len(found) == 0 {
		t.Fatal("the client is not installed; run task interop")
	}
	return found[0]
}
