package gate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/host"
)

// CallFor reads what a person asks about: a command, a path, a tool's parameters or a whole
// payload. tool is "" if they named none. The call is made in h.Dir, unless a payload says otherwise.
func CallFor(h host.Host, tool client.Tool, input string) (call client.Call, err error) {
	switch isJSON := strings.HasPrefix(input, "{") && json.Valid([]byte(input)); {
	case input == "":
		return call, errors.New("INPUT is empty")
	case isJSON && strings.Contains(input, `"tool_input"`):
		call, err = client.ReadCall(strings.NewReader(input))
	case isJSON:
		if err = json.Unmarshal([]byte(input), &call.Input); err != nil {
			err = fmt.Errorf("INPUT is JSON, but not a tool's parameters: %w", err)
		}
	case tool.EditsFile() || tool == "" && isPath(h, input):
		call.Input.FilePath = h.Abs(input)
	default: // each tool reads its own
		call.Input = client.Input{Command: input, Script: input, SubagentType: input}
	}
	call.Cwd = h.Abs(call.Cwd)
	usual := client.Bash
	if call.Input.Path() != "" {
		usual = client.Write
	}
	call.Tool = cmp.Or(tool, call.Tool, usual)
	return call, err
}

// isPath guesses whether an input names a file: one that is there, or text without shell syntax that starts no program.
func isPath(h host.Host, input string) bool {
	first, _, several := strings.Cut(input, " ")
	switch _, isProgram := h.Env.LookPath(first); {
	case disk.Exists(h.Abs(input)):
		return true
	case strings.ContainsAny(input, "\n;&|<>()$`=") || isProgram:
		return false
	case !several:
		return true
	}
	// A name with spaces in it: its first word is in a folder that exists, and is no script with options.
	inFolder := filepath.Base(first) != first && disk.IsDir(filepath.Dir(h.Abs(first)))
	return inFolder && !disk.Exists(h.Abs(first)) && !strings.Contains(input, " -")
}
