package claude

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccx/internal/agent"
	"ccx/internal/agent/claude/driver"
	"ccx/internal/agent/claude/protocol"
	"ccx/internal/agent/claude/settings"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

const driveTimeout = time.Minute

// realClient implements agent.Driver for one settings file.
type realClient struct {
	program  string
	settings []byte   // what is left of the user's once they are safe to run
	env      host.Env // the harmless part of the user's
}

// canStart fails if the client cannot be started, or not without reaching beyond this machine.
func canStart(in agent.Installation) error {
	program := in.Program()
	switch {
	case program.Path == "":
		return hint.With(errors.New("no claude program was found"), "put claude on PATH, or name it with --client-path PATH")
	case program.Err != nil:
		return hint.With(fmt.Errorf("%s does not work: %w", program.Path, program.Err),
			"name a working client with --client-path PATH")
	}
	for _, managed := range settings.ManagedSettings(in.ManagedDir) {
		data, _ := disk.Read(managed, disk.MaxText) // what cannot be read here cannot be by the client either
		if outward := settings.Neutralise(data, Owns(in.Wiring.Binary)).Outward; len(outward) > 0 {
			const cause = "the client was not started, because %s sets %s, which no throwaway config root can undo"
			return hint.With(fmt.Errorf(cause, managed, text.Some(outward, 5)),
				"ask a real session to edit a file in the primary, and see that it is refused")
		}
	}
	return nil
}

// Driver implements agent.Testing.
func (Client) Driver(in agent.Installation, path string) (agent.Driver, error) {
	if err := canStart(in); err != nil {
		return nil, err
	}
	data, err := disk.Read(path, disk.MaxText)
	if err != nil && !disk.Absent(err) {
		return nil, err
	}
	harmless := slices.DeleteFunc(slices.Clone(in.Host.Env), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return !settings.IsPlainSwitch(name, value) && !strings.EqualFold(name, "CLAUDE_CODE_GIT_BASH_PATH")
	})
	return realClient{in.Program().Path, settings.Neutralise(data, Owns(in.Wiring.Binary)).Bytes, harmless}, nil
}

func (realClient) BlindSpots() []string {
	return []string{
		"whether the client accepts the helper, plugin and provider settings that its copy lacks: see claude doctor",
		"the client with project settings, plugins or MCP servers, or interactive",
	}
}

func (realClient) Troubleshoot() string {
	return "look for Invalid settings in `claude doctor`, and for managed settings that turn hooks off"
}

func (c realClient) Run(ctx context.Context, s agent.TestSession) (agent.Transcript, error) {
	t := agent.Transcript{Outcomes: make([]agent.Outcome, len(s.Calls))}
	// Naming the root also keeps the client from the login that the system's keychain holds for the usual one.
	root := filepath.Join(s.Env.UserHome(), ".claude")
	if err := errors.Join(os.Mkdir(root, 0o700), os.WriteFile(filepath.Join(root, "settings.json"), c.settings, 0o600)); err != nil {
		return t, fmt.Errorf("cannot make a throwaway config root: %w", err)
	}
	env := slices.Concat(s.Env, host.Env{"CLAUDE_CONFIG_DIR=" + root, "CLAUDE_CODE_TMPDIR=" + s.Env.UserHome()}, c.env)
	// The client would look for bash beside a git that is not on this PATH.
	if sh, found := s.Env.LookPath("sh"); found && runtime.GOOS == "windows" {
		env = append(env, "CLAUDE_CODE_GIT_BASH_PATH="+filepath.Join(filepath.Dir(sh), "bash.exe"))
	}
	seen, err := driver.Session{Program: c.program, Dir: s.Dir, Env: env, ID: s.ID}.Run(ctx, scriptFor(s.Calls), driveTimeout)
	if err != nil {
		next := "see that " + text.Program(c.program) + " works with an empty HOME, or name another with --client-path PATH"
		err = hint.With(fmt.Errorf("the client failed: %w", err), next)
	}
	steps := map[driver.Conversation]int{}
	for i, call := range s.Calls {
		who := conversationOf(call)
		if step := steps[who]; step < len(seen.Outcomes[who]) {
			o := seen.Outcomes[who][step]
			byHook := o.Failed && strings.Contains(o.Text, string(protocol.PreToolUse)) // the client has no other way to say so
			t.Outcomes[i] = agent.Outcome{CallID: driver.CallID(who, step), Failed: o.Failed, ByHook: byHook, Text: o.Text}
			t.Outcomes[i].Context = seen.Context[who]
		}
		steps[who]++
	}
	t.Tools = seen.Tools
	if i := slices.Index(t.Tools, protocol.Task); i >= 0 {
		t.Tools[i] = protocol.Agent
	}
	return t, err
}

const subagent driver.Conversation = "subagent"

func conversationOf(call agent.TestCall) driver.Conversation {
	if call.BySubagent {
		return subagent
	}
	return driver.Main
}

// scriptFor has the main agent make its own calls, and then start the subagent.
func scriptFor(calls []agent.TestCall) driver.Script {
	script := driver.Script{}
	for _, call := range calls {
		step := driver.Bash(call.Command)
		if call.File != "" {
			step = driver.Write(call.File)
		}
		script[conversationOf(call)] = append(script[conversationOf(call)], step)
	}
	script[driver.Main] = append(script[driver.Main], driver.Agent(subagent, ""))
	return script
}
