// Package adapter makes an agent.Client from a description of one. It serves the clients whose hooks follow Claude Code's,
// or that a small plugin can make do so.
package adapter

import (
	"slices"

	"ccx/internal/agent"
	"ccx/internal/agent/scripted"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// Description is what is particular to one client. Apart from Root and the functions of Drive, any function may be nil.
type Description struct {
	Name   agent.Name // which is its program's name too
	Title  string
	Limits []string

	// Markers are the variables of which any shows that a command is an agent's.
	Markers []string
	// SessionVariable holds the session's id. If the client gives none, ccx sets it for itself.
	SessionVariable string
	Liveness        func(root, session string) agent.Liveness
	Obstacle        func(dir, worktree string) string
	StopsGitHooks   bool

	Protocol

	// Root is the config root that an environment selects, and File the one below it that has ccx's entries.
	Root  func(host.Env) string
	File  string
	Wirer Wirer
	// UserFiles lists the user's further files that can turn ccx off, and CheckUser says whether those, or File, do so.
	UserFiles func(root string, env host.Env) []string
	CheckUser func(View) []report.Check
	// ProjectFiles and CheckProject are the same for a session that starts in some folder.
	ProjectFiles []string
	CheckProject func(v View, dir string) []report.Check
	// Unseen is the ways of turning hooks off that no file shows.
	Unseen string

	Drive
}

// Protocol is how the client talks to a hook.
type Protocol struct {
	// The client's names for its events. After must follow a command that has failed too.
	Start, Prompt, Before, After agent.EventName
	// BeforeDropsContext says that the model is told nothing at Before, unless the call is refused.
	BeforeDropsContext bool
	// A reply has its refusal and its context in hookSpecificOutput, unless the client wants them at the top.
	TopLevelRefusal, TopLevelContext bool

	Tools []Tool
	// OtherTools are those that need no rule, and the model's names for any that hooks get under another.
	OtherTools []agent.Tool
	// Readers are the types of subagent that change nothing.
	Readers []string
	// UsesLoginShell says that commands run in $SHELL, and not in bash.
	UsesLoginShell bool
	// CwdFollowsCall says that a call's payload has the call's folder in place of the session's.
	CwdFollowsCall bool
	// Locate returns the file that an edit of a relative path would change, where the client searches for one.
	Locate func(dir, path string) string
}

// Drive is how to run the real client against a scripted model.
type Drive struct {
	API scripted.API
	// Launch gives the arguments and variables of a headless session that asks nothing and stays off the network.
	Launch func(Launch) (args []string, env host.Env)
	// Copy gives the files of a throwaway config root, by their names in it. They have ccx's entries, and run nothing else.
	Copy func(from View, root string) map[string][]byte
	// The calls that run a command, write a file and start a subagent.
	Shell, Write, Delegate func(string) scripted.Call
	// Blocked is how the client tells the model that a hook has refused a call.
	Blocked string
}

// Client implements agent.Client.
type Client struct{ d *Description }

// New returns the client that a description is of.
func New(d *Description) Client { return Client{d} }

// Name implements agent.Client.
func (c Client) Name() agent.Name { return c.d.Name }

// Title implements agent.Client.
func (c Client) Title() string { return c.d.Title }

// Limits implements agent.Client.
func (c Client) Limits() []string {
	return append([]string{
		"the mode ask refuses, since ccx cannot ask the user",
		"relocate has nothing to refuse, since no tool moves a session",
	}, c.d.Limits...)
}

// Obstacle implements agent.Client.
func (c Client) Obstacle(dir, worktree string) string {
	if c.d.Obstacle == nil {
		return ""
	}
	return c.d.Obstacle(dir, worktree)
}

// StopsGitHooks implements agent.Presence.
func (c Client) StopsGitHooks() bool { return c.d.StopsGitHooks }

// Caller implements agent.Presence.
func (c Client) Caller(env host.Env) agent.Caller {
	set := slices.DeleteFunc(slices.Clone(c.d.Markers), func(name string) bool { return env.Get(name) == "" || env.Get(name) == "0" })
	if len(set) == 0 {
		return agent.Caller{}
	}
	inside := c.d.Title + " (" + set[0] + " is set)"
	return agent.Caller{Inside: inside, IsAgent: true, Session: env.Get(c.d.SessionVariable), Variables: set}
}

// AgentVariables implements agent.Presence.
func (c Client) AgentVariables() []string { return c.d.Markers }

// Variables implements agent.Presence.
func (c Client) Variables(caller agent.Caller) host.Env {
	env := host.Env{c.d.SessionVariable + "=" + caller.Session}
	if caller.IsAgent {
		env = append(env, c.d.Markers[0]+"=1")
	}
	return env
}

// Liveness implements agent.Presence.
func (c Client) Liveness(env host.Env, session string) agent.Liveness {
	if c.d.Liveness == nil {
		return agent.Liveness{}
	}
	return c.d.Liveness(disk.Resolve(c.d.Root(env)), session)
}

// Program implements agent.Testing. It does not start the client: some unpack hundreds of megabytes even to print a version.
func (c Client) Program(path string, env host.Env) agent.Program {
	if path == "" {
		path, _ = env.LookPath(string(c.d.Name))
	}
	return agent.Program{Path: path}
}
