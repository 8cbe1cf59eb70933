package hooklint

import (
	"regexp"
	"slices"
	"strings"

	"ccx/internal/agent/claude/settings"
)

// source is a hook's command and the scripts that it starts, in any language, less their comment lines.
type source string

func sourceOf(entry settings.Entry, scripts []string) source {
	code := strings.Join(slices.Concat([]string{entry.Command}, entry.Args, scripts), "\n")
	return source(regexp.MustCompile(`(?m)^\s*(#|//).*$`).ReplaceAllString(code, ""))
}

// misreading finds a variable from which a hook hopes to get the call.
func misreading(code source) Fault {
	const readsStdin = `(?i)stdin|\$\(\s*cat\s*(-|2>[^)]*)?\s*\)|\$\(\s*<|\$\(\s*jq\b[^)<]*\)|` +
		`readFileSync\(0|\[Console\]::In\b|(?m)^\s*(IFS=\S* )?read\b[^<\n]*$`
	name := strings.TrimLeft(code.find(`\bCLAUDE_(TOOL_\w+|FILE_PATHS?)\b|\$\{?TOOL_INPUT\b`), "${")
	assigned := code.has(`\b`+name+`=`) && !code.has(name+`="?\$\{?`+name)
	if name == "" || assigned || code.has(readsStdin) || code.has(name+`:?[-=]\$`) {
		return Fault{}
	}
	return fault("it reads $"+name+", which the client never sets", "read the JSON on stdin, as in: jq -r .tool_input.command")
}

func (s source) find(pattern string) string { return regexp.MustCompile(pattern).FindString(string(s)) }

func (s source) has(pattern string) bool { return s.find(pattern) != "" }

// misanswer finds a refusal that the client would not heed, in a hook that has no other.
func misanswer(entry settings.Entry, code source) Fault {
	const (
		exitsWith = `(?i)exit(Code)?[ (=]+(code=)?`
		shape     = `print {"hookSpecificOutput": {"hookEventName": "PreToolUse", ` +
			`"permissionDecision": "deny", "permissionDecisionReason": "…"}}`
	)
	decides, exits2, legacy := code.has(`permissionDecision\b`), code.has(exitsWith+`2\b`), code.has(`\bdecision\W+block\b`)
	command := source(entry.Command)
	switch {
	case entry.Async && (decides || exits2 || legacy):
		return fault("it is async, so the client does not wait for its answer", `remove "async"`)
	case exits2 && !decides && !legacy && !command.has(exitsWith+`2\b`) && command.has(`\|\|\s*(true|:|exit 0)\s*$`):
		return fault("its command throws the script's exit 2 away", "remove the || at its end")
	case !decides && code.has(`["'{ ]decision\\?["']?\s*[:=]\W+ask\b`): // whatever else it can answer
		return fault(`its top-level decision of "ask" is ignored, so the call goes ahead`, strings.Replace(shape, "deny", "ask", 1))
	case exits2 || legacy || code.has(`(require\(|from |import )["']?\.`): // the answer may be made in another file
	case decides && !code.has(`(?i)hook_?Specific_?Output`):
		return fault("it prints a bare permissionDecision, which the client ignores", shape)
	case decides && !code.has(`(?i)hookEventName`):
		return fault("its hookSpecificOutput lacks hookEventName, so the client ignores it", shape)
	case code.has(`permissionDecision\W+block\b`), !decides && code.has(`["'{ ]decision\\?["']?:\W+deny\b`):
		return fault("its decision is a word that the client ignores there", shape)
	case !decides && entry.OnFailure != settings.Block && code.has(exitsWith+`1\b`) && !code.has(exitsWith+`["$a-z]`) &&
		code.has(`(?i)\b(blocked|denied|refused|refusing|forbidden|not allowed)\b|exit\(1 if `):
		return fault("it refuses with exit 1, which lets the call through", "exit 2, with the reason on stderr")
	}
	return Fault{}
}
