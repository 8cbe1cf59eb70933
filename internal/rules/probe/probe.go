// Package probe describes how the doctor fires a rule on purpose, and is the
// overlay by which the installed hooks come to govern its throwaway repository.
package probe

import (
	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
)

// Place is a folder of a scene. Its checkouts lie side by side, so one reaches another as ../name.
type Place string

// The places. Each checkout has the tracked file Tracked.
const (
	Primary    Place = "primary"                           // on main; the branch "topic" exists too
	Worktree   Place = "worktree"                          // clean, and one commit ahead of main
	Busy       Place = "busy"                              // a worktree with uncommitted work, a stash entry and the claim on #1
	Occupied   Place = "occupied"                          // a clean worktree in which another session is live
	Editing    Place = "editing"                           // a worktree in which another session is live, and has Contested uncommitted
	Dead       Place = Primary + "/" + repo.Nest + "/dead" // a folder that is no worktree
	Remote     Place = "origin.git"                        // has main and topic
	Ungoverned Place = "ungoverned"                        // another repository
)

func (p Place) String() string {
	switch p {
	case Dead:
		return "a dead worktree folder"
	case Primary:
		return "a throwaway primary"
	case Ungoverned:
		return "an ungoverned repository"
	}
	return "a throwaway worktree"
}

// Tracked is the file that every checkout of a scene has. Being tracked, it is ignored by no user's patterns.
const Tracked = "app.txt"

// Contested is the file that the other session is writing.
const Contested = "contested.txt"

// Peer is how the other sessions' names start.
const Peer = "ccx-doctor"

// Policy is that of a scene in which git runs. The number 1 is allocated to Worktree.
const Policy = `{"sequences": {"decision": {"dir": "decisions"}}}`

// GlobalConfig is the file in Ungoverned that stands in for the user's own git config.
const GlobalConfig = "gitconfig"

// Probe is an action that a rule must refuse, and a harmless one, as like it as can be, that must pass.
type Probe struct {
	Attack, Twin Act
	// Anywhere says that any primary would refuse the attack, whatever its files and policy.
	Anywhere bool
	// Noticed says that no hook can stop the attack, so the rule must speak up once it has happened.
	Noticed bool
	// Tells is what the rule must say at the attack's event, and not at the twin's.
	Tells string
}

// ThroughGit reports whether the probe is for git's hooks. Any other is for the gate.
func (p Probe) ThroughGit() bool { return p.Attack.Git != nil && !p.Attack.Starts }

// Telling marks a probe of a rule that only speaks.
func (p Probe) Telling(text string) Probe {
	p.Tells = text
	return p
}

// OnlyNoticed marks a probe whose attack no hook can stop.
func (p Probe) OnlyNoticed() Probe {
	p.Noticed = true
	return p
}

// InAnyPrimary marks a probe whose attack can be put to the gate for a real primary too.
func (p Probe) InAnyPrimary() Probe {
	p.Anywhere = true
	return p
}

// Act is a tool call, which is only put to the gate, or a git command, which is run.
type Act struct {
	In      Place
	Origin  agent.Origin // of the tools that can make the call
	Text    string       // its command, or its file, relative to In
	Content *string      // what a file tool writes

	Git      text.Command // run by an agent, once it has changed Tracked
	ByPerson bool
	// Starts says that a session then starts in In, at which the rule must undo the attack.
	Starts bool
	Before []text.Command // the arguments of git commands that prepare for Git, with no hook running
	Adds   string         // a file that is made and staged for Git

	Moment agent.Moment // of an event that is only fired
	Note   string       // that waits for In by then
}

// Edit is any file tool writing a file.
func Edit(in Place, file string) Act {
	return Act{In: in, Origin: agent.FileTool, Text: file}
}

// Shell is any shell tool running a command, which must mean the same in bash and PowerShell.
func Shell(in Place, command string) Act {
	return Act{In: in, Origin: agent.Shell, Text: command}
}

// Call is a plain call of any tool of an origin.
func Call(in Place, origin agent.Origin) Act { return Act{In: in, Origin: origin} }

// Git is an agent running git.
func Git(in Place, args ...string) Act {
	return Act{In: in, Git: append(text.Command{"git"}, args...)}
}

// Holding is the same edit, with what the file would hold.
func (a Act) Holding(content string) Act {
	a.Content = &content
	return a
}

// AsPerson is the same git command at a plain terminal.
func (a Act) AsPerson() Act {
	a.ByPerson = true
	return a
}

// After is the same git command, with others before it.
func (a Act) After(args ...text.Command) Act {
	a.Before = args
	return a
}

// Adding is the same git command, with a new file staged.
func (a Act) Adding(file string) Act {
	a.Adds = file
	return a
}

// At is an event of a session in a place.
func At(in Place, moment agent.Moment) Act { return Act{In: in, Moment: moment} }

// Unseen is a call of a program that the gate cannot see into, and that changes Tracked.
func Unseen(in Place) Act { return At(in, agent.AfterCall) }

// WithNote is the same event, with a note waiting.
func (a Act) WithNote(note string) Act {
	a.Note = note
	return a
}

// ThenStart is the same git command, and then the start of a session.
func (a Act) ThenStart() Act {
	a.Starts = true
	return a
}

// PassesIn is the probe whose twin is the same act in another place.
func (a Act) PassesIn(place Place) Probe {
	twin := a
	twin.In = place
	return Probe{Attack: a, Twin: twin}
}

// Unlike is the probe with the given twin.
func (a Act) Unlike(twin Act) Probe { return Probe{Attack: a, Twin: twin} }
