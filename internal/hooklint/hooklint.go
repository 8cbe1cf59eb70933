// Package hooklint reads a PreToolUse hook, without running it, for the mistakes
// that keep it from ever blocking. It would rather miss one than cry wolf.
package hooklint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/host"
	"ccx/internal/settings"
	"ccx/internal/text"
)

// Fault is one mistake.
type Fault struct{ Cause, Fix string }

// Site is where a hook would run.
type Site struct {
	Env     host.Env
	Project string // empty for settings that serve every project
}

// Name is a hook's command, short enough for a message and without the values of its variables.
func Name(entry settings.Entry) string {
	line := strings.Join(append([]string{entry.Command}, entry.Args...), " ")
	return "`" + text.Clip(regexp.MustCompile(`=('[^']*'|"[^"]*"|\S+)`).ReplaceAllString(line, "=…"), 100) + "`"
}

// Faults lists a hook's mistakes.
func (s Site) Faults(entry settings.Entry) []Fault {
	scripts, faults := s.scripts(entry)
	if entry.Matcher.Misses() {
		faults = append(faults, Fault{
			fmt.Sprintf("its matcher %.80q matches no tool", entry.Matcher),
			"list tool names in their exact case, with | between them, as in Edit|Write",
		})
	}
	code := strings.Join(slices.Concat([]string{entry.Command}, entry.Args, scripts), "\n")
	return append(faults, misreadings(entry, source(regexp.MustCompile(`(?m)^\s*(#|//).*$`).ReplaceAllString(code, "")))...)
}

// source is a hook's command and the scripts that it starts, in any language, less their comment lines.
type source string

func (s source) find(pattern string) string { return regexp.MustCompile(pattern).FindString(string(s)) }

func (s source) has(pattern string) bool { return s.find(pattern) != "" }

// misreadings finds the ways in which a hook's text mistakes the client's protocol.
func misreadings(entry settings.Entry, code source) (faults []Fault) {
	const (
		readsStdin = `(?i)stdin|\$\(\s*cat\s*-?\s*\)|\$\(\s*<|\$\(\s*jq\b[^)<]*\)|readFileSync\(0|\[Console\]::In\b`
		exitsWith  = `(?i)exit(Code)?[ (=]+(code=)?`
	)
	if name := code.find(`\bCLAUDE_(TOOL_\w+|FILE_PATHS?)\b`); name != "" && !code.has(`\b`+name+`=`) && !code.has(readsStdin) && !code.has(name+`:?[-=]\$`) {
		faults = append(faults, Fault{
			"it reads $" + name + ", which the client never sets",
			"read the JSON on stdin, as in: jq -r .tool_input.command",
		})
	}
	decides, exits2 := code.has(`permissionDecision\b`), code.has(exitsWith+`2\b`)
	const shape = `print {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…"}}`
	switch blocksOtherwise := exits2 || code.has(`\bdecision\W+block\b`); {
	case entry.Async && (decides || blocksOtherwise):
		faults = append(faults, Fault{"it is async, so the client does not wait for its answer", `remove "async"`})
	case blocksOtherwise:
	case decides && !code.has(`(?i)hook_?Specific_?Output`):
		faults = append(faults, Fault{"it prints a bare permissionDecision, which the client ignores", shape})
	case decides && !code.has(`(?i)hook_?Event_?Name`):
		faults = append(faults, Fault{"its hookSpecificOutput lacks hookEventName, so the client ignores it", shape})
	case !decides && entry.OnFailure != settings.Block && code.has(exitsWith+`1\b`) && !code.has(exitsWith+`["$a-z]`) &&
		code.has(`(?i)\b(blocked|blocking|denied|refused|refusing|forbidden|not allowed)\b`):
		faults = append(faults, Fault{"it refuses with exit 1, which lets the call through", "exit 2, with the reason on stderr"})
	}
	return faults
}

func missing(path, advice string) Fault {
	return Fault{path + " is missing", cmp.Or(advice, "restore it, or remove the hook")}
}
