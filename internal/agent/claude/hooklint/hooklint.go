// Package hooklint reads a PreToolUse hook, without running it, for the mistakes
// that keep it from ever blocking. It would rather miss one than cry wolf.
package hooklint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/agent/claude/settings"
	"ccx/internal/analysis/argv"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Fault is one mistake.
type Fault struct {
	Cause string
	Fix   text.Message
}

func fault(cause, fix string) Fault { return Fault{cause, text.Prose(fix)} }

// Site is where a hook would run.
type Site struct {
	Env     host.Env
	Project string // empty for settings that serve every project
}

// Name is a hook's program and script, with its matcher. The other words may be secret.
func Name(entry settings.Entry) string {
	words := append(strings.Fields(entry.Command), entry.Args...)
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "=") })
	script := slices.IndexFunc(words, func(word string) bool { return looksLikeScript(argv.Word(strings.Trim(word, `"'`))) })
	var shown []string
	for i, word := range words {
		if i == 0 || i == script {
			shown = append(shown, word)
		}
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
		faults = append(faults, fault(
			fmt.Sprintf("its matcher %.80q matches no tool", entry.Matcher),
			`list whole tool names in their exact case, as in Edit|Write or mcp__server__.*; a rule such as Bash(git *) belongs in "if"`,
		))
	}
	if strings.Contains(entry.If, ")|") {
		faults = append(faults, fault(`its "if" has several rules, so it never fires`, "give each rule a hook of its own"))
	}
	code := sourceOf(entry, scripts)
	faults = append(faults, misreading(code), misanswer(entry, code))
	return slices.DeleteFunc(faults, func(f Fault) bool { return f == Fault{} })
}
