// Package effects works out what a tool call would do, without doing it.
// Rules judge the effects and never see the call's text.
package effects

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/host"
	"ccx/internal/jsonfile"
	"ccx/internal/repo"
)

// Kind is a sort of effect.
type Kind string

// The kinds of effect.
const (
	none Kind = ""
	Run  Kind = "run" // a git command that does none of the below

	Write   Kind = "write"   // makes or changes the file at Path
	Move    Kind = "move"    // takes Path to another place
	Remove  Kind = "remove"  // deletes Path
	Restore Kind = "restore" // has git put another version of a named file in place

	Switch   Kind = "switch"    // points HEAD elsewhere
	Rename   Kind = "rename"    // renames the checked-out branch
	Commit   Kind = "commit"    // changes the history of the checked-out branch
	Discard  Kind = "discard"   // overwrites uncommitted work, the index or the stash
	StageAll Kind = "stage-all" // stages files without naming them
	Bypass   Kind = "bypass"    // keeps git from running its hooks

	RemoveWorktree Kind = "remove-worktree" // has git remove or move the worktree at Path
	ForceWorktree  Kind = "force-worktree"  // has ccx remove a worktree of the clone at Path, whatever is in it

	Install  Kind = "install"  // installs or uninstalls ccx
	Dispatch Kind = "dispatch" // starts an agent that shares the checkout and can write
	Relocate Kind = "relocate" // moves the session into a worktree
)

// Effect is one thing that a tool call would do.
type Effect struct {
	Kind    Kind
	By      string   // the tool, program or git verb, in ccx's own words
	Options []string // of a git verb, without their values
	// Path is resolved: the file, or the folder acted in. A name in it may be
	// argv.Unknown. It is "" if not even the checkout can be known.
	Path     string
	Checkout repo.Checkout // the innermost one; zero outside any

	Tree    bool      // it reaches all that is below Path
	Missing bool      // nothing is at Path before the call
	Result  argv.Text // what the file would hold afterwards
	Foreign bool      // a Restore takes it from another commit than HEAD
	Means   string    // how a Bypass does it, in ccx's own words
	Careful bool      // git would itself refuse a RemoveWorktree that lost uncommitted work
	Global  bool      // it is not tied to a repository
}

// Shown is the path for people.
func (e Effect) Shown() string { return argv.Word(e.Path).Shown() }

// Takes reports whether the effect takes Path away.
func (e Effect) Takes() bool { return e.Kind == Remove || e.Kind == Move || e.Kind == RemoveWorktree }

// Works reports whether the effect is work in its checkout, as opposed to something done to the checkout or beside it.
func (e Effect) Works() bool {
	return slices.Contains([]Kind{Write, Move, Remove, Restore, Switch, Rename, Commit, Discard, StageAll}, e.Kind)
}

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

// readOnlyAgents are the built-in subagents that have no tool to write with.
const readOnlyAgents = "Explore Plan"

// Of analyses a call.
func Of(call client.Call, setting Setting) Analysis {
	a := newAnalyser(setting)
	switch in := call.Input; call.Tool {
	case client.Write, client.Edit, client.MultiEdit, client.NotebookEdit:
		const longestPath = 32 << 10
		if in.Path() == "" || len(in.Path()) > longestPath {
			return Analysis{Doubt: errors.New("the payload names no usable file")}
		}
		path := disk.Resolve(disk.Join(call.Cwd, in.Path()))
		checkout, _ := repo.Find(filepath.Dir(path))
		a.changed(Effect{Kind: Write, By: string(call.Tool), Path: path, Checkout: checkout, Result: edited(path, in)})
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

func isolates(isolation string) bool { return isolation == "worktree" || isolation == "remote" }

// edited is what a file tool would leave in a file.
func edited(path string, in client.Input) argv.Text {
	if in.Content != nil {
		return argv.Fixed(argv.Word(*in.Content))
	}
	return func() argv.Word {
		data, err := disk.Read(path, disk.MaxText)
		if data, _, _ = jsonfile.Decode(data); err != nil && !disk.Absent(err) {
			return argv.Unknown
		}
		// The client matches text whatever its line ends.
		lf := strings.NewReplacer("\r\n", "\n").Replace
		content := lf(string(data))
		for _, edit := range append(in.Edits, in.Replacement)[:max(1, len(in.Edits))] {
			old, count := lf(edit.Old), 1
			if !strings.Contains(content, old) { // it takes curly quotes for straight ones too
				old = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(old)
			}
			if edit.All && old != "" {
				count = strings.Count(content, old)
			}
			if !strings.Contains(content, old) || count*len(edit.New) > disk.MaxText {
				return argv.Unknown
			}
			content = strings.Replace(content, old, edit.New, count)
		}
		return argv.Word(content)
	}
}
