package effects

import (
	"regexp"

	"ccx/internal/client"
	"ccx/internal/disk"
)

// workflowScript returns the JavaScript that a Workflow call runs, or "" for a workflow given by name.
func workflowScript(call client.Call) string {
	if call.Input.ScriptPath == "" {
		return call.Input.Script
	}
	script, _ := disk.Read(disk.Join(call.Cwd, call.Input.ScriptPath), disk.MaxText)
	return string(script)
}

// jsToken matches a comment, a string, a name or any other single character.
const jsToken = `(?s)//[^\n]*|/\*.*?\*/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|` + "`(?:[^`\\\\]|\\\\.)*`" + `|[\w$]+|\S`

// isolatesEveryAgent reports whether a workflow visibly gives each agent() its
// own worktree. The client fires no hook as those agents start, so this is the only chance to look.
func isolatesEveryAgent(script string) bool {
	var tokens []string
	for _, token := range regexp.MustCompile(jsToken).FindAllString(script, -1) {
		if len(token) == 1 || token[0] != '/' {
			tokens = append(tokens, token)
		}
	}
	type openCall struct{ agent, isolated bool }
	var open []openCall
	agents := 0
	for i, token := range tokens {
		top := len(open) - 1
		switch {
		case token == "(" && i > 0 && tokens[i-1] == "workflow":
			return false // another workflow, out of sight
		case token == "(":
			open = append(open, openCall{agent: i > 0 && tokens[i-1] == "agent"})
		case token == ")" && top >= 0:
			if open[top].agent && !open[top].isolated {
				return false
			}
			if open[top].agent {
				agents++
			}
			open = open[:top]
		case token == ":" && top >= 0 && i+1 < len(tokens) && unquote(tokens[i-1]) == "isolation":
			open[top].isolated = tokens[i+1] != unquote(tokens[i+1]) && isolates(unquote(tokens[i+1]))
		}
	}
	return agents > 0
}

func unquote(token string) string {
	if len(token) >= 2 && (token[0] == '\'' || token[0] == '"' || token[0] == '`') {
		return token[1 : len(token)-1]
	}
	return token
}
