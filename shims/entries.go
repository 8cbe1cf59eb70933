package shims

import (
	"slices"

	"ccx/internal/client"
	"ccx/internal/rules"
	"ccx/internal/settings"
)

// Gate is the name under which `ccx hook` answers PreToolUse.
const Gate = "pre-tool-use"

// timeout, in seconds, keeps a stuck hook from holding a session for the client's default of ten minutes.
const timeout = 30

// Entries lists the handlers by which the client starts the ccx at binary for the enabled rules.
func Entries(binary string, enabled rules.Set, failClosed bool) []settings.Entry {
	gate := settings.Entry{
		Event: client.PreToolUse, Matcher: settings.MatcherFor(enabled.Tools()),
		Command: binary, Args: []string{"hook", Gate}, Timeout: timeout,
	}
	if failClosed {
		gate.OnFailure = settings.Block
	}
	return []settings.Entry{gate}
}

// Owns returns the test for the handlers of the ccx at binary. It goes by the
// command, because the client strips any marker key when it rewrites the file.
func Owns(binary string) func(settings.Entry) bool {
	return func(e settings.Entry) bool {
		return e.Command == binary || slices.Equal(e.Args, []string{"hook", Gate}) && isDead(e.Command)
	}
}
