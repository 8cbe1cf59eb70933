package adapter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/child"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Launch is one headless session of the real client.
type Launch struct {
	Program string
	Dir     string
	Env     host.Env // must have a throwaway home directory, and nothing of the real environment
	// Reach is a folder in which the session may write, besides Dir. If it is empty, the client confines the session as it usually does.
	Reach string
	// Args are more arguments for the client.
	Args     []string
	Finished func(callID string)

	URL string // of the scripted model; Play sets it
}

// Play has the real client make the calls of a script. It fails if the client does.
func (c Client) Play(ctx context.Context, l Launch, script scripted.Script) (scripted.Transcript, error) {
	const limit = 3 * time.Minute
	model := &scripted.Model{API: c.d.API, Script: script, Finished: l.Finished}
	err := scripted.Run(ctx, model, func(url string) child.Process {
		l.URL = url
		args, env := c.d.Launch(l)
		env = slices.Concat(env, host.Env{"PWD=" + l.Dir}, l.Env)
		return child.Process{Command: slices.Concat([]string{l.Program}, args, l.Args), Dir: l.Dir, Env: env, Limit: limit}
	})
	return model.Transcript(), err
}

// Shell is the model's call that runs a command.
func (c Client) Shell(command string) scripted.Call { return c.d.Shell(command) }

// Write is its call that makes a file.
func (c Client) Write(path string) scripted.Call { return c.d.Write(path) }

// Delegate is its call that starts the subagent.
func (c Client) Delegate() scripted.Call { return c.d.Delegate(scripted.Subagent.Prompt()) }

// driver implements agent.Driver for one config root.
type driver struct {
	client  Client
	program string
	view    View
}

// Driver implements agent.Testing.
func (c Client) Driver(in agent.Installation, path string) (agent.Driver, error) {
	if in.Program().Path == "" {
		return nil, hint.With(fmt.Errorf("no %s program was found", c.d.Name), fmt.Sprintf("put %s on PATH", c.d.Name))
	}
	i := slices.IndexFunc(in.Wiring.Roots, func(root string) bool { return c.UserSettings(root) == path })
	if i < 0 {
		return nil, fmt.Errorf("%s is not wired", path)
	}
	return driver{c, in.Program().Path, c.view(in.Wiring.Roots[i], in.Wiring, in.Host.Env)}, nil
}

func (d driver) BlindSpots() []string {
	return []string{d.client.Title() + " with the rest of your settings, with plugins or MCP servers, in its sandbox, or interactive"}
}

func (d driver) Troubleshoot() string {
	return "this version of " + d.client.Title() + " may have changed its hooks, or an administrator's settings may turn them off"
}

func (d driver) Run(ctx context.Context, s agent.TestSession) (agent.Transcript, error) {
	c, t := d.client, agent.Transcript{Outcomes: make([]agent.Outcome, len(s.Calls))}
	root := c.d.Root(s.Env)
	for name, content := range c.d.Copy(d.view, root) {
		path := filepath.Join(root, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return t, fmt.Errorf("cannot make a throwaway config root: %w", err)
		}
	}
	script, steps := scripted.Script{}, make([]int, len(s.Calls))
	for i, call := range s.Calls {
		step := c.Shell(call.Command)
		if call.File != "" {
			step = c.Write(call.File)
		}
		steps[i] = len(script[speakerOf(call)])
		script[speakerOf(call)] = append(script[speakerOf(call)], step)
	}
	delegation := scripted.Main.CallID(len(script[scripted.Main]))
	finished := func(callID string) {
		if callID != delegation { // which may end while the subagent's hooks run
			s.Finished(callID)
		}
	}
	script[scripted.Main] = append(script[scripted.Main], c.Delegate())
	seen, err := c.Play(ctx, Launch{Program: d.program, Dir: s.Dir, Env: s.Env, Reach: s.Reach, Finished: finished}, script)
	if err != nil {
		err = hint.With(fmt.Errorf("the client failed: %w", err), "see that "+text.Program(d.program)+" works with an empty HOME")
	}
	for i, call := range s.Calls {
		if who, step := speakerOf(call), steps[i]; step < len(seen.Results[who]) {
			result := seen.Results[who][step]
			byHook := strings.Contains(result, c.d.Blocked) // the client has no other way to say so
			t.Outcomes[i] = agent.Outcome{CallID: who.CallID(step), Failed: byHook, ByHook: byHook, Text: result, Context: seen.Told[who]}
		}
	}
	t.Tools = seen.Tools
	return t, err
}

func speakerOf(call agent.TestCall) scripted.Speaker {
	if call.BySubagent {
		return scripted.Subagent
	}
	return scripted.Main
}
