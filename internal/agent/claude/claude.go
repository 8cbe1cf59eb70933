// Package claude is Claude Code as an agent.Client. The packages below it know the client's own formats.
package claude

import (
	"regexp"
	"strconv"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/release"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/host"
)

// The variables that the client gives its hooks and its commands.
const (
	clientVariable   = "CLAUDECODE"
	sessionVariable  = "CLAUDE_CODE_SESSION_ID"
	pidVariable      = "CLAUDE_PID"
	attendedVariable = "CLAUDE_CODE_SESSION_ATTENDED" // 0 under -p
)

// Client is Claude Code.
type Client struct {
	// Recorded are the entries that install wrote, perhaps as another release. Verifier expects these.
	Recorded []settings.Entry
}

// Name implements agent.Client.
func (Client) Name() agent.Name { return "claude" }

// Title implements agent.Client.
func (Client) Title() string { return "Claude Code" }

// Limits implements agent.Client.
func (Client) Limits() []string { return nil }

// Liveness implements agent.Presence. The client's own records show which session a process has now.
func (Client) Liveness(host.Env, string) agent.Liveness { return agent.Liveness{} }

// StopsGitHooks implements agent.Presence.
func (Client) StopsGitHooks() bool { return false }

// Caller implements agent.Presence. An editor's terminal has CLAUDECODE too, but no session id.
func (Client) Caller(env host.Env) agent.Caller {
	caller := agent.Caller{Session: env.Get(sessionVariable), Unattended: env.Get(attendedVariable) == "0"}
	caller.PID, _ = strconv.Atoi(env.Get(pidVariable))
	if env.Get(clientVariable) == "1" {
		caller.Inside, caller.IsAgent = "Claude Code ("+clientVariable+"=1)", caller.Session != ""
	}
	for _, name := range []string{clientVariable, sessionVariable} {
		if env.Get(name) != "" {
			caller.Variables = append(caller.Variables, name)
		}
	}
	return caller
}

// AgentVariables implements agent.Presence.
func (Client) AgentVariables() []string { return []string{sessionVariable} }

// Variables implements agent.Presence.
func (Client) Variables(caller agent.Caller) host.Env {
	env := host.Env{sessionVariable + "=" + caller.Session}
	if caller.IsAgent {
		env = append(env, clientVariable+"=1")
	}
	return env
}

// Program implements agent.Testing.
func (Client) Program(path string, env host.Env) agent.Program {
	if path == "" {
		return release.Find(env)
	}
	return release.At(path, env)
}

// BranchesFor implements agent.Registrar. The second name is the desktop app's.
func (Client) BranchesFor(folder string) []string {
	return []string{"worktree-" + folder, "claude/" + folder}
}

// LockHolder implements agent.Registrar. The client locks the worktrees that it makes, for a session or for a subagent.
func (Client) LockHolder(reason string) (agent.Process, bool) {
	match := regexp.MustCompile(`^claude (?:session|agent) .+ \(pid ([1-9]\d{0,8})(?: start (.+))?\)$`).FindStringSubmatch(reason)
	if match == nil {
		return agent.Process{}, false
	}
	pid, err := strconv.Atoi(match[1])
	return agent.Process{PID: pid, StartToken: match[2]}, err == nil
}
