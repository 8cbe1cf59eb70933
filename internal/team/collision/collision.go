// Package collision finds who else is changing a file, from the present state of each checkout.
// It starts git only for a checkout that has a live session, and takes no lock there.
package collision

import (
	"path/filepath"
	"slices"
	"sync"

	"ccx/internal/agent/sessions"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Rival is another checkout that has changed the file.
type Rival struct {
	repo.Checkout
	Sessions  []sessions.Session // that are or may be there, the live ones first
	File      string             // that it has changed, which lies below the path if that is a folder
	Committed bool               // the change is only in commits that this checkout lacks
}

// Live reports whether a session is surely there.
func (r Rival) Live() bool { return len(r.Sessions) > 0 && r.Sessions[0].State == sessions.Live }

// Finding is who else has changed a file, the uncommitted and the live first.
type Finding struct {
	Rivals []Rival
	// Mine says that this checkout has the file uncommitted too. It is only looked into when that matters.
	Mine bool
}

// Search is one checkout's view of the others, for one call. It asks each index, and git, about all of Names at once.
type Search struct {
	Clone  repo.Clone
	Own    repo.Checkout
	Env    host.Env
	Roster sessions.Roster
	// Deserted also looks in the worktrees where no session is.
	Deserted bool
	// Names lists every path that For will be given.
	Names []string

	names   func() []string // Names, as git spells them
	others  func() []Rival
	format  func() git.Format
	commits func() (map[string]string, error)
	indexes map[string]func() map[string]git.Entry // by git dir
}

// Ready returns the search, ready for use. It reads nothing until it is asked.
func (s Search) Ready() *Search {
	s.names = sync.OnceValue(func() (names []string) {
		for _, name := range s.Names {
			names = append(names, gitName(s.Own.Root, name))
		}
		return names
	})
	s.others = sync.OnceValue(s.listOthers)
	s.format = sync.OnceValue(func() git.Format { return git.FormatOf(s.Clone.CommonDir) })
	s.commits = sync.OnceValues(s.readCommits)
	return &s
}

// listOthers lists the other checkouts, with who is in each. The primary comes last, since its changes may be a person's.
func (s *Search) listOthers() (all []Rival) {
	s.indexes = map[string]func() map[string]git.Entry{}
	for _, c := range append(s.Clone.Linked(), s.Clone.Main(), s.Own) {
		s.indexes[c.GitDir] = sync.OnceValue(func() map[string]git.Entry { return s.format().LookUp(c.GitDir, s.names()...) })
		if c.GitDir != s.Own.GitDir && c.Root != "" {
			all = append(all, Rival{Checkout: c, Sessions: liveFirst(s.Roster.In(c))})
		}
	}
	return all
}

func liveFirst(all []sessions.Session) []sessions.Session {
	var live, unsure []sessions.Session
	for _, s := range all {
		if s.State == sessions.Live {
			live = append(live, s)
		} else {
			unsure = append(unsure, s)
		}
	}
	return append(live, unsure...)
}

// HasCompany reports whether a session is in another checkout.
func (s *Search) HasCompany() bool {
	return !s.Roster.Empty() && slices.ContainsFunc(s.others(), func(r Rival) bool { return len(r.Sessions) > 0 })
}

// For looks at one path, given relative to a checkout with slashes.
func (s *Search) For(name string) (Finding, error) {
	name = gitName(s.Own.Root, name)
	var occupied, deserted []Rival
	for _, rival := range s.others() {
		rival.File = name
		minded := len(rival.Sessions) > 0 || s.Deserted && rival.Linked()
		switch {
		case !minded || !disk.Exists(filepath.Join(rival.Root, ".git")):
		case rival.Live():
			occupied = append(occupied, rival)
		default:
			deserted = append(deserted, rival)
		}
	}
	if len(occupied)+len(deserted) == 0 {
		return Finding{}, nil
	}
	q := query{Search: s, name: name}
	if disk.IsDir(q.in(s.Own)) {
		return q.below(occupied)
	}
	found, ahead, err := q.amongLive(occupied)
	for _, rival := range deserted {
		if q.seemsChanged(rival.Checkout) {
			rival.Sessions = slices.Concat(rival.Sessions, s.Roster.Unplaced())
			found.Rivals = append(found.Rivals, rival)
		}
	}
	found.Rivals = append(found.Rivals, ahead...)
	return found, err
}

// query is the search for one name.
type query struct {
	*Search
	name string
}

func (q query) in(c repo.Checkout) string { return filepath.Join(c.Root, q.name) }

// entry is what a checkout's index says of the name, unless only git can tell.
func (q query) entry(c repo.Checkout) (entry git.Entry, known bool) {
	entry, known = q.indexes[c.GitDir]()[q.name]
	return entry, known
}
