package git

import (
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/disk"
)

// Change is one line of git status. A file that is untracked and staged as deleted has two.
type Change struct {
	Path      string // relative to the checkout, with slashes; it ends in one for a repository of its own
	Code      string // git's two letters, for the index and the file, with a dot for no change; "??" if untracked
	Submodule bool
	Lagging   bool // it is a submodule that is clean, but at another commit, as after any switch
}

// Untracked reports whether git has no version of the file.
func (c Change) Untracked() bool { return c.Code == "??" }

// Status lists each file that is modified, staged or untracked, among some paths or anywhere.
func (r Runner) Status(paths ...string) ([]Change, error) {
	lines, err := r.Paths(append([]string{
		"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none", "--",
	}, paths...)...)
	var changes []Change
	for _, line := range lines {
		count := 9 // the fields of an ordinary line, of which the path is the last
		switch line[0] {
		case '?':
			changes = append(changes, Change{Path: line[2:], Code: "??"})
			continue
		case 'u':
			count = 11
		case '#':
			continue
		}
		fields := strings.SplitN(line, " ", count)
		code, submodule := fields[1], fields[2]
		changes = append(changes, Change{fields[count-1], code, submodule[0] == 'S', code == ".M" && submodule == "SC.."})
	}
	return changes, err
}

// Unfiltered returns a Runner for a hook to compare files with. Git would run their filters, which may be programs from the repository.
func (r Runner) Unfiltered() Runner {
	const filters = `^filter\..*\.(clean|process|required)$`
	keys, _, _ := r.Query("config", "-z", "--name-only", "--get-regexp", filters) // the next command will fail too
	for key := range strings.SplitSeq(keys, "\x00") {
		if key != "" && !strings.HasPrefix(key, "filter.lfs.") {
			r.options = append(slices.Clip(r.options), "-c", key+"=")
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
