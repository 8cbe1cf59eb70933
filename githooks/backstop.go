package githooks

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/disk"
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
	policy, _ := e.policy() // it only places the worktree
	if suggestion, ok := worktree.Suggest(e.clone, policy.WorktreeLayout, "", e.Env.Session(), e.Env); ok {
		refusal.Next = "Nothing is lost. Carry the staged work over to a worktree of your own and commit it there, " +
			"then tell the user that the primary still has its copy:"
		refusal.Commands = append([]text.Command{suggestion.Command}, e.carryOver(suggestion.Dir)...)
	}
	return refusal, nil
}

// carryOver returns the command that stages in dir exactly what this commit
// would have held. It goes by a tree object, because the index that
// `commit -a` and `commit PATH` use is gone once the hook has refused.
func (e *event) carryOver(dir string) []text.Command {
	tree, err := e.git.Output("write-tree")
	if err != nil {
		return nil
	}
	return []text.Command{{"git", "-C", dir, "read-tree", "-m", "-u", tree}}
}

// midOperation reports whether this commit is a step of a merge, squash merge,
// rebase, cherry-pick or revert, which a refusal would leave half done.
func (e *event) midOperation() bool {
	inGitDir := func(name string) bool { return disk.Exists(filepath.Join(e.checkout.GitDir, name)) }
	// The last two are refs, which the reftable format keeps in no file of their own.
	return slices.ContainsFunc([]string{"MERGE_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"}, inGitDir) ||
		slices.ContainsFunc([]string{"CHERRY_PICK_HEAD", "REVERT_HEAD"}, e.git.Resolves)
}
