package opencode

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/adapter"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/sys/text"
)

//go:embed plugin.js
var source string

// settingsLead starts the line by which a later ccx knows the plugin, and which ccx it starts. Every release must keep it.
const settingsLead = "\nconst settings = "

type pluginSettings struct {
	Binary     string `json:"binary"`
	Guards     string `json:"guards"`
	FailClosed bool   `json:"failClosed"`
}

func (s pluginSettings) render() []byte {
	return []byte(strings.Replace(source, "@SETTINGS@\n", string(jsonfile.Marshal(s, "")), 1))
}

// settingsOf is zero for a file that is no plugin of ccx's.
func settingsOf(content []byte) (s pluginSettings) {
	if _, rest, found := bytes.Cut(content, []byte(settingsLead)); found {
		_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&s)
	}
	return s
}

// plugin implements adapter.Wirer. The whole file is ccx's.
type plugin struct{}

func wanted(t adapter.Target) []byte {
	return pluginSettings{t.Binary, t.Guards, t.FailClosed}.render()
}

// take is the rewrite that replaces what is in the file, if that is this ccx's plugin or one that a deleted ccx home has left.
func take(file agent.WiredFile, content []byte, t adapter.Target) (r agent.Rewrite) {
	s := settingsOf(content)
	if s.Binary != "" && disk.IsInstalled(s.Binary) && !disk.LeadsTo(s.Binary, t.Binary) {
		return agent.Rewrite{Others: []string{s.Binary}}
	}
	r.Absent, r.Needed = true, s.Binary != "" || file.Recorded && file.Absent && disk.Exists(file.Path)
	r.Edited = r.Needed && len(content) > 0 && !bytes.Equal(content, s.render())
	return r
}

func (plugin) Wire(file agent.WiredFile, content []byte, t adapter.Target) (agent.Rewrite, error) {
	if bytes.Equal(content, wanted(t)) {
		return agent.Rewrite{}, nil
	}
	r := take(file, content, t)
	if !r.Needed && disk.Exists(file.Path) {
		return r, errors.New("which is in the place of ccx's plugin, is not this ccx's")
	}
	r.Needed, r.New = true, wanted(t)
	return r, nil
}

func (plugin) Unwire(file agent.WiredFile, content []byte, t adapter.Target) (agent.Rewrite, error) {
	return take(file, content, t), nil
}

func (plugin) Drift(content []byte, t adapter.Target) ([]string, error) {
	if bytes.Equal(content, wanted(t)) {
		return nil, nil
	}
	return []string{"ccx's plugin is missing or changed"}, nil
}

// Command is what the plugin starts. Only the real client can run the plugin itself.
func (plugin) Command(content []byte, _ adapter.Target, hook agent.Hook) text.Command {
	if binary := settingsOf(content).Binary; binary != "" {
		return text.Command{binary, "hook", hook.Name}
	}
	return nil
}
