// Package effects works out what a tool call would do, without doing it.
// Rules judge the effects and never see the call's text.
package effects

import (
	"errors"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/host"
	"ccx/internal/repo"
)

// Analysis is what could be worked out about a call.
type Analysis struct {
	Effects []Effect
	// Doubt says why there may be more effects. It holds none of the call's text.
	Doubt error
}

// Setting is what an analysis needs besides the call.
type Setting struct {
	Env    host.Env
	Clones repo.Clones
	// Thorough also reports harmless git commands, and asks git about any
	// checkout. Otherwise only a primary is worth a process.
	Thorough bool
	// Shared, if set, reports whether another session is in a worktree, which makes it worth one too.
	Shared func(repo.Checkout) bool
}

// Of analyses a call.
func Of(call client.Call, setting Setting) Analysis {
	a := newAnalyser(setting)
	in := call.Input
	switch call.Tool {
	case client.Write, client.Edit, client.MultiEdit, client.NotebookEdit:
		const longestPath = 32 << 10
		if in.Path() == "" || len(in.Path()) > longestPath {
			return Analysis{Doubt: errors.New("the payload names no usable file")}
		}
		a.fileTool(call, disk.Resolve(disk.Join(call.Cwd, in.Path())))
	case client.Bash, client.Monitor, client.PowerShell:
		a.follow(call)
	case client.Agent:
		if !isolates(in.Isolation) && !argv.Word(in.SubagentType).In(readOnlyAgents) {
			a.inSession(Dispatch, call)
		}
	case client.Workflow:
		if !isolatesEveryAgent(workflowScript(call)) {
			a.inSession(Dispatch, call)
		}
	case client.EnterWorktree:
		a.inSession(Relocate, call)
	}
	return a.Analysis
}

func (a *analyser) inSession(kind Kind, call client.Call) {
	dir := disk.Resolve(call.Cwd)
	a.emit(Effect{Kind: kind, By: string(call.Tool), Path: dir, Checkout: a.find(dir)})
}
