package rules

import (
	"fmt"

	"ccx/internal/collision"
	"ccx/internal/config"
	"ccx/internal/effects"
	"ccx/internal/home"
	"ccx/internal/repo"
	"ccx/internal/sessions"
)

// Action is an effect with what rules need to know of its place.
type Action struct {
	effects.Effect
	Facts
	Home      home.Dir
	Clones    repo.Clones
	Clone     repo.Clone // zero unless the effect is in a governed repository
	InPrimary bool
}

// Facts answers the questions about one effect that cost a file or a process, so only a rule that needs one asks.
type Facts interface {
	Policy() config.Config
	// PolicyFiles is where the clone's policy is, before and behind any symlink.
	PolicyFiles() []string
	// Ignored reports whether git ignores the path.
	Ignored() bool
	// Unignored lists the files at or below the path that git does not ignore, relative to the checkout.
	Unignored() []string
	// Modified reports whether the file differs from the last commit.
	Modified() bool
	// DeadWorktree returns the dead worktree folder that holds a path of the primary, or "".
	DeadWorktree(path string) string
	// Unsaved returns a worktree with uncommitted work that would go with the path, and how many files have it.
	Unsaved() (root string, files int)
	// Occupied returns a worktree that would go with the path, and the other sessions that are in it.
	Occupied() (root string, by []sessions.Session)
	// Peers lists the other sessions that are in the effect's checkout.
	Peers() []sessions.Session
	// Rivals returns the other checkouts that have changed a file, given relative to the effect's.
	Rivals(name string) collision.Finding
	// Enabled reports whether another rule is on.
	Enabled(ID) bool
	// Disarms returns the client's settings file in which the effect would turn ccx off, and how.
	Disarms() (file, how string)
}

func (a Action) governed() bool { return a.Clone.CommonDir != "" }

var fileVerbs = map[effects.Kind]string{effects.Write: "change", effects.Move: "move", effects.Remove: "delete"}

// inPrimary refuses an action if it lands in the primary.
func (a Action) inPrimary(would string) *Ruling {
	if !a.InPrimary {
		return nil
	}
	why := fmt.Sprintf("%s would %s %s, the primary checkout that other sessions share.", a.By, would, a.Clone.Name())
	if dead := a.DeadWorktree(a.Path); dead != "" {
		why = fmt.Sprintf("%s is a dead worktree folder: it has no .git, so it is part of the primary. "+
			"Copy out what you need; deleting it passes. As it is, %s", dead, why)
	}
	return &Ruling{Why: why, Next: "Do it in a worktree of your own.", Worktree: true}
}
