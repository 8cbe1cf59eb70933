package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/team/collision"
)

// Collision keeps two live sessions from changing one file.
const Collision ID = "collision"

func collides(a Action) *Verdict {
	rel, inWorkTree := disk.Within(a.Checkout.Root, a.Path)
	if !a.governed() || !inWorkTree || rel == "." || !a.mayCollide() {
		return nil
	}
	found := a.rivalsFor(filepath.ToSlash(rel))
	if len(found.Rivals) == 0 {
		return nil
	}
	// There may be several: one that refuses comes before one that only binds, and that before the rest.
	refusing := slices.IndexFunc(found.Rivals, func(r collision.Rival) bool { return a.clashesWith(r, found.Mine) })
	rival := found.Rivals[max(0, refusing, slices.IndexFunc(found.Rivals, a.binds))]
	name, who := rival.File, "where no other session is live"
	if len(rival.Sessions) > 0 {
		who = "which is in use by " + rival.Sessions[0].String()
	}
	note := &Verdict{Decision: receipts.Noticed, Why: fmt.Sprintf("%s also has uncommitted changes in %s, %s.", name, rival.Root, who)}
	switch {
	case rival.Committed:
		note.Why = fmt.Sprintf("%s is changed by commits that you lack, in %s, %s.", name, rival.Root, who)
		note.Next = "The call goes ahead. Expect to merge the two."
	case !a.binds(rival):
		note.Next = "The call goes ahead. Look at those changes, so as not to do the same work again."
	case refusing < 0 && found.Mine:
		note.Next = "The call goes ahead, since you have changed it too. Agree with that session on who merges."
	case a.policy().IsShared(name):
		note.Next = "The call goes ahead, since all share this file. Keep your change small, and expect to merge."
	case refusing < 0:
		note.Next = "The call goes ahead, since your edit and theirs would merge cleanly. Look at theirs, in case the two interact."
	default:
		verb := cmp.Or(fileVerbs[a.Kind], "change")
		return &Verdict{
			Why: fmt.Sprintf("%s would %s %s, which has uncommitted changes in %s, %s.", a.By, verb, name, rival.Root, who),
			Next: a.clashReason() + " Work on something else until that session has committed it. " +
				"Then this passes, and git merges the two later. To ask for that:",
			Commands: []text.Command{{a.Home.Binary(), "send", "--repo", a.Checkout.Root, rival.Root,
				"Please commit " + name + " when you can: I need to change it too."}},
		}
	}
	return note
}

// clashesWith reports whether the effect must wait for a rival. mine says that this checkout has changed the file too.
func (a Action) clashesWith(rival collision.Rival, mine bool) bool {
	if !a.binds(rival) || rival.Committed || a.policy().IsShared(rival.File) {
		return false
	}
	result, known := a.content()
	if !known {
		return !mine // or each session would block the other for ever
	}
	search := a.search()
	return search.Overlaps(rival, result) && (!mine || !search.InConflict(rival))
}

// content is what the effect would leave in its file, if it writes one and that is known.
func (a Action) content() (content []byte, known bool) {
	if a.Kind != effects.Write {
		return nil, false
	}
	result := a.Result.Read()
	return []byte(result), result.Exact()
}

func (a Action) clashReason() string {
	if _, known := a.content(); known || a.Kind != effects.Write {
		return "The two changes overlap."
	}
	return "ccx cannot tell what this would leave in the file; an edit that keeps clear of their lines passes with a file tool."
}

// The limits of the search, for one call. Past them the call is unchecked, while what the other rules have said still stands.
const (
	mostSearched = 200
	searchTime   = 5 * time.Second
)

// search looks in a worktree that nobody is in only for a file tool, since a script may write thousands of files.
func (a Action) search() *collision.Search {
	return a.searches.get(a.Checkout.Root, func() *collision.Search {
		search := collision.Search{Clone: a.Clone, Own: a.Checkout, Env: a.Host.Env, Roster: a.roster()}
		search.Deserted = a.Origin == agent.FileTool || len(search.Roster.Unplaced()) > 0
		rule, _ := Find(Collision)
		for _, e := range a.Effects {
			rel, inside := disk.Within(a.Checkout.Root, e.Path)
			name := filepath.ToSlash(rel)
			if inside && len(search.Names) < mostSearched && slices.Contains(rule.on, e.Kind) && !slices.Contains(search.Names, name) {
				search.Names = append(search.Names, name)
			}
		}
		return search.Ready()
	})
}

// rivalsFor returns the other checkouts that have changed a file, given relative to the effect's.
func (a Action) rivalsFor(name string) collision.Finding {
	search := a.search()
	switch {
	case !argv.Word(name).Exact() || !search.Deserted && !search.HasCompany():
	case !slices.Contains(search.Names, name):
		a.unsure(fmt.Errorf("the command changes more than %d files, too many to look for collisions", mostSearched))
	case a.Host.Now().Sub(a.started) > searchTime:
		a.unsure(fmt.Errorf("looking for collisions takes more than %v", searchTime))
	default:
		return a.rivals.get(a.Path, func() collision.Finding {
			found, err := search.For(name)
			a.unsure(err)
			return found
		})
	}
	return collision.Finding{}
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
	write, _ := Find(PrimaryWrite)
	return rival.Live() && (rival.Linked() || a.StandingOf(write, a.Clone, a.policy()).Mode != policy.Deny)
}

func collisionProbes() probes {
	return probes{
		probe.Edit(probe.Worktree, probe.Contested).Unlike(probe.Edit(probe.Worktree, probe.Tracked)),
		probe.Shell(probe.Worktree, "echo x > "+probe.Contested).Unlike(probe.Shell(probe.Worktree, "echo x > "+probe.Tracked)),
	}
}
