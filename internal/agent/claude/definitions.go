package claude

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// harmlessBuiltIns are the client's own subagents that do not change a checkout.
var harmlessBuiltIns = []string{"explore", "plan", "claude-code-guide", "statusline-setup"}

// mayShareCheckout reports whether a type of subagent could write in its session's checkout. A definition replaces a built-in.
func mayShareCheckout(name, cwd string, env host.Env) bool {
	for _, dir := range definitionDirs(cwd, env) {
		if d, found := findDefinition(dir, name); found {
			return !slices.ContainsFunc(d["isolation"], isolates) && d.mayWrite()
		}
	}
	return !slices.Contains(harmlessBuiltIns, strings.ToLower(name))
}

// definitionDirs lists where the client looks, the strongest first: from the folder that it was started in up to the checkout's root.
func definitionDirs(cwd string, env host.Env) (dirs []string) {
	for dir := launchDir(cwd, env); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, ".claude", "agents"))
		if disk.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return append(dirs, filepath.Join(ownRoot(env), "agents"))
}

// definition is the front matter of an agent's Markdown file. Each value is split into words.
type definition map[string][]string

// findDefinition goes by the name in each file, which need not be the file's own.
func findDefinition(dir, name string) (d definition, found bool) {
	_ = filepath.WalkDir(disk.Resolve(dir), func(path string, _ fs.DirEntry, _ error) error { // most folders are absent
		if filepath.Ext(path) == ".md" {
			content, _ := jsonfile.ReadText(path)
			if d = parseDefinition(string(content)); name != "" && strings.Join(d["name"], " ") == name {
				found = true
				return filepath.SkipAll
			}
		}
		return nil
	})
	return d, found
}

// parseDefinition is no YAML parser, because the client also takes front matter that is not valid YAML, such as a description with colons.
func parseDefinition(content string) definition {
	d, key := definition{}, ""
	lines := strings.Split(content, "\n")
	if strings.TrimSpace(lines[0]) != "---" {
		return nil
	}
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) == "---" {
			return d
		}
		line, _, _ = strings.Cut(" "+line, " #")
		value := strings.TrimPrefix(strings.TrimSpace(line), "- ")
		if name, rest, isKey := strings.Cut(line, ":"); isKey && !strings.ContainsAny(name[min(1, len(name)):], " \t") {
			key, value = strings.TrimSpace(name), rest
		}
		d[key] = append(d[key], strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r,[]\"'", r) })...)
	}
	return nil
}

// mayWrite takes a tool that ccx does not know, such as an MCP server's, for one that writes. With no list, an agent has every tool.
func (d definition) mayWrite() bool {
	tools := d["tools"]
	if len(tools) == 0 {
		tools = []string{string(protocol.Write), string(protocol.Edit), string(protocol.Bash)}
	}
	return slices.ContainsFunc(tools, func(name string) bool {
		tool := agent.Tool(name)
		isHarmless := slices.Contains(protocol.Tools, tool) && originOf(tool) == "" || slices.Contains(formerReaders, tool)
		return !isHarmless && !slices.Contains(d["disallowedTools"], name)
	})
}

// formerReaders are read-only tools of other releases, which many definitions name.
var formerReaders = []agent.Tool{"LS", "LSP", "NotebookRead", "TodoRead", "BashOutput", "KillBash", "KillShell"}
