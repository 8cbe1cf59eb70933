package rules

// PrimaryDiscard protects the uncommitted work in the primary.
const PrimaryDiscard ID = "primary-discard"

func primaryDiscard(a Action) *Ruling {
	return a.inPrimary("change files, staged work or stashes in")
}

func primaryDiscardProbes() probes {
	return fromAWorktree("cd ../primary; git reset --hard", "cd ../worktree; git reset --hard")
}
