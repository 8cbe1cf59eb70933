package shims

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/rules"
	"ccx/internal/settings"
)

// Gate is the name under which `ccx hook` answers the client about a tool call.
const Gate = "pre-tool-use"

// The names for the client's other events.
const (
	skillGate = "pre-skill-shell-command"
	start     = "session-start"
	prompt    = "user-prompt-submit"
)

// Events gives the event that each of those names serves.
var Events = map[string]client.Event{
	Gate: client.PreToolUse, skillGate: client.PreSkillShellCommand, start: client.SessionStart, prompt: client.UserPromptSubmit,
}

// Hooks names every moment at which the client or git starts ccx, in their own words.
func Hooks() []string {
	var hooks []string
	for _, event := range client.Events {
		hooks = append(hooks, string(event))
	}
	for _, hook := range rules.GitHooks {
		hooks = append(hooks, string(hook))
	}
	return hooks
}

// timeout, in seconds, keeps a stuck hook from holding a session for the client's default of ten minutes.
const timeout = 30

// startTimeout is longer, since a switch of a large primary must not be cut short.
const startTimeout = 300

// Entries lists the handlers by which the client starts the ccx at binary for the enabled rules.
func Entries(binary string, enabled rules.Set, failClosed bool) []settings.Entry {
	gate := settings.Entry{
		Event: client.PreToolUse, Matcher: settings.MatcherFor(enabled.Tools()),
		Command: binary, Args: []string{"hook", Gate}, Timeout: timeout,
	}
	if failClosed {
		gate.OnFailure = settings.Block
	}
	skills := gate
	skills.Event, skills.Args = client.PreSkillShellCommand, []string{"hook", skillGate}
	skills.Matcher = settings.MatcherFor([]client.Tool{client.Bash, client.PowerShell})
	entries := []settings.Entry{gate, skills}
	if len(enabled.On(client.SessionStart)) > 0 {
		entries = append(entries, settings.Entry{
			Event: client.SessionStart, Matcher: client.Sources, Command: binary, Args: []string{"hook", start}, Timeout: startTimeout,
		})
	}
	// It never has onFailure, with which a missing binary would swallow the user's prompts.
	if len(enabled.On(client.UserPromptSubmit)) > 0 {
		entries = append(entries, settings.Entry{
			Event: client.UserPromptSubmit, Command: binary, Args: []string{"hook", prompt}, Timeout: timeout,
		})
	}
	return entries
}

// Owns returns the test for the handlers of the ccx at binary. It goes by the
// command, because the client strips any marker key when it rewrites the file.
func Owns(binary string) func(settings.Entry) bool {
	return func(e settings.Entry) bool {
		program, isGate := gateProgram(e)
		return leadsTo(program, binary) || isGate && !isLive(program)
	}
}

// Others lists the live copies of ccx, from other homes, that entries start.
func Others(entries []settings.Entry, binary string) []string {
	var others []string
	for _, e := range entries {
		if program, isGate := gateProgram(e); isGate && !Owns(binary)(e) && !slices.Contains(others, program) {
			others = append(others, program)
		}
	}
	return others
}

// gateProgram returns the program that an entry starts, and whether that is
// some ccx's gate, be it in exec form or respelt as a shell command.
func gateProgram(e settings.Entry) (program string, isGate bool) {
	program, args := e.Command, strings.Join(e.Args, " ")
	if i := strings.LastIndex(program, " hook "); len(e.Args) == 0 && i >= 0 {
		program, args = strings.Trim(program[:i], `"'`), program[i+1:]
	}
	name, isHook := strings.CutPrefix(args, "hook ")
	// Other tools name their hooks this way too.
	return program, isHook && Events[name] != "" && strings.HasPrefix(filepath.Base(program), "ccx")
}

func leadsTo(program, binary string) bool {
	return program == binary || disk.IsAbs(program) && disk.Same(disk.Resolve(native(program)), binary)
}

// isLive is false for what a ccx home that is gone has left behind.
func isLive(program string) bool { return disk.IsAbs(program) && disk.Exists(native(program)) }

// native respells an absolute path for the system, which does not know Git Bash's /c/.
func native(path string) string { return disk.Join("", path) }
