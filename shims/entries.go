package shims

import (
	"ccx/internal/agent"
	"ccx/internal/agent/claude"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/rules"
)

// Gate is the name under which `ccx hook` answers Claude Code about a tool call.
const Gate = "pre-tool-use"

// Events gives the event of Claude Code's that each name of `ccx hook` serves.
var Events = func() map[string]agent.EventName {
	events := map[string]agent.EventName{}
	for _, hook := range (claude.Client{}).Hooks() {
		events[hook.Name] = hook.Event
	}
	return events
}()

// Hooks names every moment at which Claude Code or git starts ccx, in their own words.
func Hooks() (hooks []string) {
	for _, hook := range (claude.Client{}).Hooks() {
		hooks = append(hooks, string(hook.Event))
	}
	for _, hook := range rules.GitHooks {
		hooks = append(hooks, string(hook))
	}
	return hooks
}

// Entries lists the handlers by which Claude Code starts the ccx at binary for the enabled rules.
func Entries(binary string, enabled rules.Set, failClosed bool) []settings.Entry {
	return claude.Entries(enabled.Wiring(binary, failClosed))
}

// Owns returns the test for the handlers of the ccx at binary.
func Owns(binary string) func(settings.Entry) bool { return claude.Owns(binary) }

// Others lists the copies of ccx, from other homes, that entries start.
func Others(entries []settings.Entry, binary string) []string { return claude.Others(entries, binary) }
