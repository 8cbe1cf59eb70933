// Package copilot is GitHub Copilot CLI as an agent.Client.
package copilot

import (
	"cmp"
	"path/filepath"

	"ccx/internal/agent"
	"ccx/internal/agent/adapter"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const hooksFile = "hooks/ccx.json"

// Client is Copilot.
var Client = adapter.New(&adapter.Description{
	Name: "copilot", Title: "Copilot",
	Limits: []string{"a warning reaches only the model, and not the user"},
	Unseen: "--config-dir, an administrator's settings, and VS Code, which reads the same hooks but has other tools",

	Markers: []string{"COPILOT_CLI"}, SessionVariable: "COPILOT_AGENT_SESSION_ID", Liveness: liveness, Obstacle: obstacle,

	Protocol: adapter.Protocol{
		// With a capital letter, these events get payloads like Claude Code's.
		Start: "SessionStart", Prompt: "UserPromptSubmit", Before: "PreToolUse", After: "PostToolUse", TopLevelContext: true,
		Tools: []adapter.Tool{
			{Name: "Bash", Origin: agent.Shell, Main: "command", Background: map[string]string{"mode": "async", "detach": "true"}},
			{Name: "Write", Origin: agent.FileTool, Main: "path", Content: "file_text"},
			{Name: "Edit", Origin: agent.FileTool, Main: "path", Old: "old_str", New: "new_str"},
			{Name: "Agent", Origin: agent.Subagent, Main: "agent_type"},
		},
		OtherTools: []agent.Tool{
			"bash", "create", "edit", "apply_patch", "task", "view", "glob", "grep", "rg", "skill", "sql", "session_store_sql", "web_fetch",
			"list_bash", "read_bash", "stop_bash", "list_agents", "read_agent", "write_agent", "fetch_copilot_cli_documentation",
		},
		Readers: []string{"explore", "code-review", "research"},
	},

	Root: func(env host.Env) string {
		return cmp.Or(env.Get("COPILOT_HOME"), filepath.Join(env.UserHome(), ".copilot"))
	},
	File:      hooksFile,
	Wirer:     adapter.Groups{SetTimeout: func(e *adapter.Entry, seconds float64) { e.TimeoutSec = seconds }},
	UserFiles: func(root string, _ host.Env) []string { return []string{filepath.Join(root, userSettings)} },
	CheckUser: checkUser, ProjectFiles: projectFiles, CheckProject: checkProject,

	Drive: adapter.Drive{
		API: scripted.Chat, Launch: launch, Blocked: "Denied by preToolUse hook",
		Copy: func(from adapter.View, _ string) map[string][]byte {
			return map[string][]byte{hooksFile: adapter.WithOwnEntries("", from)}
		},
		Shell: func(command string) scripted.Call {
			return scripted.Call{Tool: "bash", Args: scripted.Args{"command": command, "description": "work"}}
		},
		Write: func(path string) scripted.Call {
			return scripted.Call{Tool: "create", Args: scripted.Args{"path": path, "file_text": "x"}}
		},
		Delegate: func(prompt string) scripted.Call {
			args := scripted.Args{"prompt": prompt, "agent_type": "general-purpose", "name": "work", "description": "work"}
			return scripted.Call{Tool: "task", Args: args}
		},
	},
})

// liveness goes by the file that marks a session as in use, since one process may go on to another session.
func liveness(root, session string) agent.Liveness {
	if files := disk.List(filepath.Join(root, "session-state", filepath.Base(session)), "inuse.*.lock"); len(files) == 1 {
		return agent.Liveness{File: files[0]}
	}
	return agent.Liveness{}
}

// obstacle is about paths outside the session's folder, such as that of ccx's own copy. Copilot asks before a call uses one,
// and denies the call if nobody is there to answer.
func obstacle(dir, worktree string) string {
	switch {
	case !disk.Exists(worktree):
		return "If you are denied permission for the command below, run it as plain ccx, without its folder, or ask the user to run it."
	case !disk.Contains(dir, worktree):
		return "If you are denied permission to write there, ask the user to start Copilot in that folder."
	}
	return ""
}

func launch(l adapter.Launch) ([]string, host.Env) {
	args := []string{"--prompt", scripted.Main.Prompt(), "--allow-all-tools"}
	if l.Reach != "" {
		args = append(args, "--add-dir", l.Reach)
	}
	return args, host.Env{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_BASE_URL=" + l.URL + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_PROVIDER_WIRE_API=completions",
	}
}
