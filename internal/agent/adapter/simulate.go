package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/git"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
)

// simulator implements agent.Simulator for one file.
type simulator struct {
	client  Client
	target  Target
	content []byte
	env     host.Env
}

// Simulator implements agent.Testing. It goes by ccx's entries alone: verify finds what else would keep the client from running them.
func (c Client) Simulator(in agent.Installation, path string) agent.Simulator {
	return simulator{c, c.target(in.Wiring), View{File: path}.Content(), git.WithoutRepoEnv(in.Host.Env)}
}

func (s simulator) Run(ctx context.Context, event agent.Sample, env host.Env, limit time.Duration) (agent.Reply, error) {
	command := s.client.d.Wirer.Command(s.content, s.target, event.Hook)
	if command == nil {
		return agent.Reply{}, agent.UnwiredError(fmt.Sprintf("ccx has no %s entry", event.Hook.Event))
	}
	hook := child.Process{Command: command, Dir: event.Cwd, Stdin: s.client.Compose(event), Limit: limit, Env: slices.Concat(s.env, env)}
	result, err := hook.Run(ctx)
	switch _, late := errors.AsType[child.LateError](err); {
	case late:
		return agent.Reply{}, err
	case err != nil:
		return agent.Reply{}, fmt.Errorf("the hook cannot be started: %w", err)
	case result.Exit != 0 || result.Stdout == "" && result.Stderr != "":
		return agent.Reply{}, fmt.Errorf("the hook fails (%s), so the client goes on without it", result.Complaint())
	}
	return s.client.readReply(event.Hook, result.Stdout)
}
