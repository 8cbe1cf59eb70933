package codex

import (
	"fmt"
	"path/filepath"

	"ccx/internal/agent/adapter"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/host"
)

var drive = adapter.Drive{
	API: scripted.Responses, Launch: launch, Copy: copyRoot, Blocked: "blocked by PreToolUse hook",
	Shell: func(command string) scripted.Call {
		return scripted.Call{Tool: "exec_command", Args: scripted.Args{"cmd": command}}
	},
	Write: func(path string) scripted.Call {
		return scripted.Call{Tool: "apply_patch", Text: adapter.AddFile(path, "x")}
	},
	Delegate: func(prompt string) scripted.Call {
		return scripted.Call{Tool: "spawn_agent", Namespace: "multi_agent_v1", Args: scripted.Args{"message": prompt}}
	},
}

func launch(l adapter.Launch) ([]string, host.Env) {
	sandbox := "workspace-write"
	if l.Reach != "" {
		sandbox = "danger-full-access" // the sandbox would keep .git read-only, and so hide a hook that does not refuse
	}
	args := []string{"exec", "--skip-git-repo-check", "--model", "gpt-5.5", "--sandbox", sandbox, scripted.Main.Prompt()}
	for _, setting := range []string{
		`model_provider="scripted"`,
		fmt.Sprintf(`model_providers.scripted={name="scripted",base_url="%s/v1",wire_api="responses",env_key="SCRIPTED_KEY"}`, l.URL),
		"analytics.enabled=false", "feedback.enabled=false", "check_for_update_on_startup=false", `otel.metrics_exporter="none"`,
		"features.plugins=false", "features.apps=false", "features.daemon_auto_start=false", `approval_policy="never"`,
		"allow_login_shell=false",
	} {
		args = append(args, "-c", setting)
	}
	return args, host.Env{"SCRIPTED_KEY=dummy"}
}

// copyRoot carries over the user's approvals of ccx's entries and no others, so the rest of the file does not run.
func copyRoot(from adapter.View, root string) map[string][]byte {
	user, _ := readConfig(from, filepath.Join(from.Root, configFile)) // verify reports a fault
	var approvals []byte
	for _, entry := range adapter.OwnEntries(from.Content(), from.Target) {
		approved := user.stateOf(from.Root, entry).Hash
		approvals = fmt.Appendf(approvals, "[hooks.state.%q]\ntrusted_hash = %q\n", stateKey(root, entry), approved)
	}
	return map[string][]byte{hooksFile: from.Content(), configFile: approvals}
}
