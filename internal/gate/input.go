package gate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// EventFor reads what a person asks about: a command, a path, a tool's parameters or a whole
// payload. tool is "" if they named none. The call is made in h.Dir, unless a payload says otherwise.
func EventFor(h host.Host, client agent.Default, tool agent.Tool, input string) (event agent.Event, err error) {
	if input == "" {
		return event, errors.New("INPUT is empty")
	}
	data := []byte(input)
	if !strings.HasPrefix(input, "{") || !json.Valid(data) {
		sample := agent.Sample{Cwd: h.Dir, Tool: cmp.Or(tool, client.Tools(agent.Shell)[0]), Text: input}
		if fileTools := client.Tools(agent.FileTool); slices.Contains(fileTools, tool) || tool == "" && isPath(h, input) {
			sample.Tool, sample.Text = cmp.Or(tool, fileTools[0]), h.Abs(input)
		}
		data = client.Compose(sample)
	}
	if event, err = client.DecodeCall(tool, data, h.Env); err != nil {
		return event, fmt.Errorf("INPUT cannot be used: %w", err)
	}
	event.Cwd = h.Abs(event.Cwd)
	return event, nil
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
