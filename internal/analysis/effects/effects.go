// Package effects works out what a tool call would do, without doing it.
// Rules judge the effects and never see the call's text.
package effects

import (
	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Analysis is what could be worked out about a call.
type Analysis struct {
	Effects []Effect
	// Unchecked says why there may be more effects. It holds none of the call's text.
	Unchecked error
}

// Setting is what an analysis needs besides the call.
type Setting struct {
	Env    host.Env
	Clones repo.Clones
	// ProjectHooks has the command guards among others, by the common dir of their clone.
	ProjectHooks map[string]approved.Hooks
	// Thorough also reports harmless git commands, and asks git about any
	// checkout. Otherwise only a primary is worth a process.
	Thorough bool
	// Shared, if set, reports whether another session is in a worktree, which makes it worth one too.
	Shared func(repo.Checkout) bool
}

// Of analyses a call that a session makes in a folder.
func Of(call agent.Call, cwd string, setting Setting) Analysis {
	a := newAnalyser(setting, call.Origin)
	dir := cwd
	if call.Dir != "" {
		dir = disk.Join(cwd, call.Dir)
	}
	switch call.Origin {
	case agent.FileTool:
		for _, edit := range call.Edits {
			a.edit(call.Tool, dir, edit)
		}
	case agent.Shell:
		a.lookForGuarded(cwd)
		a.follow(call.Script, dir)
	case agent.Subagent:
		if call.Dispatch.Shares {
			a.inSession(Dispatch, call.Tool, dir)
		}
	case agent.Relocation:
		a.inSession(Relocate, call.Tool, dir)
	}
	return a.Analysis
}

func (a *analyser) inSession(kind Kind, tool agent.Tool, dir string) {
	dir = disk.Resolve(dir)
	a.emit(Effect{Kind: kind, By: string(tool), Path: dir, Checkout: a.find(dir)})
}
