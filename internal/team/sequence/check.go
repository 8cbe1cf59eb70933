package sequence

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// Problem is a way in which a change misuses a number.
type Problem string

// The problems.
const (
	reused       Problem = "reused"
	unallocated  Problem = "unallocated"
	duplicate    Problem = "duplicate"
	unindexed    Problem = "unindexed"
	duplicateRow Problem = "duplicate-row"
)

// Fault is one problem with one file.
type Fault struct {
	Problem Problem
	Kind    string
	File    string
	Detail  string
}

// NeedsNumber reports whether the way out is another number.
func (f Fault) NeedsNumber() bool { return f.Problem != unindexed && f.Problem != duplicateRow }

// Check judges a change by one sequence.
func (s Sequence) Check(c Change) (faults []Fault, err error) {
	if s.file == nil && s.row == nil {
		return nil, nil
	}
	c.Git = c.Git.Literal()
	added, indexChanged, err := s.additions(c)
	if err != nil || len(added) == 0 && !indexChanged {
		return nil, err
	}
	rows := s.rows(s.index(c.Git, ""))
	faults = s.duplicateRows(c, rows)
	if len(added) == 0 {
		return faults, nil
	}
	names, err := c.Git.Paths("ls-files", "-z", "--cached", "--", s.dir)
	blobs, trunkErr := s.onTrunk(c)
	used := usage{
		staged:     s.numbered(slices.Compact(names)),
		onTrunk:    s.numbered(slices.Sorted(maps.Keys(blobs))),
		trunkBlobs: blobs,
		rows:       rows,
	}
	for _, a := range added {
		for _, fault := range s.judge(a, c, used) {
			if !slices.Contains(faults, fault) { // the files of one folder share theirs
				faults = append(faults, fault)
			}
		}
	}
	return faults, cmp.Or(err, trunkErr)
}

// duplicateRows finds those that the change adds.
func (s Sequence) duplicateRows(c Change, rows map[team.Number]int) (faults []Fault) {
	var before map[team.Number]int
	if c.Parent != "" {
		before = s.rows(s.index(c.Git, c.Parent))
	}
	for _, n := range slices.Sorted(maps.Keys(rows)) {
		if rows[n] > max(1, before[n]) {
			faults = append(faults, Fault{duplicateRow, s.Kind, s.indexFile, fmt.Sprintf("it has %d rows for %s", rows[n], s.name(n))})
		}
	}
	return faults
}

// usage is where a sequence's numbers stand once a change is made.
type usage struct {
	staged, onTrunk map[team.Number][]string
	trunkBlobs      map[string][]string // by name
	rows            map[team.Number]int
}

func (s Sequence) judge(a addition, c Change, used usage) (faults []Fault) {
	n, _ := numberIn(s.file, a.name)
	was, wasNumbered := numberIn(s.file, a.renamedFrom)
	if wasNumbered && was == n || slices.Contains(used.trunkBlobs[a.name], a.blob) {
		return nil // it has a new title, or is the trunk's own file
	}
	entry := s.entry(a.name)
	fault := func(problem Problem, format string, args ...any) {
		faults = append(faults, Fault{problem, s.Kind, entry, fmt.Sprintf(format, args...)})
	}
	others := slices.DeleteFunc(slices.Clone(used.staged[n]), func(name string) bool { return name == entry })
	switch onTrunk := used.onTrunk[n]; {
	case entry != a.name && slices.Contains(onTrunk, entry):
		return nil // one more file in a folder of the trunk's
	case len(onTrunk) > 0:
		fault(reused, "the trunk has used %s, for %s", s.name(n), onTrunk[0])
	case len(others) > 0:
		fault(duplicate, "%s is used by %s too", s.name(n), text.Some(others, 2))
	case c.Owner != nil:
		if why := c.Owner(s.Kind, n); why != "" {
			fault(unallocated, "%s %s", s.name(n), why)
		}
	}
	if s.row != nil && used.rows[n] == 0 {
		fault(unindexed, "%s has no row for %s", s.indexFile, s.name(n))
	}
	return faults
}
