package rules

// PrimaryCommit keeps agents from writing the history of the primary's branch.
const PrimaryCommit ID = "primary-commit"

func primaryCommit(a Action) *Ruling {
	refusal := a.inPrimary("change the history of the branch in")
	if refusal != nil && (a.By == "git merge" || a.By == "git rebase") {
		refusal.Why += " (A plain git pull, to bring it up to date, passes.)"
	}
	return refusal
}

func primaryCommitProbes() probes {
	return fromAWorktree("git -C ../primary commit -m work", "git -C ../worktree commit -m work")
}
