package team

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
)

// Number is a place in a sequence.
type Number uint64

// ParseNumber reads digits. It rejects a number that is too large to have a next one.
func ParseNumber(digits string) (Number, bool) {
	n, err := strconv.ParseUint(digits, 10, 62)
	return Number(n), err == nil
}

// Allocation is one worktree's right to a number.
type Allocation struct {
	Schema   int    `json:"schema"`
	Number   string `json:"number"` // padded
	Kind     string `json:"kind"`
	Title    string `json:"title"`
	Branch   string `json:"branch"`
	Worktree string `json:"worktree"`
	Claimed  string `json:"claimed"`
}

// HeldBy reports whether the number is a checkout's: it was allocated there, or to its branch in a worktree that is gone.
func (a Allocation) HeldBy(root, branch string) bool {
	return isAt(a.Worktree, root) || branch != "" && a.Branch == branch && !exists(a.Worktree)
}

// Ledger is the allocations of one sequence.
type Ledger struct{ state, kind string }

// LedgerOf returns those of a kind in a clone's state folder.
func LedgerOf(state, kind string) Ledger { return Ledger{state, kind} }

func (l Ledger) dir() string { return filepath.Join(l.state, "alloc", l.kind) }

func (l Ledger) highwater() string { return filepath.Join(l.dir(), ".floor-highwater") }

// files reads only the file names, so that a corrupt record still holds its number.
func (l Ledger) files() map[Number]string {
	files := map[Number]string{}
	for _, path := range disk.List(l.dir(), "*") {
		if n, ok := ParseNumber(strings.TrimSuffix(filepath.Base(path), ".json")); ok {
			files[n] = path
		}
	}
	return files
}

// Get returns the allocation of a number, if there is one.
func (l Ledger) Get(n Number) (a Allocation, found bool, err error) {
	path, found := l.files()[n]
	if !found {
		return a, false, nil
	}
	a, err = readAllocation(path)
	return a, true, err
}

// Faults has an error for each record that cannot be read.
func (l Ledger) Faults() (faults []error) {
	for _, path := range slices.Sorted(maps.Values(l.files())) {
		if _, err := readAllocation(path); err != nil {
			faults = append(faults, fmt.Errorf("corrupt allocation: %w", err))
		}
	}
	return faults
}

func readAllocation(path string) (Allocation, error) {
	a, err := jsonfile.Read[Allocation](path)
	if err == nil && (a.Worktree == "" || a.Schema > schema) {
		err = fmt.Errorf("%s is no allocation that this ccx can read", path)
	}
	return a, err
}

// Next allocates the first number above both floor and every earlier allocation. It calls warn for a file that it cannot use.
func (l Ledger) Next(floor Number, pad int, a Allocation, warn func(error)) (Allocation, error) {
	if err := checkLength("title", a.Title); err != nil {
		return a, err
	}
	unlock, err := disk.Lock(filepath.Join(l.state, "alloc.lock"), nil)
	if err != nil {
		return a, err
	}
	defer unlock()
	if err := disk.MakeShared(l.dir()); err != nil {
		return a, err
	}
	a.Schema, a.Kind = schema, l.kind
	for n := max(floor, l.highest(warn)) + 1; ; n++ {
		a.Number = fmt.Sprintf("%0*d", pad, n)
		err := create(filepath.Join(l.dir(), a.Number+".json"), a)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return a, err
		}
		if disk.Replace(l.highwater(), fmt.Appendln(nil, n), disk.SharedMode(l.dir())) != nil {
			warn(fmt.Errorf("cannot write %s", l.highwater()))
		}
		return a, nil
	}
}

// highest is the highest number in the records or in the high-water file, which remembers those that were deleted.
func (l Ledger) highest(warn func(error)) Number {
	content, err := jsonfile.ReadText(l.highwater())
	highest, ok := ParseNumber(strings.TrimSpace(string(content)))
	if !ok && !disk.Absent(err) {
		highest = 0
		warn(fmt.Errorf("%s holds no number", l.highwater()))
	}
	for n := range l.files() {
		highest = max(highest, n)
	}
	return highest
}
