package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccx/internal/sys/disk"
)

// Change is one line of git status. A file that is untracked and staged as deleted has two.
type Change struct {
	Path      string // relative to the checkout, with slashes; it ends in one for a repository of its own
	Code      string // git's two letters, for the index and the file, with a dot for no change; "??" if untracked
	Submodule bool
	Inside    string // git's letters for what has changed in a submodule
	Lagging   bool   // it is a submodule that is clean, but at another commit, as after any switch
	Edited    bool   // it is a submodule in which tracked files have changed, or new ones were made

	Committed Version    // zero if HEAD lacks the path
	index     [3]Version // one, or the sides of a conflict
}

// Staged is what the index holds for the path, apart from the flags that hide a file from git status.
func (c Change) Staged() Staged {
	s := Staged{IntentToAdd: c.Code == ".A"}
	for _, version := range c.index {
		if version.ID != "" {
			s.Versions = append(s.Versions, version)
		}
	}
	return s
}

// State is a checkout as git status sees it. It has no Branch when detached, and no Commit before the branch's first.
type State struct {
	Branch, Commit string
	Changes        []Change
}

// Untracked reports whether git has no version of the file.
func (c Change) Untracked() bool { return c.Code == "??" }

// Status lists each file that is modified, staged or untracked, among some paths or anywhere.
func (r Runner) Status(paths ...string) ([]Change, error) {
	state, err := r.State(paths...)
	return state.Changes, err
}

// State is Status with HEAD, from the same git.
func (r Runner) State(paths ...string) (s State, err error) {
	lines, err := r.Paths(append([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all",
		"--ignore-submodules=none", "--",
	}, paths...)...)
	for _, line := range lines {
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "#":
			if key, value, _ := strings.Cut(rest, " "); key == "branch.oid" && value != "(initial)" {
				s.Commit = value
			} else if key == "branch.head" && value != "(detached)" {
				s.Branch = value
			}
		case "?":
			if !isDevice(filepath.Join(r.dir, rest)) {
				s.Changes = append(s.Changes, Change{Path: rest, Code: "??"})
			}
		default:
			s.Changes = append(s.Changes, parseChange(rest, kind == "u"))
		}
	}
	return s, err
}

// parseChange reads two codes, the modes, the ids and the path. The last mode is the file's own, which has no id.
func parseChange(line string, conflict bool) Change {
	versions := 2
	if conflict {
		versions = 3
	}
	fields := strings.SplitN(line, " ", 2*versions+4)
	code, inside, modes, ids := fields[0], fields[1], fields[2:], fields[3+versions:]
	c := Change{Path: ids[versions], Code: code, Submodule: inside[0] == 'S', Inside: inside}
	c.Lagging, c.Edited = code == ".M" && inside == "SC..", inside[2:] != ".."
	version := func(i, stage int) Version {
		if isNull(ids[i]) {
			return Version{}
		}
		return Version{modes[i], ids[i], stage}
	}
	switch {
	case conflict:
		c.index = [3]Version{version(0, 1), version(1, 2), version(2, 3)}
		c.Committed = version(1, 0)
	case code == ".A": // an intent to add, which the index has as an empty file
		c.index[0] = Version{Mode: modes[2], ID: Format(len(ids[1]) / 2).BlobID(nil)}
	default:
		c.Committed, c.index[0] = version(0, 0), version(1, 0)
	}
	return c
}

// isDevice tells the placeholders of a client's sandbox, which mounts /dev/null over the names that it protects. They hold no work.
func isDevice(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeDevice != 0
}

// Ignored lists the ignored files, and with a slash at the end the folders that are ignored whole. It does not look into submodules.
func (r Runner) Ignored() (ignored []string, err error) {
	lines, err := r.Paths(
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	for _, line := range lines {
		if name, is := strings.CutPrefix(line, "!! "); is {
			ignored = append(ignored, name)
		}
	}
	return ignored, err
}

// Unfiltered returns a Runner for a hook to compare files with. Git would run their filters, which may be programs from the repository.
func (r Runner) Unfiltered() Runner {
	const filters = `^filter\..*\.(clean|process|required)$`
	keys, _, _ := r.Query("config", "-z", "--name-only", "--get-regexp", filters) // the next command will fail too
	for key := range strings.SplitSeq(keys, "\x00") {
		if key != "" && !strings.HasPrefix(key, "filter.lfs.") {
			r = r.Using("-c", key+"=")
		}
	}
	return r
}

// Operation is something that git may leave half done.
type Operation string

// The operations that callers tell from the rest.
const (
	Rebase   Operation = "rebase or am"
	Sequence Operation = "series of cherry-picks or reverts" // between two of its steps
	Bisect   Operation = "bisect"
)

// Operation returns what is in progress in the checkout with a git dir, or "".
func (r Runner) Operation(gitDir string) Operation {
	for _, sign := range []struct {
		name string
		of   Operation
	}{
		{"rebase-merge", Rebase}, {"rebase-apply", Rebase}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"}, {"sequencer", Sequence}, {"BISECT_LOG", Bisect},
	} {
		// The reftable format keeps a ref in no file of its own.
		if disk.Exists(filepath.Join(gitDir, sign.name)) ||
			strings.HasSuffix(sign.name, "_HEAD") && disk.Exists(filepath.Join(gitDir, "reftable")) && r.Resolves(sign.name) {
			return sign.of
		}
	}
	return ""
}
