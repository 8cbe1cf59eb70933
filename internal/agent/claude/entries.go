package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
)

// Entries lists the handlers that the user's settings must hold.
func Entries(w agent.Wiring) []settings.Entry {
	entry := func(hook agent.Hook, matcher settings.Matcher) settings.Entry {
		e := settings.Entry{Event: hook.Event, Matcher: matcher, Command: w.Binary, Args: []string{"hook", hook.Name}}
		e.Timeout = hook.Timeout()
		if w.FailClosed && hook.Moment == agent.BeforeCall { // at a prompt, a missing binary would swallow what the user typed
			e.OnFailure = settings.Block
		}
		return e
	}
	entries := []settings.Entry{
		entry(callHook, settings.MatcherFor(toolsOf(w.Origins))),
		entry(skillHook, settings.MatcherFor([]agent.Tool{protocol.Bash, protocol.PowerShell})),
	}
	if slices.Contains(w.Moments, agent.Start) {
		entries = append(entries, entry(startHook, protocol.Sources))
	}
	if slices.Contains(w.Moments, agent.Prompt) {
		entries = append(entries, entry(promptHook, ""))
	}
	if len(w.Followed) > 0 {
		entries = append(entries, entry(afterHook, settings.MatcherFor(toolsOf(w.Followed))))
	}
	if slices.Contains(w.Followed, agent.Shell) { // a command that fails may have changed as much as one that succeeds
		entries = append(entries, entry(failureHook, settings.MatcherFor(toolsByOrigin[agent.Shell])))
	}
	return slices.DeleteFunc(entries, func(e settings.Entry) bool { return slices.Contains(w.LeftOut, e.Event) })
}

// UnknownEvents implements agent.Default. At an unknown event, an interactive client stops at a dialog on every start.
func (Client) UnknownEvents(program agent.Program) []agent.EventName {
	if release.SkillEvent.NewerThan(program) {
		return []agent.EventName{skillHook.Event}
	}
	return nil
}

func toolsOf(origins []agent.Origin) (tools []agent.Tool) {
	for _, origin := range origins {
		tools = append(tools, toolsByOrigin[origin]...)
	}
	return tools
}

// Owns returns the test for the handlers of the ccx at binary, and those that a deleted ccx home has left behind.
// It goes by the command, because the client strips any marker key when it rewrites the file.
func Owns(binary string) func(settings.Entry) bool {
	return func(e settings.Entry) bool {
		program, isCcx := programOf(e)
		return disk.LeadsTo(program, binary) || isCcx && !disk.IsInstalled(program)
	}
}

// Others lists the copies of ccx, from other homes, that entries start.
func Others(entries []settings.Entry, binary string) []string {
	var others []string
	for _, e := range entries {
		if program, isCcx := programOf(e); isCcx && !Owns(binary)(e) && !slices.Contains(others, program) {
			others = append(others, program)
		}
	}
	return others
}

// programOf returns the program that an entry starts, and whether that is some ccx's hook, in exec form or as a shell command.
func programOf(e settings.Entry) (program string, isCcx bool) {
	program, args := e.Command, strings.Join(e.Args, " ")
	if i := strings.LastIndex(program, " hook "); len(e.Args) == 0 && i >= 0 {
		program, args = strings.Trim(program[:i], `"'`), program[i+1:]
	}
	isHook := slices.ContainsFunc(hooks, func(h agent.Hook) bool { return args == "hook "+h.Name })
	return program, isHook && strings.HasPrefix(filepath.Base(program), "ccx") // other tools name their hooks this way too
}
