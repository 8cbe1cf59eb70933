package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/agent/sessions"
	"ccx/internal/cli/usage"
	"ccx/internal/store/home"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
	"ccx/manifests"
)

const agentKind usage.Kind = "AGENT"

// agentsFlag reads --agent.
func agentsFlag(c *cli.Context) ([]agent.Name, error) {
	known := clients.Names(clients.All)
	if slices.Contains(strings.Split(strings.Join(c.StringSlice("agent"), ","), ","), "cursor") {
		return nil, usage.Misuse(c, hint.With(errors.New("the agent cursor is not supported yet"), "the agents are "+text.List(known)))
	}
	return choices(c, "agent", "agent", known)
}

// envWithSession gives the environment the id of an agent's session, where its client may leave that out.
func (a app) envWithSession() host.Env {
	client := clients.OfAgent(a.Env)
	if client == nil || clients.IsDefault(client) {
		return a.Env
	}
	dir, err := home.Find(a.Host)
	if err != nil {
		return a.Env
	}
	session := sessions.Enclosing(dir, client.Name(), client.Caller(a.Env).Session)
	return slices.Concat(a.Env, client.Variables(agent.Caller{Session: session}))
}

// sayUnwired names the clients on this machine whose tool calls are not guarded.
func (a app) sayUnwired(m manifests.Manifest, ccx string) {
	if unwired := slices.DeleteFunc(clients.Found(a.Host), m.Wires); len(unwired) > 0 {
		a.say("Found, but not guarded: %s. To add that:", text.List(clients.Titles(unwired)))
		a.sayRun("  ", ccx+" install --refresh --agent "+strings.ReplaceAll(text.List(clients.Names(unwired)), " ", ""))
	}
}
