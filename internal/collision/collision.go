// Package collision finds who else is changing a file, from the present state of each checkout.
// It starts git only for a checkout that has a live session, and takes no lock there.
package collision

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/host"
	"ccx/internal/parallel"
	"ccx/internal/repo"
	"ccx/internal/sessions"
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

// Search is one checkout's view of the others.
type Search struct {
	Clone  repo.Clone
	Own    repo.Checkout
	Env    host.Env
	Roster sessions.Roster
	// Deserted also looks in the worktrees where no session is.
	Deserted bool
}

// others lists the other checkouts, with who is in each.
func (s Search) others() (all []Rival) {
	for _, c := range append(s.Clone.Linked(), s.Clone.Main()) {
		if c.GitDir != s.Own.GitDir && c.Root != "" {
			all = append(all, Rival{Checkout: c, Sessions: s.Roster.In(c)})
			slices.SortStableFunc(all[len(all)-1].Sessions, func(a, b sessions.Session) int { return cmp.Compare(a.State, b.State) })
		}
	}
	return all
}

// Company lists those that have a session.
func (s Search) Company() []Rival {
	if s.Roster.Empty() {
		return nil
	}
	return slices.DeleteFunc(s.others(), func(r Rival) bool { return len(r.Sessions) == 0 })
}

// For looks at one path, given relative to a checkout with slashes.
func (s Search) For(name string) (Finding, error) {
	var occupied, deserted []Rival
	for _, rival := range s.others() {
		switch rival.File = name; {
		case len(rival.Sessions) == 0 && (!s.Deserted || !rival.Linked()), !disk.Exists(filepath.Join(rival.Root, ".git")):
		case rival.Live():
			occupied = append(occupied, rival)
		default:
			deserted = append(deserted, rival)
		}
	}
	if len(occupied)+len(deserted) == 0 {
		return Finding{}, nil
	}
	p := path{Search: s, name: name, format: git.FormatOf(s.Clone.CommonDir)}
	if disk.IsDir(p.in(s.Own)) {
		return p.below(occupied)
	}
	found, err := p.amongLive(occupied)
	left := slices.DeleteFunc(deserted, func(r Rival) bool { return !p.seemsChanged(r.Checkout) })
	for i := range left {
		left[i].Sessions = append(left[i].Sessions, s.Roster.Unplaced()...)
	}
	uncommitted := slices.IndexFunc(found.Rivals, func(r Rival) bool { return r.Committed })
	if uncommitted < 0 {
		uncommitted = len(found.Rivals)
	}
	found.Rivals = slices.Insert(found.Rivals, uncommitted, left...)
	return found, err
}

// path is the search for one name.
type path struct {
	Search
	name   string
	format git.Format
}

func (p path) amongLive(rivals []Rival) (found Finding, err error) {
	if len(rivals) == 0 {
		return found, nil
	}
	committed, err := p.committed(append(slices.Clone(rivals), Rival{Checkout: p.Own}))
	if err != nil {
		return found, err
	}
	type answer struct {
		changed bool
		err     error
	}
	var apart []Rival
	for i, a := range parallel.Map(rivals, func(r Rival) answer {
		changed, err := p.changed(r.Checkout, committed[r.GitDir])
		return answer{changed, err}
	}) {
		if err = cmp.Or(err, a.err); a.changed {
			found.Rivals = append(found.Rivals, rivals[i])
		} else if committed[rivals[i].GitDir] != committed[p.Own.GitDir] {
			apart = append(apart, rivals[i])
		}
	}
	if len(found.Rivals) > 0 {
		found.Mine = p.mayHaveChanged(committed[p.Own.GitDir])
		return found, nil
	}
	found.Rivals = p.ahead(apart)
	return found, err
}

// committed asks one git for the file's id in each checkout's last commit, by git dir. It is "" where there is none.
func (p path) committed(all []Rival) (map[string]string, error) {
	ids := map[string]string{}
	if strings.ContainsAny(p.name, "\r\n") { // it cannot be asked for, so git status will decide
		for _, r := range all {
			ids[r.GitDir] = "unknown"
		}
		return ids, nil
	}
	var questions []string
	for _, r := range all {
		questions = append(questions, r.Head()+":"+p.name)
	}
	out, err := git.In(p.Own.Root, p.Env).FedLines(questions).Output("cat-file", "--batch-check=%(objectname)")
	for i, line := range strings.Split(out, "\n") {
		if i < len(all) && !strings.HasSuffix(line, " missing") {
			ids[all[i].GitDir] = line
		}
	}
	return ids, err
}

// changed is exact. Most files are plainly as their last commit has them, and git is asked about the rest.
func (p path) changed(c repo.Checkout, committed string) (bool, error) {
	if entry, err := p.format.LookUp(c.GitDir, p.name); err == nil && entry.ID == committed && p.matches(c, entry) {
		return false, nil
	}
	changes, err := p.status(c)
	return slices.ContainsFunc(changes, func(change git.Change) bool { return change.Path == p.name }), err
}

// mayHaveChanged gives this checkout the benefit of the doubt, so that two sessions never block each other.
func (p path) mayHaveChanged(committed string) bool {
	changed, err := p.changed(p.Own, committed)
	return changed || err != nil
}

// status leaves out a file that may differ only by its filter, which a hook must not run, and then fails.
func (p path) status(c repo.Checkout) ([]git.Change, error) {
	g := git.In(c.Root, p.Env)
	unfiltered := g.Unfiltered()
	changes, err := unfiltered.Using("--literal-pathspecs").Status(p.name)
	changes = slices.DeleteFunc(changes, func(change git.Change) bool {
		if change.Code != ".M" || !unfiltered.HasOptions() {
			return false
		}
		attribute, _ := g.Paths("check-attr", "-z", "filter", "--", change.Path)
		filtered := len(attribute) == 3 && !slices.Contains([]string{"unspecified", "unset", "lfs"}, attribute[2])
		if filtered {
			err = fmt.Errorf("only the filter %s can tell whether %s has changed", attribute[2], change.Path)
		}
		return filtered
	})
	if err != nil {
		err = fmt.Errorf("cannot look for a collision in %s: %w", c.Root, err)
	}
	return changes, err
}

// below is for a folder that is moved or removed. It minds the files that go with it.
func (p path) below(rivals []Rival) (found Finding, err error) {
	for _, rival := range rivals {
		changes, statusErr := p.status(rival.Checkout)
		if i := slices.IndexFunc(changes, func(c git.Change) bool { return disk.Exists(filepath.Join(p.Own.Root, c.Path)) }); i >= 0 {
			p.name = changes[i].Path
			mine, _ := p.status(p.Own)
			rival.File = p.name
			return Finding{[]Rival{rival}, len(mine) > 0}, nil
		}
		err = cmp.Or(err, statusErr)
	}
	return found, err
}

// ahead keeps a rival whose commits have changed the file, as opposed to one that is merely behind.
func (p path) ahead(apart []Rival) []Rival {
	if len(apart) == 0 {
		return nil
	}
	args := []string{"log", "--max-count=1", "--no-show-signature", "--no-follow", "--format=%S", "^HEAD"}
	for _, r := range apart {
		args = append(args, r.Head())
	}
	source, _ := git.In(p.Own.Root, p.Env).Using("--literal-pathspecs").Output(append(args, "--", p.name)...) // it is only for a note
	apart = slices.DeleteFunc(apart, func(r Rival) bool { return r.Head() != source })
	for i := range apart {
		apart[i].Committed = true
	}
	return apart
}
