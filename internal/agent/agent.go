// Package agent is the seam between ccx and the programs that run coding agents, which ccx calls clients.
// The rest of ccx sees only the neutral types that are defined here. Each client has a package below this one,
// and package clients lists them.
package agent

import (
	"io"

	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
)

// Name is what a client is called on the command line.
type Name string

// Client is all that ccx needs to know about one program that runs agents.
type Client interface {
	Name() Name
	// Title is its name for people.
	Title() string
	// Limits lists, for people, what ccx can do in some other client but not in this one.
	Limits() []string
	Protocol
	Presence
	Configuration
	Testing
	// Obstacle tells the model what to ask of the user, if the client may keep a session that started in dir from making or
	// using a worktree. The worktree need not exist yet. It returns "" if nothing is in the way.
	Obstacle(dir, worktree string) string
}

// Default is the client that every install wires.
type Default interface {
	Client
	Registrar
	// DecodeCall reads JSON that a person has copied: a whole payload, or a tool's parameters. tool may be "".
	DecodeCall(tool Tool, data []byte, env host.Env) (Event, error)
	// ManagedDir is where an administrator's settings are.
	ManagedDir(host.Env) string
	// UnknownEvents lists the events of Hooks that a version of the client does not know, and must not find in its settings.
	UnknownEvents(Program) []EventName
	FullVerifier(Installation) FullVerifier
}

// Protocol is how a client talks to its hooks.
type Protocol interface {
	// Hooks lists the ways in which the client can start ccx.
	Hooks() []Hook
	// Tools lists the client's tools of one origin, the most usual first.
	Tools(Origin) []Tool
	// KnownTools lists every tool that ccx has classified, including those that need no rule.
	KnownTools() []Tool
	// Decode reads the payload that a hook is given. With an error, it still returns what it could read.
	Decode(hook Hook, payload io.Reader, env host.Env) (Event, error)
	// Encode is what the hook prints in reply to an event.
	Encode(Event, Reply) []byte
	// Compose writes the payload that the client would send for a made-up event.
	Compose(Sample) []byte
}

// Mover is a client whose own tools take a session into and out of a nested worktree. Each method returns a sentence for the model.
type Mover interface {
	EnterNew(name string) string
	Enter(path string) string
	// Leave takes it back to the primary, and keeps the worktree.
	Leave() string
}

// Presence is how a client shows that it is running.
type Presence interface {
	// Caller says what an environment shows of this client. It is zero if it shows nothing.
	Caller(host.Env) Caller
	// AgentVariables lists variables of which at least one is set, and not empty, in every command of an agent's.
	AgentVariables() []string
	// Variables is the reverse of Caller: the environment that shows a caller.
	Variables(Caller) host.Env
	// Liveness says what, besides its process, shows that a session is alive. env is a hook's.
	Liveness(env host.Env, session string) Liveness
	// StopsGitHooks reports whether the client turns git's hooks folder off for its agents' commands.
	StopsGitHooks() bool
}

// Registrar is a client that keeps records of its sessions and of the worktrees that it makes.
type Registrar interface {
	// Sessions reads what the client has recorded about its sessions. roots are the config roots that install wired.
	// It leaves unread each file that hasEnded accepts.
	Sessions(env host.Env, roots []string, hasEnded func(path string) bool) []Record
	// KeepsRecord reports whether Sessions would find the session that has started a hook.
	KeepsRecord(env host.Env) bool
	// BranchesFor lists the names that the client gives the branch of a worktree that it makes in a folder of some name.
	BranchesFor(folder string) []string
	// LockHolder reads the reason of a git worktree lock. If the client took that lock, it returns the process that did.
	LockHolder(reason string) (Process, bool)
	// FakeSessions writes records into a throwaway config root, and returns the environment in which Sessions finds them.
	FakeSessions(root string, records []Record) (host.Env, error)
}

// Configuration is the files that tell a client to start ccx.
type Configuration interface {
	// Roots lists the user's config roots, with those of wired that still exist, and the folders that only look like one.
	Roots(h host.Host, wired []string) ([]string, []report.RejectedRoot)
	// UserSettings is the file, behind any symlinks, that holds ccx's entries for a config root.
	UserSettings(root string) string
	// ProjectSettings lists the further files that a session loads if it starts in dir.
	ProjectSettings(dir string) []string

	// Wire works out how a user's settings file must change to start ccx. It writes nothing.
	Wire(WiredFile, Wiring, host.Env) (Rewrite, error)
	// Unwire does the same for taking out the entries of the ccx at binary.
	Unwire(file WiredFile, binary string) (Rewrite, error)
	// Verifier checks the wiring without running the user's hooks.
	Verifier(Installation) Verifier
	// Protects returns the settings file that a change would reach, if that file can turn ccx off.
	Protects(Change, Wiring, host.Env) (SettingsFile, bool)
}

// Testing is what the doctor needs to fire the rules as a client would.
type Testing interface {
	// Program is the client at path, with its version if ccx depends on that. Given "", it looks in the usual places.
	Program(path string, env host.Env) Program
	// Simulator and Driver go by a user's settings file. Those of two files are deeply equal if they would act alike.
	Simulator(in Installation, settings string) Simulator
	Driver(in Installation, settings string) (Driver, error)
}
