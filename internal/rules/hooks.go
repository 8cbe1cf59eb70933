package rules

// GitHook is the name of one of git's hooks.
type GitHook string

// The git hooks that start ccx.
const (
	PrepareCommitMsg GitHook = "prepare-commit-msg" // which --no-verify does not skip
	CommitMsg        GitHook = "commit-msg"
	PostCommit       GitHook = "post-commit"
	PostCheckout     GitHook = "post-checkout"
	PrePush          GitHook = "pre-push"
)

// GitHooks lists them all. pre-push is last, since git-lfs is given its hooks back with that one, and needs the others' places too.
var GitHooks = []GitHook{PrepareCommitMsg, CommitMsg, PostCommit, PostCheckout, PrePush}

// Optional reports whether the hook only leaves receipts, and so is not worth a person's editing another tool's.
func (h GitHook) Optional() bool { return h == PostCommit }
