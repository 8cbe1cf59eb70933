// Package opencode is OpenCode as an agent.Client. It has no hooks that start a program, so ccx gives it a plugin that does.
package opencode

import (
	"fmt"
	"path/filepath"

	"ccx/internal/agent"
	"ccx/internal/agent/adapter"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

const pluginFile = "plugins/ccx.js"

// Client is OpenCode.
var Client = adapter.New(&adapter.Description{
	Name: "opencode", Title: "OpenCode",
	Limits: []string{
		"notes and warnings arrive after a call, and not before it",
		"a session counts as live until OpenCode exits",
	},
	Unseen: "--pure",

	Markers: []string{"OPENCODE"}, SessionVariable: "CCX_OPENCODE_SESSION", // which the plugin sets

	Protocol: adapter.Protocol{
		Start: "SessionStart", Prompt: "UserPromptSubmit", Before: "PreToolUse", After: "PostToolUse", BeforeDropsContext: true,
		Tools: []adapter.Tool{
			{Name: "bash", Origin: agent.Shell, Main: "command", Dir: "workdir"},
			{Name: "write", Origin: agent.FileTool, Main: "filePath", Content: "content"},
			{Name: "edit", Origin: agent.FileTool, Main: "filePath", Old: "oldString", New: "newString", All: "replaceAll"},
			{Name: "apply_patch", Origin: agent.FileTool, Patch: "patchText"},
			{Name: "task", Origin: agent.Subagent, Main: "subagent_type"},
		},
		OtherTools: []agent.Tool{"read", "glob", "grep", "skill", "todowrite", "webfetch"},
		Readers:    []string{"explore"}, UsesLoginShell: true,
	},

	Root: func(env host.Env) string { return filepath.Join(env.ConfigHome(), "opencode") },
	File: pluginFile, Wirer: plugin{}, CheckUser: checkUser,

	Drive: adapter.Drive{
		API: scripted.Chat, Launch: launch, Blocked: "Refused by a plugin",
		Copy: func(from adapter.View, _ string) map[string][]byte {
			return map[string][]byte{pluginFile: from.Content()}
		},
		Shell: func(command string) scripted.Call {
			return scripted.Call{Tool: "bash", Args: scripted.Args{"command": command, "description": "work"}}
		},
		Write: func(path string) scripted.Call {
			return scripted.Call{Tool: "write", Args: scripted.Args{"filePath": path, "content": "x"}}
		},
		Delegate: func(prompt string) scripted.Call {
			return scripted.Call{Tool: "task", Args: scripted.Args{"prompt": prompt, "subagent_type": "general", "description": "work"}}
		},
	},
})

func checkUser(v adapter.View) []report.Check {
	const pure = "OPENCODE_PURE"
	if value := v.Env.Get(pure); value != "1" && value != "true" {
		return nil
	}
	return []report.Check{report.Row(report.Wired, report.CheckOverride, "the environment").
		Advises(report.Off, pure+" makes OpenCode skip ccx's plugin", v.Env.Unset(pure))}
}

func launch(l adapter.Launch) ([]string, host.Env) {
	const config = `{"autoupdate":false,"share":"disabled","enabled_providers":["scripted"],"model":"scripted/scripted",%s
		"provider":{"scripted":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"%s/v1","apiKey":"dummy"},
		"models":{"scripted":{},"gpt-5.5":{}}}}}`
	permission := ""
	if l.Reach != "" {
		permission = `"permission":{"external_directory":"allow"},`
	}
	return []string{"run", scripted.Main.Prompt()}, host.Env{
		"OPENCODE_CONFIG_CONTENT=" + fmt.Sprintf(config, permission, l.URL), "npm_config_offline=true",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	}
}
