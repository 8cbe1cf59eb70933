package githooks

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"ccx/internal/disk"
	"ccx/internal/git"
	"ccx/internal/rules"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

func checkBackstop(e *event) (*rules.Refusal, error) {
	if !e.Env.IsAgent() || !e.inPrimary || e.midOperation() {
		return nil, nil
	}
	refusal := &rules.Refusal{
		Why:  fmt.Sprintf("an agent would commit in %s, the primary checkout that other sessions share.", e.clone.Name()),
		Next: worktree.NeedsFirstCommit,
	}
	r := e.repo()
	if suggestion, ok := r.Suggest(e.Env.Session()); ok {
		verb := "rescue"
		refusal.Next = "Nothing is lost. This copies the work, staged as it is, to a worktree of your own and prints its path. " +
			"Commit there, then tell the user that the primary still has its copy:"
		if !r.HasWork() {
			verb, refusal.Next = "new", "Do it in a worktree of your own. This makes one, and prints its path:"
		}
		refusal.Commands = []text.Command{r.Command("", verb, suggestion.Name)}
	}
	return refusal, nil
}

// midOperation reports whether this commit is a step of a merge, squash merge,
// rebase, cherry-pick or revert, which a refusal would leave half done.
func (e *event) midOperation() bool {
	if operation := e.git.Operation(e.checkout.GitDir); operation != "" && operation != git.Sequence && operation != git.Bisect {
		return true
	}
	// A revert that goes smoothly leaves no sign but its message.
	message, _ := disk.Read(filepath.Join(e.checkout.GitDir, "MERGE_MSG"), disk.MaxText)
	return bytes.Contains(message, []byte("This reverts commit")) || e.squashing()
}

// squashing reports whether the commit takes in a squash merge. Git keeps the message of one that was abandoned, so the files must bear it out.
func (e *event) squashing() bool {
	message, err := disk.Read(filepath.Join(e.checkout.GitDir, "SQUASH_MSG"), disk.MaxText)
	tip := regexp.MustCompile(`(?m)^commit ([0-9a-f]+)$`).FindSubmatch(message)
	if tip == nil {
		return !disk.Absent(err)
	}
	list := []string{"diff", "-z", "--name-only", "--no-renames", "--no-relative"}
	squashed, err := e.git.Paths(append(list, "HEAD..."+string(tip[1]), "--")...)
	staged, _ := e.git.Paths(append(list, "--cached")...)
	return err != nil || slices.ContainsFunc(staged, func(name string) bool { return slices.Contains(squashed, name) })
}
