// Package clients lists the clients that ccx knows. To add one, write its package and name it here.
package clients

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/claude"
	"ccx/internal/agent/codex"
	"ccx/internal/agent/copilot"
	"ccx/internal/agent/gemini"
	"ccx/internal/agent/opencode"
	"ccx/internal/store/guards"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Default is the client that a plain install wires, and whose names for tools and events ccx prints.
var Default agent.Default = claude.Client{}

// Optional lists the clients that install wires only when it is asked to.
var Optional = []agent.Client{codex.Client, copilot.Client, gemini.Client, opencode.Client}

// All lists every client.
var All = append([]agent.Client{Default}, Optional...)

// IsDefault reports whether a client is Default.
func IsDefault(client agent.Client) bool { return client.Name() == Default.Name() }

// Names lists what some clients are called on the command line.
func Names(clients []agent.Client) (names []agent.Name) {
	for _, client := range clients {
		names = append(names, client.Name())
	}
	return names
}

// Titles lists their names for people.
func Titles(clients []agent.Client) (titles []string) {
	for _, client := range clients {
		titles = append(titles, client.Title())
	}
	return titles
}

// Found lists the optional clients that this user has a program or a config root of. It starts none of them.
func Found(h host.Host) []agent.Client {
	return slices.DeleteFunc(slices.Clone(Optional), func(client agent.Client) bool {
		roots, _ := client.Roots(h, nil)
		return !slices.ContainsFunc(roots, disk.IsDir) && client.Program("", h.Env).Path == ""
	})
}

// Serving returns the client that runs `ccx hook NAME`.
func Serving(name string) (agent.Client, agent.Hook, bool) {
	for _, client := range All {
		for _, hook := range client.Hooks() {
			if hook.Name == name {
				return client, hook, true
			}
		}
	}
	return nil, agent.Hook{}, false
}

// Label is what marks and receipts call a hook's event. The default client's has its own name, which others use too.
func Label(client agent.Client, hook agent.Hook) string {
	if IsDefault(client) {
		return string(hook.Event)
	}
	return hook.Name
}

// WiredRoots lists the config roots of a client's that the hooks know to be wired.
func WiredRoots(client agent.Client, g guards.Guards) []string {
	if IsDefault(client) {
		return g.ConfigRoots
	}
	return g.Agents[string(client.Name())]
}

// Caller says who has started a process. If several clients show in its environment, an agent counts first.
func Caller(env host.Env) (found agent.Caller) {
	if client := OfAgent(env); client != nil {
		return client.Caller(env)
	}
	for _, client := range All {
		if found = client.Caller(env); len(found.Variables) > 0 {
			break
		}
	}
	return found
}

// OfAgent returns the client whose agent has started a process, or nil for a person.
func OfAgent(env host.Env) agent.Client {
	for _, client := range All {
		if client.Caller(env).IsAgent {
			return client
		}
	}
	return nil
}
