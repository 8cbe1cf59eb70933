package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/git"
	"ccx/internal/sys/child"
	"ccx/internal/sys/host"
)

// simulator implements agent.Simulator for one settings file.
type simulator struct {
	entries []settings.Entry
	env     host.Env
	silent  string // why the client would run none of the entries
}

// Simulator implements agent.Testing.
func (Client) Simulator(in agent.Installation, path string) agent.Simulator {
	const notLoaded = "the client ignores the settings"
	doc, _, err := settings.Load(path)
	if err != nil {
		return simulator{silent: notLoaded}
	}
	if flaw := doc.Flaw(); flaw != nil && flaw.Counts(in.Program) {
		return simulator{silent: notLoaded}
	}
	if off, _ := doc.DisableAllHooks(); off {
		return simulator{silent: "disableAllHooks is set"}
	}
	env := slices.Concat(in.Host.Env, doc.Env())
	if name, set := settings.SilencingVariable(env); set {
		return simulator{silent: name + " is set"}
	}
	return simulator{entries: doc.Owned(Owns(in.Wiring.Binary)), env: git.WithShell(git.WithoutRepoEnv(env))}
}

// handler returns the entry that the client would run for a call, and obey. Of several copies, the last counts.
func (s simulator) handler(call agent.Sample) (settings.Entry, error) {
	why, subject := s.silent, cmp.Or(call.Tool, "a prompt") // what a matcher is held against
	if call.Hook.Moment == agent.Start {
		subject = protocol.Startup
	}
	for _, entry := range slices.Backward(s.entries) {
		if entry.Event != call.Hook.Event || entry.If != "" || !entry.Matcher.Reaches(subject) {
			continue
		}
		if !entry.Async {
			return entry, nil
		}
		why = "the entry is async, so its refusals are ignored"
		break
	}
	switch {
	case why != "":
	case len(s.entries) == 0:
		why = "ccx has no entry"
	default:
		why = fmt.Sprintf("no %s entry of ccx's reaches %s", call.Hook.Event, subject)
	}
	return settings.Entry{}, agent.UnwiredError(why)
}

func (s simulator) Run(ctx context.Context, event agent.Sample, env host.Env, limit time.Duration) (agent.Reply, error) {
	entry, err := s.handler(event)
	if err != nil {
		return agent.Reply{}, err
	}
	if entry.Timeout > 0 && entry.Timeout < limit.Seconds() {
		limit = time.Duration(entry.Timeout * float64(time.Second))
	}
	result, err := child.Process{
		Command: entry.CommandLine(), Dir: event.Cwd, Stdin: Client{}.Compose(event), Limit: limit,
		Env: slices.Concat(s.env, env, host.Env{"CLAUDE_PROJECT_DIR=" + event.Cwd}),
	}.Run(ctx)
	consequence := "goes on without it"
	if entry.OnFailure == settings.Block {
		consequence = "refuses every call"
	}
	switch _, late := errors.AsType[child.LateError](err); {
	case late:
		return agent.Reply{}, err
	case err != nil:
		return agent.Reply{}, fmt.Errorf("the hook cannot be started (%w), so the client %s", err, consequence)
	case result.Exit == 2 && protocol.CanRefuse(event.Hook.Event):
		return agent.Reply{Refusal: result.Complaint()}, nil
	case result.Exit != 0:
		return agent.Reply{}, fmt.Errorf("the hook fails (%s), so the client %s", result.Complaint(), consequence)
	}
	return protocol.ReadReply(event.Hook.Event, result.Stdout)
}
