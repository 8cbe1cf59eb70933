package git

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/sys/disk"
)

// MidOperation reports whether a commit is a step of a merge, squash merge,
// rebase, cherry-pick or revert, which a refusal would leave half done.
func (r Runner) MidOperation(gitDir string) bool {
	if operation := r.Operation(gitDir); operation != "" && operation != Sequence && operation != Bisect {
		return true
	}
	// A revert that goes smoothly leaves no sign but its message.
	message, _ := disk.Read(filepath.Join(gitDir, "MERGE_MSG"), disk.MaxText)
	return bytes.Contains(message, []byte("This reverts commit")) || r.squashing(gitDir)
}

// squashing reports whether the commit takes in a squash merge.
// Git keeps the message of one that was abandoned, so the files must bear it out.
func (r Runner) squashing(gitDir string) bool {
	message, err := disk.Read(filepath.Join(gitDir, "SQUASH_MSG"), disk.MaxText)
	tip := regexp.MustCompile(`(?m)^commit ([0-9a-f]+)$`).FindSubmatch(message)
	if tip == nil {
		return !disk.Absent(err)
	}
	list := []string{"diff", "-z", "--name-only", "--no-renames", "--no-relative"}
	squashed, err := r.Paths(append(list, "HEAD..."+string(tip[1]), "--")...)
	staged, _ := r.Paths(append(list, "--cached")...)
	return err != nil || slices.ContainsFunc(staged, func(name string) bool { return slices.Contains(squashed, name) })
}
