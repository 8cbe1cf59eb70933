// Package codex is OpenAI's Codex CLI as an agent.Client.
package codex

import (
	"cmp"
	"path/filepath"

	"ccx/internal/agent"
	"ccx/internal/agent/adapter"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

const hooksFile, configFile = "hooks.json", "config.toml"

// Client is Codex.
var Client = adapter.New(&adapter.Description{
	Name: "codex", Title: "Codex",
	Limits: []string{"no hook sees what an agent types into a shell that is already running"},
	Unseen: "--disable hooks, --ignore-user-config, -c, profiles and an administrator's settings",

	Markers: []string{"CODEX_CI", "CODEX_THREAD_ID"}, SessionVariable: "CODEX_SESSION_ID",
	Liveness: liveness, Obstacle: obstacle,

	Protocol: adapter.Protocol{
		Start: "SessionStart", Prompt: "UserPromptSubmit", Before: "PreToolUse", After: "PostToolUse",
		Tools: []adapter.Tool{
			{Name: "Bash", Origin: agent.Shell, Main: "command"},
			{Name: "apply_patch", Origin: agent.FileTool, Patch: "command"},
			{Name: "spawn_agent", Origin: agent.Subagent, Main: "agent_type"},
			{Name: "collaborationspawn_agent", Origin: agent.Subagent, Main: "agent_type"},
		},
		OtherTools: []agent.Tool{
			"exec", "exec_command", "write_stdin", "tool_search", "update_plan", "view_image", "web_search", "request_user_input",
			"list_agent_models", "send_input", "wait", "wait_agent", "resume_agent", "close_agent",
		},
		Readers: []string{"explorer"}, UsesLoginShell: true, CwdFollowsCall: true,
	},

	Root: func(env host.Env) string {
		return cmp.Or(env.Get("CODEX_HOME"), filepath.Join(env.UserHome(), ".codex"))
	},
	File: hooksFile,
	Wirer: adapter.Groups{
		SetTimeout: func(e *adapter.Entry, seconds float64) { e.Timeout = seconds },
		Moved:      "Codex ties an approval to a hook's place, and some of your hooks have moved up. Start codex and approve them again",
	},
	UserFiles:    func(root string, _ host.Env) []string { return []string{filepath.Join(root, configFile)} },
	CheckUser:    checkUser,
	ProjectFiles: []string{projectConfig},
	CheckProject: checkProject,

	Drive: drive,
})

// liveness goes by the session's lock, since interactive sessions share a daemon that outlives them.
func liveness(root, session string) agent.Liveness {
	if lock := filepath.Join(root, "thread-writer-locks", filepath.Base(session)+".lock"); disk.Held(lock) {
		return agent.Liveness{Lock: lock}
	}
	return agent.Liveness{}
}

// obstacle is about the sandbox, which keeps .git, and all that is outside the session's folder, read-only.
func obstacle(dir, worktree string) string {
	switch {
	case !disk.Exists(worktree):
		return "Your sandbox may not let you make one. If so, ask the user to approve the command below, or to run it for you."
	case !disk.Contains(dir, worktree):
		return "Your sandbox may not let you write there. If so, ask the user to start Codex in that folder."
	}
	return ""
}
