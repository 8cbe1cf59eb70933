package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/collision"
	"ccx/internal/disk"
	"ccx/internal/effects"
	"ccx/internal/probe"
	"ccx/internal/text"
)

// Collision keeps two live sessions from changing one file.
const Collision ID = "collision"

func collides(a Action) *Ruling {
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !a.governed() || !inWorkTree || rel == "." || !a.mayCollide() {
		return nil
	}
	found := a.Rivals(filepath.ToSlash(rel))
	if len(found.Rivals) == 0 {
		return nil
	}
	// A folder may have several: one that refuses comes before one that only binds, and that before the rest.
	refusing := slices.IndexFunc(found.Rivals, func(r collision.Rival) bool { return a.binds(r) && !a.Policy().IsShared(r.File) })
	rival := found.Rivals[max(0, refusing, slices.IndexFunc(found.Rivals, a.binds))]
	name, who := rival.File, "where no other session is live"
	if len(rival.Sessions) > 0 {
		who = "which is in use by " + rival.Sessions[0].String()
	}
	note := &Ruling{Deed: Noticed, Why: fmt.Sprintf("%s also has uncommitted changes in %s, %s.", name, rival.Root, who)}
	switch {
	case rival.Committed:
		note.Why = fmt.Sprintf("%s is changed by commits that you lack, in %s, %s.", name, rival.Root, who)
		note.Next = "The call goes ahead. Expect to merge the two."
	case !a.binds(rival):
		note.Next = "The call goes ahead. Look at those changes, so as not to do the same work again."
	case found.Mine:
		note.Next = "The call goes ahead, since you have changed it too. Agree with that session on who merges."
	case a.Policy().IsShared(name):
		note.Next = "The call goes ahead, since all share this file. Keep your change small, and expect to merge."
	default:
		verb := cmp.Or(fileVerbs[a.Kind], "change")
		return &Ruling{
			Why:  fmt.Sprintf("%s would %s %s, which has uncommitted changes in %s, %s.", a.By, verb, name, rival.Root, who),
			Next: "Work on other files until that session has committed it; then this passes. To ask for that:",
			Commands: []text.Command{{a.Home.Binary(), "send", "--repo", a.Checkout.Root, rival.Root,
				"Please commit " + name + " when you can: I need to change it too."}},
		}
	}
	return note
}

// mayCollide reports whether the effect would leave a change at its path, which another checkout's could conflict with.
func (a Action) mayCollide() bool {
	if a.Kind == effects.Restore && !a.Foreign { // it only drops one
		return false
	}
	if a.Takes() {
		return !a.Missing
	}
	return !a.Tree
}

// binds reports whether the changes are a live session's. While agents are kept out of the primary, those there are a person's.
func (a Action) binds(rival collision.Rival) bool {
	return rival.Live() && (rival.Linked() || !a.Enabled(PrimaryWrite))
}

func collisionProbes() probes {
	return probes{
		probe.Edit(probe.Worktree, probe.Contested).Unlike(probe.Edit(probe.Worktree, probe.Tracked)),
		probe.Shell(probe.Worktree, "echo x > "+probe.Contested).Unlike(probe.Shell(probe.Worktree, "echo x > "+probe.Tracked)),
	}
}
