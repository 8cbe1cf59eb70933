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
	ids, err := q.commits()
	if err != nil {
		return found, nil, err
	}
	committed := func(c repo.Checkout) string {
		if id, asked := ids[c.Head()+":"+q.name]; asked {
			return id
		}
		return "unknown" // so git status will decide
	}
	type answer struct {
		changed bool
		err     error
	}
	answers := parallel.Map(rivals, func(r Rival) answer {
		changed, err := q.changed(r.Checkout, committed(r.Checkout))
		return answer{changed, err}
	})
	var apart []Rival
	for i, rival := range rivals {
		err = cmp.Or(err, answers[i].err)
		switch {
		case answers[i].changed:
			found.Rivals = append(found.Rivals, rival)
		case committed(rival.Checkout) != committed(q.Own):
			apart = append(apart, rival)
		}
	}
	if len(found.Rivals) == 0 {
		return found, q.ahead(apart), err
	}
	found.Mine = q.mayHaveChanged(committed(q.Own))
	return found, nil, nil
}

// readCommits asks one git for each name's id in the last commit of each checkout that has a live session, and of this one.
// An id is "" where there is no such file.
func (s *Search) readCommits() (map[string]string, error) {
	var questions []string
	for _, c := range append(slices.Clone(s.others()), Rival{Checkout: s.Own}) {
		for _, name := range s.names() {
			if (c.Live() || c.Checkout == s.Own) && !strings.ContainsAny(name, "\r\n") { // git takes a question for each line
				questions = append(questions, c.Head()+":"+name)
			}
		}
	}
	answers, err := git.In(s.Own.Root, s.Env).IDs(questions)
	ids := make(map[string]string, len(questions))
	for i, question := range questions {
		ids[question] = answers[i]
	}
	return ids, err
}

// changed is exact. Most files are plainly as their last commit has them, and git is asked about the rest.
func (q query) changed(c repo.Checkout, committed string) (bool, error) {
	if entry, known := q.entry(c); known && entry.ID == committed && q.matches(c, entry) {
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
