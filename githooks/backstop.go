package githooks

import (
	"bytes"
	"fmt"
	"path/filepath"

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
	return disk.Exists(filepath.Join(e.checkout.GitDir, "SQUASH_MSG")) || bytes.Contains(message, []byte("This reverts commit"))
}
