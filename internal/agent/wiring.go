package agent

import (
	"path/filepath"
	"slices"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
)

// Wiring is what ccx needs of a client.
type Wiring struct {
	Binary     string      // the ccx to start
	Roots      []string    // the config roots to wire
	Origins    []Origin    // of the calls that rules judge
	Followed   []Origin    // of the calls after which rules speak
	Moments    []Moment    // at which rules speak
	FailClosed bool        // block a call if ccx cannot run
	LeftOut    []EventName // that the installed client does not know
	Guards     string      // the file that exists for as long as ccx is installed
	Primaries  []string    // of the governed clones
}

// Placeholders remembers the empty values that wiring filled in a file, so that unwiring can put them back as they were.
type Placeholders map[string]string

// WiredFile is a user's settings file, with what an earlier install recorded about it.
type WiredFile struct {
	Path         string
	Roots        []string // that lead to it
	Recorded     bool     // the manifest lists it
	Absent       bool     // ccx made it
	Placeholders Placeholders
}

// Rewrite is the change that wiring or unwiring makes to a file. Others and Silenced are set even with an error.
type Rewrite struct {
	Needed   bool
	Old, New []byte
	// Base is the content without ccx's entries. Absent says that there would be no file without them.
	Base         []byte
	Absent       bool
	Placeholders Placeholders

	Others   []string // the copies of ccx, from other homes, that the file starts
	Silenced error    // why the client would run no hook of the file
	// StillNeeded says that a running session has yet to see the change, and would be blocked if ccx went at once.
	StillNeeded bool
	// Edited says that Old has changes of the user's that New lacks, so that a copy must be kept.
	Edited bool
	// Warning is a side effect of the change, for the user.
	Warning string
}

// Change is something that a call would do to a path.
type Change struct {
	Path     string // resolved
	Takes    bool   // it takes away the path, and all that is below it
	Governed bool   // the path is in a governed clone
}

// Reaches returns the name under which the change would affect a file in a folder. Taking away a link on the way loses the file too.
func (c Change) Reaches(file string) (name string, reached bool) {
	names := []string{file, disk.Resolve(file), filepath.Join(disk.Resolve(filepath.Dir(file)), filepath.Base(file))}
	i := slices.IndexFunc(names, func(name string) bool { return disk.Same(c.Path, name) || c.Takes && disk.Contains(c.Path, name) })
	return names[max(i, 0)], i >= 0
}

// SettingsFile is a file of a client's that can turn ccx off.
type SettingsFile struct {
	Path string
	// Wired says that it holds ccx's own entries, so that losing it turns ccx off too.
	Wired bool
	// Inspect says what would come of some content.
	Inspect func(content []byte) Inspection
}

// IgnoredWhole starts the fault of a file that has ccx's entries, and that the client would not load.
const IgnoredWhole = "the client would then ignore the whole file, ccx's entries included: "

// Inspection is what a settings file does to ccx.
type Inspection struct {
	// Ignored says why nothing at all can be read from the file. Nothing else is set then.
	Ignored error
	// Faults are the ways in which it keeps ccx's hooks from working, for people.
	Faults []string
	// Env is what it adds to the environment of a session's commands.
	Env host.Env
}
