package agent

import "ccx/internal/sys/text"

// Tool is a client's own name for one of its tools. ccx stores and shows it, but rules go by a call's Origin.
type Tool string

// Origin is the sort of tool that a call comes from.
type Origin string

// The origins. A call of a tool that needs no rule has none.
const (
	FileTool   Origin = "file-tool"
	Shell      Origin = "shell"
	Subagent   Origin = "subagent"
	Relocation Origin = "relocation" // moves the session into a worktree
)

// Call is a tool call. Which of its parts is set depends on its Origin.
type Call struct {
	ID     string // the client's, if it gives one
	Tool   Tool
	Origin Origin
	// Dir is where the call runs, absolute or relative to the session's folder. It is empty for that folder itself.
	Dir string
	// Indirect says that the client makes the call by itself, as for a command in a skill, so the model expects no news with it.
	Indirect bool
	// Background says, after a call, that what it started is still running.
	Background bool
	// MatchesLoosely says that the client may carry out an edit whose old text is not quite in the file.
	MatchesLoosely bool

	// Parameters returns all of the call that decides what it does, in a form that is the same for the same call.
	Parameters func() string

	Script   Script
	Edits    []Edit // a patch may name many files
	Dispatch Dispatch
}

// Script is what a shell tool runs.
type Script struct {
	Text    string
	Dialect text.Dialect
	// Zsh says that zsh runs it, and not bash.
	Zsh bool
}

// Edit is what a file tool does to one file.
type Edit struct {
	Path    string // as the client gives it, which may be relative
	Deletes bool
	// Plan says that it is the plan which the client has the model write in plan mode.
	Plan bool
	// Content is what the file will hold, if the call gives all of it.
	Content *string
	// Apply works that out from what the file holds now, as the client would. If both are nil, the result is unknown.
	Apply func(before string) (after string, known bool)
}

// Dispatch is the start of one or more subagents.
type Dispatch struct {
	// Shares says that they could write in the session's own checkout.
	Shares bool
	// Isolate tells the model how to repeat the call so that they cannot. It is empty if the client has no way.
	Isolate string
}
