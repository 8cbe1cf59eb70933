package sequence

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccx/internal/coord"
	"ccx/internal/git"
	"ccx/internal/jsonfile"
	"ccx/internal/text"
)

// Problem is a way in which a change misuses a number.
type Problem string

// The problems.
const (
	Reused       Problem = "reused"
	Unallocated  Problem = "unallocated"
	Duplicate    Problem = "duplicate"
	Unindexed    Problem = "unindexed"
	DuplicateRow Problem = "duplicate-row"
)

// Fault is one problem with one file.
type Fault struct {
	Problem Problem
	Kind    string
	File    string
	Detail  string
}

// NeedsNumber reports whether the way out is another number.
func (f Fault) NeedsNumber() bool { return f.Problem != Unindexed && f.Problem != DuplicateRow }

// Change is the staged tree, held against an earlier one. Whatever was wrong there already is not its fault.
type Change struct {
	Git    git.Runner
	Parent string          // the commit that it is a change to; "" for none
	Trunks func() []string // the commits whose numbers are taken
	// Unrelated says that Parent need not be an ancestor. Two files from one template must then not pass for a rename.
	Unrelated bool
	// Owner says why a number is not this checkout's, or "". It is nil where allocations cannot be known.
	Owner func(kind string, n coord.Number) string
}

// addition is a file that a change brings under a new name.
type addition struct{ name, blob, renamedFrom string }

// Check judges a change by one sequence.
func (s Sequence) Check(c Change) (faults []Fault, err error) {
	if s.file == nil && s.row == nil {
		return nil, nil
	}
	c.Git = c.Git.Using("--literal-pathspecs")
	added, indexChanged, err := s.additions(c)
	if err != nil || len(added) == 0 && !indexChanged {
		return nil, err
	}
	rows, before := s.rows(s.index(c.Git, "")), map[coord.Number]int{}
	if c.Parent != "" {
		before = s.rows(s.index(c.Git, c.Parent))
	}
	for _, n := range slices.Sorted(maps.Keys(rows)) {
		if rows[n] > max(1, before[n]) {
			faults = append(faults, Fault{DuplicateRow, s.Kind, s.indexFile, fmt.Sprintf("it has %d rows for %s", rows[n], s.name(n))})
		}
	}
	if len(added) == 0 {
		return faults, nil
	}
	names, err := c.Git.Paths("ls-files", "-z", "--cached", "--", s.dir)
	staged := s.numbered(slices.Compact(names))
	taken, trunkErr := s.onTrunk(c)
	for _, a := range added {
		for _, fault := range s.judge(a, c, staged, taken, rows) {
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults, cmp.Or(err, trunkErr)
}

func (s Sequence) judge(a addition, c Change, staged map[coord.Number][]string, taken map[string][]string, rows map[coord.Number]int) (faults []Fault) {
	n, _ := numberIn(s.file, a.name)
	if was, ok := numberIn(s.file, a.renamedFrom); ok && was == n || slices.Contains(taken[a.name], a.blob) {
		return nil // it has a new title, or is the trunk's own file
	}
	fault := func(problem Problem, format string, args ...any) {
		faults = append(faults, Fault{problem, s.Kind, s.entry(a.name), fmt.Sprintf(format, args...)})
	}
	entry := s.entry(a.name)
	others := slices.DeleteFunc(slices.Clone(staged[n]), func(name string) bool { return name == entry })
	switch onTrunk := s.numbered(slices.Sorted(maps.Keys(taken)))[n]; {
	case entry != a.name && slices.Contains(onTrunk, entry):
		return nil // one more file in a folder of the trunk's
	case len(onTrunk) > 0:
		fault(Reused, "the trunk has used %s, for %s", s.name(n), onTrunk[0])
	case len(others) > 0:
		fault(Duplicate, "%s is used by %s too", s.name(n), text.Some(others, 2))
	case c.Owner != nil:
		if why := c.Owner(s.Kind, n); why != "" {
			fault(Unallocated, "%s %s", s.name(n), why)
		}
	}
	if s.row != nil && rows[n] == 0 {
		fault(Unindexed, "%s has no row for %s", s.indexFile, s.name(n))
	}
	return faults
}

func (s Sequence) additions(c Change) (added []addition, indexChanged bool, err error) {
	args := []string{"diff", "--cached", "--raw", "-z", "--no-abbrev", "--find-renames", "--no-relative"}
	if c.Unrelated {
		args = append(args, "--find-renames=100%")
	}
	if c.Parent != "" {
		args = append(args, c.Parent)
	}
	if args = append(args, "--", s.dir); s.row != nil {
		args = append(args, s.indexFile)
	}
	fields, err := c.Git.Paths(args...)
	for len(fields) >= 2 {
		meta := strings.Fields(fields[0]) // two modes, two ids and a letter
		a, status := addition{name: fields[1], blob: meta[3]}, meta[4][0]
		if fields = fields[2:]; status == 'R' {
			a.renamedFrom, a.name, fields = a.name, fields[0], fields[1:]
		}
		indexChanged = indexChanged || a.name == s.indexFile
		if _, ok := numberIn(s.file, a.name); ok && (status == 'A' || status == 'R') {
			added = append(added, a)
		}
	}
	return added, indexChanged, err
}

// index reads the index file in a commit or, given "", as it is staged. One that is missing has no rows.
func (s Sequence) index(g git.Runner, commit string) string {
	if s.row == nil {
		return ""
	}
	out, _ := g.Raw("cat-file", "blob", commit+":"+s.indexFile)
	content, _, _ := jsonfile.Decode(out)
	return string(content)
}

// onTrunk returns the ids of the trunk's files by name.
func (s Sequence) onTrunk(c Change) (map[string][]string, error) {
	blobs := map[string][]string{}
	for _, trunk := range c.Trunks() {
		lines, err := c.Git.Paths("ls-tree", "-r", "-z", "--full-tree", trunk, "--", s.dir)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			meta, name, _ := strings.Cut(line, "\t")
			blobs[name] = append(blobs[name], meta[strings.LastIndexByte(meta, ' ')+1:])
		}
	}
	return blobs, nil
}
