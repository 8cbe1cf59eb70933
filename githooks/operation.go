package githooks

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/git"
)

// MidOperation is one of rules.GitFacts.
func (e *event) MidOperation() bool {
	if operation := e.Git.Operation(e.Checkout.GitDir); operation != "" && operation != git.Sequence && operation != git.Bisect {
		return true
	}
	// A revert that goes smoothly leaves no sign but its message.
	message, _ := disk.Read(filepath.Join(e.Checkout.GitDir, "MERGE_MSG"), disk.MaxText)
	return bytes.Contains(message, []byte("This reverts commit")) || e.squashing()
}

// squashing reports whether the commit takes in a squash merge.
// Git keeps the message of one that was abandoned, so the files must bear it out.
func (e *event) squashing() bool {
	message, err := disk.Read(filepath.Join(e.Checkout.GitDir, "SQUASH_MSG"), disk.MaxText)
	tip := regexp.MustCompile(`(?m)^commit ([0-9a-f]+)$`).FindSubmatch(message)
	if tip == nil {
		return !disk.Absent(err)
	}
	list := []string{"diff", "-z", "--name-only", "--no-renames", "--no-relative"}
	squashed, err := e.Git.Paths(append(list, "HEAD..."+string(tip[1]), "--")...)
	staged, _ := e.Git.Paths(append(list, "--cached")...)
	return err != nil || slices.ContainsFunc(staged, func(name string) bool { return slices.Contains(squashed, name) })
}
