// Package gemini is Google's Gemini CLI as an agent.Client.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/agent/adapter"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const settingsFile = "settings.json"

// Offline is the settings with which Gemini takes a dummy key and stays off the network.
const Offline = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "telemetry": {"enabled": false},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`

// Client is Gemini.
var Client = adapter.New(&adapter.Description{
	Name: "gemini", Title: "Gemini",
	Limits: []string{
		"git's hooks folder is off in its shell, so the rules at git's hooks need git 2.54 or later",
		"notes and warnings arrive after a call, and not before it",
	},
	Unseen: "an editor's say on which folders are trusted, and --sandbox",

	Markers: []string{"GEMINI_CLI"}, SessionVariable: "GEMINI_SESSION_ID", StopsGitHooks: true, Obstacle: obstacle,
	Liveness: func(_, _ string) agent.Liveness { return agent.Liveness{OnePerProcess: true} },

	Protocol: adapter.Protocol{
		Start: "SessionStart", Prompt: "BeforeAgent", Before: "BeforeTool", After: "AfterTool",
		BeforeDropsContext: true, TopLevelRefusal: true,
		Tools: []adapter.Tool{
			{
				Name: "run_shell_command", Origin: agent.Shell, Main: "command", Dir: "dir_path",
				Background: map[string]string{"is_background": "true"},
			},
			{Name: "write_file", Origin: agent.FileTool, Main: "file_path", Content: "content"},
			{Name: "replace", Origin: agent.FileTool, Main: "file_path", Old: "old_string", New: "new_string", All: "allow_multiple"},
			{Name: "invoke_agent", Origin: agent.Subagent, Main: "agent_name"},
		},
		OtherTools: []agent.Tool{
			"read_file", "list_directory", "glob", "grep_search", "google_web_search", "web_fetch", "activate_skill", "complete_task",
			"enter_plan_mode", "list_background_processes", "read_background_output", "update_topic", "write_todos",
		},
		Readers: []string{"codebase_investigator", "cli_help"}, Locate: locate,
	},

	Root: func(env host.Env) string {
		return filepath.Join(cmp.Or(env.Get("GEMINI_CLI_HOME"), env.UserHome()), ".gemini")
	},
	File:      settingsFile,
	Wirer:     adapter.Groups{SetTimeout: func(e *adapter.Entry, seconds float64) { e.Timeout = seconds * 1000 }},
	UserFiles: func(root string, env host.Env) []string { return []string{trustFile(root, env), systemSettings(env)} },
	CheckUser: checkUser, ProjectFiles: []string{projectSettings}, CheckProject: checkProject,

	Drive: adapter.Drive{
		API: scripted.Gemini, Launch: launch, Blocked: "Tool execution blocked",
		Copy: func(from adapter.View, _ string) map[string][]byte {
			return map[string][]byte{settingsFile: adapter.WithOwnEntries(Offline, from)}
		},
		Shell: func(command string) scripted.Call {
			return scripted.Call{Tool: "run_shell_command", Args: scripted.Args{"command": command}}
		},
		Write: func(path string) scripted.Call {
			return scripted.Call{Tool: "write_file", Args: scripted.Args{"file_path": path, "content": "x"}}
		},
		Delegate: func(prompt string) scripted.Call {
			return scripted.Call{Tool: "invoke_agent", Args: scripted.Args{"agent_name": "generalist", "prompt": prompt}}
		},
	},
})

// obstacle is about the workspace, outside which Gemini's tools take no path. Inside it, git ignores a nested worktree.
func obstacle(dir, worktree string) string {
	if disk.Contains(dir, worktree) {
		return "Your tools that read and search take its files for ignored ones, so read them with the shell, " +
			"or ask the user to start Gemini in that folder."
	}
	return "If your tools cannot reach it, because it is outside your workspace, ask the user to type `/directory add " + worktree + "`."
}

// locate searches as Gemini does for a relative path that does not exist: in the nearest 50 folders, for a path that ends so.
func locate(dir, path string) string {
	const mostFolders = 50
	if disk.IsAbs(path) || disk.Exists(disk.Join(dir, path)) {
		return path
	}
	folders := []string{dir}
	for i := 0; i < min(len(folders), mostFolders); i++ {
		entries, _ := os.ReadDir(folders[i])
		for _, entry := range entries {
			switch found := filepath.Join(folders[i], entry.Name()); {
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				folders = append(folders, found)
			case entry.Name() == filepath.Base(path) && strings.HasSuffix(found, filepath.FromSlash(path)):
				return found
			}
		}
	}
	return path
}

func launch(l adapter.Launch) ([]string, host.Env) {
	args := []string{"--prompt", scripted.Main.Prompt(), "--approval-mode", "yolo", "--model", "gemini-2.5-flash"}
	if l.Reach != "" {
		args = append(args, "--include-directories", l.Reach)
	}
	return args, host.Env{"GOOGLE_GEMINI_BASE_URL=" + l.URL, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true"}
}
