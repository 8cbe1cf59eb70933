// Package hooklint reads a PreToolUse hook, without running it, for the mistakes
// that keep it from ever blocking. It would rather miss one than cry wolf.
package hooklint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/argv"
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

// Name is a hook's program and script, with its matcher. The other words may be secret.
func Name(entry settings.Entry) string {
	words := slices.DeleteFunc(append(strings.Fields(entry.Command), entry.Args...), func(word string) bool { return strings.Contains(word, "=") })
	shown := words[:min(1, len(words)):min(1, len(words))]
	if i := slices.IndexFunc(words, func(word string) bool { return looksLikeScript(argv.Word(strings.Trim(word, `"'`))) }); i > 0 {
		shown = append(shown, words[i])
	}
	if len(shown) < len(words) {
		shown = append(shown, "…")
	}
	return fmt.Sprintf("`%s` for %.40q", text.Clip(strings.Join(shown, " "), 100), cmp.Or(entry.Matcher, "*"))
}

// Faults lists a hook's mistakes.
func (s Site) Faults(entry settings.Entry) []Fault {
	scripts, faults := s.scripts(entry)
	if entry.Matcher.Misses() {
		faults = append(faults, Fault{
			fmt.Sprintf("its matcher %.80q matches no tool", entry.Matcher),
			`list whole tool names in their exact case, as in Edit|Write or mcp__server__.*; a rule such as Bash(git *) belongs in "if"`,
		})
	}
	if strings.Contains(entry.If, ")|") {
		faults = append(faults, Fault{`its "if" has several rules, so it never fires`, "give each rule a hook of its own"})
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
	const readsStdin = `(?i)stdin|\$\(\s*cat\s*(-|2>[^)]*)?\s*\)|\$\(\s*<|\$\(\s*jq\b[^)<]*\)|readFileSync\(0|\[Console\]::In\b|(?m)^\s*(IFS=\S* )?read\b[^<\n]*$`
	name := strings.TrimLeft(code.find(`\bCLAUDE_(TOOL_\w+|FILE_PATHS?)\b|\$\{?TOOL_INPUT\b`), "${")
	assigned := code.has(`\b`+name+`=`) && !code.has(name+`="?\$\{?`+name)
	if name != "" && !assigned && !code.has(readsStdin) && !code.has(name+`:?[-=]\$`) {
		faults = append(faults, Fault{"it reads $" + name + ", which the client never sets", "read the JSON on stdin, as in: jq -r .tool_input.command"})
	}
	if fault := misanswer(entry, code); fault != (Fault{}) {
		faults = append(faults, fault)
	}
	return faults
}

// misanswer finds a refusal that the client would not heed, in a hook that has no other.
func misanswer(entry settings.Entry, code source) Fault {
	const (
		exitsWith = `(?i)exit(Code)?[ (=]+(code=)?`
		shape     = `print {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…"}}`
	)
	decides, exits2, legacy := code.has(`permissionDecision\b`), code.has(exitsWith+`2\b`), code.has(`\bdecision\W+block\b`)
	switch {
	case entry.Async && (decides || exits2 || legacy):
		return Fault{"it is async, so the client does not wait for its answer", `remove "async"`}
	case exits2 && !decides && !legacy && !source(entry.Command).has(exitsWith+`2\b`) && source(entry.Command).has(`\|\|\s*(true|:|exit 0)\s*$`):
		return Fault{"its command throws the script's exit 2 away", "remove the || at its end"}
	case exits2 || legacy || code.has(`(require\(|from |import )["']?\.`): // the answer may be made in another file
	case decides && !code.has(`(?i)hook_?Specific_?Output`):
		return Fault{"it prints a bare permissionDecision, which the client ignores", shape}
	case decides && !code.has(`(?i)hookEventName`):
		return Fault{"its hookSpecificOutput lacks hookEventName, so the client ignores it", shape}
	case code.has(`permissionDecision\W+block\b`), !decides && code.has(`["'{ ]decision\\?["']?:\W+deny\b`):
		return Fault{"its decision is a word that the client ignores there", shape}
	case !decides && entry.OnFailure != settings.Block && code.has(exitsWith+`1\b`) && !code.has(exitsWith+`["$a-z]`) &&
		code.has(`(?i)\b(blocked|denied|refused|refusing|forbidden|not allowed)\b|exit\(1 if `):
		return Fault{"it refuses with exit 1, which lets the call through", "exit 2, with the reason on stderr"}
	}
	return Fault{}
}

func missing(path, advice string) Fault {
	return Fault{path + " is missing", cmp.Or(advice, "restore it, or remove the hook")}
}
