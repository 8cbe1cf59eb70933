// Package effects works out what a tool call would do, without doing it.
// Rules judge the effects and never see the call's text.
package effects

import (
	"regexp"
	"strings"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/shell"
)

// Kind is a sort of effect.
type Kind int

// The kinds of effect.
const (
	none     Kind = iota
	Write         // changes the file at Path
	Switch        // points HEAD elsewhere, or renames its branch
	Commit        // adds to the history of the checked-out branch
	Discard       // overwrites uncommitted work, the index or the stash
	Dispatch      // starts an agent that shares the checkout and can write
	Relocate      // moves the session into a worktree
)

// Effect is one thing that a tool call would do.
type Effect struct {
	Kind     Kind
	By       string        // the tool or git verb, in ccx's own words
	Path     string        // resolved: the file written, or the folder acted in
	Checkout repo.Checkout // the innermost one; zero outside any
}

// Analysis is what could be worked out about a call.
type Analysis struct {
	Effects []Effect
	// Doubt says why there may be more effects. It holds none of the call's text.
	Doubt string
}

// readOnlyAgents are the built-in subagents that have no tool to write with.
var readOnlyAgents = map[string]bool{"Explore": true, "Plan": true}

// Of analyses a call. It reports git's effects only for the checkouts that
// watched accepts, because working them out may need git itself.
func Of(call client.Call, env host.Env, watched func(repo.Checkout) bool) Analysis {
	switch in := call.Input; call.Tool {
	case client.Write, client.Edit, client.MultiEdit, client.NotebookEdit:
		const longestPath = 32 << 10
		if in.Path() == "" || len(in.Path()) > longestPath {
			return Analysis{Doubt: "the payload names no usable file"}
		}
		return at(Write, call.Tool, disk.Join(call.Cwd, in.Path()))
	case client.Bash, client.Monitor:
		return ofScript(in.Command, call.Cwd, env, watched)
	case client.Agent:
		if !isolates(in.Isolation) && !readOnlyAgents[in.SubagentType] {
			return at(Dispatch, call.Tool, call.Cwd)
		}
	case client.Workflow:
		if !isolatesEveryAgent(workflowScript(call)) {
			return at(Dispatch, call.Tool, call.Cwd)
		}
	case client.EnterWorktree:
		return at(Relocate, call.Tool, call.Cwd)
	}
	return Analysis{}
}

func at(kind Kind, tool client.Tool, path string) Analysis {
	path = disk.Resolve(path)
	checkout, _ := repo.Find(path)
	return Analysis{Effects: []Effect{{Kind: kind, By: string(tool), Path: path, Checkout: checkout}}}
}

func isolates(isolation string) bool { return isolation == "worktree" || isolation == "remote" }

func ofScript(script, cwd string, env host.Env, watched func(repo.Checkout) bool) Analysis {
	a := &analyser{env: env, watched: watched}
	a.tracer = shell.NewTracer(a.visit)
	if err := a.tracer.Run(script, cwd, env); err != nil && regexp.MustCompile(`\bgit\b`).MatchString(script) {
		// What follows a colon is the parser's message, which quotes the command.
		cause, _, _ := strings.Cut(err.Error(), ":")
		a.doubt(cause)
	}
	return a.Analysis
}
