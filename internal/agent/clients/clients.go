// Package clients lists the clients that ccx knows. To add one, write its package and name it here.
package clients

import (
	"ccx/internal/agent"
	"ccx/internal/agent/claude"
	"ccx/internal/sys/host"
)

// Default is the client that a plain install wires, and whose names for tools and events ccx prints.
var Default agent.Client = claude.Client{}

// All lists every client.
var All = []agent.Client{Default}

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
