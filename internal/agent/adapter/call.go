package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// Tool is one that some rule judges, with its names for its parameters. It need not have them all.
type Tool struct {
	Name   agent.Tool
	Origin agent.Origin

	Main string // the command, the file's path, or the type of subagent
	Dir  string
	// Background has the parameters, each with its value, by which a command goes on after its call.
	Background map[string]string

	Content       string
	Old, New, All string // of a replacement
	Patch         string
}

// Tools implements agent.Protocol.
func (c Client) Tools(origin agent.Origin) (names []agent.Tool) {
	for _, tool := range c.d.Tools {
		if tool.Origin == origin {
			names = append(names, tool.Name)
		}
	}
	return names
}

// KnownTools implements agent.Protocol.
func (c Client) KnownTools() []agent.Tool {
	return slices.Concat(c.Tools(agent.Shell), c.Tools(agent.FileTool), c.Tools(agent.Subagent), c.d.OtherTools)
}

// tool has no Origin if no rule judges it.
func (c Client) tool(name agent.Tool) Tool {
	if i := slices.IndexFunc(c.d.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return c.d.Tools[i]
	}
	return Tool{Name: name}
}

// input is a call's parameters.
type input map[string]json.RawMessage

// get returns a string's value, and the JSON of anything else but null.
func (in input) get(key string) (value string) {
	if json.Unmarshal(in[key], &value) != nil {
		return string(in[key])
	}
	return value
}

func (c Client) callOf(p payload, env host.Env) (call agent.Call, err error) {
	tool, in := c.tool(p.Tool), input{}
	if tool.Origin == agent.FileTool && strings.HasPrefix(string(p.Input), `"`) { // a patch, as free text
		tool.Patch = "patch"
		in[tool.Patch] = p.Input
	} else if err = json.Unmarshal(p.Input, &in); err != nil && tool.Origin != "" {
		return agent.Call{Tool: p.Tool, Parameters: in.parameters}, errors.New("the payload's tool_input is no object")
	}
	call = agent.Call{ID: p.CallID, Tool: p.Tool, Origin: tool.Origin, Dir: in.get(tool.Dir), Parameters: in.parameters}
	switch tool.Origin {
	case agent.Shell:
		call.Script.Text = in.get(tool.Main)
		call.Script.Zsh = c.d.UsesLoginShell && strings.Contains(filepath.Base(env.Get("SHELL")), "zsh")
		for key, value := range tool.Background {
			call.Background = call.Background || in.get(key) == value
		}
	case agent.Subagent:
		call.Dispatch.Shares = !slices.Contains(c.d.Readers, in.get(tool.Main))
	case agent.FileTool:
		call.MatchesLoosely = true
		if tool.Patch != "" {
			call.Edits, err = readPatch(in.get(tool.Patch), disk.Join(p.Cwd, call.Dir))
			return call, err
		}
		call.Edits = []agent.Edit{c.editOf(tool, in, p.Cwd)}
	}
	return call, nil
}

// parameters is the input with its keys in order, less those that do not change what the call does.
func (in input) parameters() string {
	kept := maps.Clone(in)
	for _, key := range []string{"description", "instruction", "timeout", "initial_wait"} {
		delete(kept, key)
	}
	return string(jsonfile.Marshal(kept, ""))
}

func (c Client) editOf(tool Tool, in input, dir string) agent.Edit {
	edit, old := agent.Edit{Path: in.get(tool.Main)}, in.get(tool.Old)
	switch {
	case in[tool.Content] != nil:
		edit.Content = new(in.get(tool.Content))
	case in[tool.New] != nil && old == "": // this writes the whole file
		edit.Content = new(in.get(tool.New))
	case old != "":
		if c.d.Locate != nil {
			edit.Path = c.d.Locate(dir, edit.Path)
		}
		edit.Apply = func(before string) (string, bool) {
			return replace(before, old, in.get(tool.New), in.get(tool.All) == "true")
		}
	}
	return edit
}

func replace(content, old, replacement string, all bool) (after string, known bool) {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	count := strings.Count(content, old)
	if count == 0 || count > 1 && !all || count*len(replacement) > disk.MaxText {
		return "", false
	}
	return strings.ReplaceAll(content, old, replacement), true
}

// compose writes the input of a made-up call.
func (t Tool) compose(s agent.Sample) []byte {
	in := map[string]string{t.Main: s.Text}
	switch {
	case t.Patch != "":
		in = map[string]string{t.Patch: AddFile(s.Text, *cmp.Or(s.Content, new("x")))}
	case s.Content != nil:
		in[cmp.Or(t.Content, t.New)] = *s.Content
	}
	return jsonfile.Marshal(in, "")
}

// AddFile is a patch that writes a file.
func AddFile(path, content string) string {
	lines := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
	return fmt.Sprintf("*** Begin Patch\n%s %s\n+%s\n*** End Patch\n", addHeader, path, lines)
}
