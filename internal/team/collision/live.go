package collision

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/parallel"
)

// These ask git, since their answer may refuse an edit.

// amongLive finds the rivals that have the file uncommitted or, failing those, one whose commits have changed it.
func (q query) amongLive(rivals []Rival) (found Finding, ahead []Rival, err error) {
	if len(rivals) == 0 {
		return found, nil, nil
	}
	checkouts := []repo.Checkout{q.Own}
	for _, rival := range rivals {
		checkouts = append(checkouts, rival.Checkout)
	}
	committed, err := q.committed(checkouts)
	if err != nil {
		return found, nil, err
	}
	type answer struct {
		changed bool
		err     error
	}
	answers := parallel.Map(rivals, func(r Rival) answer {
		changed, err := q.changed(r.Checkout, committed[r.GitDir])
		return answer{changed, err}
	})
	var apart []Rival
	for i, rival := range rivals {
		err = cmp.Or(err, answers[i].err)
		switch {
		case answers[i].changed:
			found.Rivals = append(found.Rivals, rival)
		case committed[rival.GitDir] != committed[q.Own.GitDir]:
			apart = append(apart, rival)
		}
	}
	if len(found.Rivals) == 0 {
		return found, q.ahead(apart), err
	}
	found.Mine = q.mayHaveChanged(committed[q.Own.GitDir])
	return found, nil, nil
}

// committed asks one git for the file's id in each checkout's last commit, by git dir. It is "" where there is none.
func (q query) committed(checkouts []repo.Checkout) (map[string]string, error) {
	ids := map[string]string{}
	if strings.ContainsAny(q.name, "\r\n") { // it cannot be asked for, so git status will decide
		for _, c := range checkouts {
			ids[c.GitDir] = "unknown"
		}
		return ids, nil
	}
	var questions []string
	for _, c := range checkouts {
		questions = append(questions, c.Head()+":"+q.name)
	}
	answers, err := git.In(q.Own.Root, q.Env).IDs(questions)
	for i, c := range checkouts {
		ids[c.GitDir] = answers[i]
	}
	return ids, err
}

// changed is exact. Most files are plainly as their last commit has them, and git is asked about the rest.
func (q query) changed(c repo.Checkout, committed string) (bool, error) {
	if entry, err := q.format.LookUp(c.GitDir, q.name); err == nil && entry.ID == committed && q.matches(c, entry) {
		return false, nil
	}
	changes, err := q.status(c)
	return slices.ContainsFunc(changes, func(change git.Change) bool { return change.Path == q.name }), err
}

// mayHaveChanged answers yes when git cannot tell, so that two sessions never block each other.
func (q query) mayHaveChanged(committed string) bool {
	changed, err := q.changed(q.Own, committed)
	return changed || err != nil
}

// status leaves out a file that may differ only by its filter, which a hook must not run, and then fails.
func (q query) status(c repo.Checkout) (sure []git.Change, err error) {
	g := git.In(c.Root, q.Env)
	unfiltered := g.Unfiltered()
	changes, err := unfiltered.Literal().Status(q.name)
	for _, change := range changes {
		if change.Code == ".M" && unfiltered.HasOptions() {
			if filter, has := filterOf(g, change.Path); has {
				err = fmt.Errorf("only the filter %s can tell whether %s has changed", filter, change.Path)
				continue
			}
		}
		sure = append(sure, change)
	}
	if err != nil {
		err = fmt.Errorf("cannot look for a collision in %s: %w", c.Root, err)
	}
	return sure, err
}

// filterOf returns a file's filter, if it is one that Unfiltered switches off.
func filterOf(g git.Runner, name string) (filter string, has bool) {
	fields, _ := g.Paths("check-attr", "-z", "filter", "--", name) // the name, the attribute and its value
	if len(fields) != 3 {
		return "", false
	}
	return fields[2], !slices.Contains([]string{"unspecified", "unset", "lfs"}, fields[2])
}

// below is for a folder that is moved or removed. It checks the files that go with it.
// Those that this checkout has changed too count only if there are no others.
func (q query) below(rivals []Rival) (found Finding, err error) {
	var all []Rival
	for _, rival := range rivals {
		changes, statusErr := q.status(rival.Checkout)
		err = cmp.Or(err, statusErr)
		for _, change := range changes {
			if disk.Exists(filepath.Join(q.Own.Root, change.Path)) {
				rival.File = change.Path
				all = append(all, rival)
			}
		}
	}
	if len(all) == 0 {
		return found, err
	}
	changes, _ := q.status(q.Own) // if git fails, no file counts as changed here
	mine := map[string]bool{}
	for _, change := range changes {
		mine[change.Path] = true
	}
	if theirs := slices.DeleteFunc(slices.Clone(all), func(r Rival) bool { return mine[r.File] }); len(theirs) > 0 {
		return Finding{Rivals: theirs}, nil
	}
	return Finding{Rivals: all, Mine: true}, nil
}

// ahead keeps a rival whose commits have changed the file, as opposed to one that is merely behind.
func (q query) ahead(apart []Rival) []Rival {
	if len(apart) == 0 {
		return nil
	}
	args := []string{"log", "--max-count=1", "--no-show-signature", "--no-follow", "--format=%S", "^HEAD"}
	for _, rival := range apart {
		args = append(args, rival.Head())
	}
	source, _ := git.In(q.Own.Root, q.Env).Literal().Output(append(args, "--", q.name)...) // it is only for a note
	for _, rival := range apart {
		if rival.Head() == source {
			rival.Committed = true
			return []Rival{rival}
		}
	}
	return nil
}
