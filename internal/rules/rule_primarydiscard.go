package rules

// PrimaryDiscard protects the uncommitted work in the primary.
const PrimaryDiscard ID = "primary-discard"

func primaryDiscard(a Action) *Verdict {
	if !a.InPrimary {
		return nil
	}
	refusal, w := a.refusalInPrimary("change files, staged work or stashes in"), a.way()
	switch {
	case a.bringsInWork(w):
		return a.toLanding(w, refusal)
	case a.Verb.In("reset clean stash restore checkout checkout-index") && w.HasWork():
		refusal.Next = "That work may be someone else's. To undo your own change, name each file: git restore -- FILE. " +
			"Otherwise use a worktree."
		return w.withWork(refusal)
	case a.Verb == "reset" && a.namesUpstream():
		return a.toCatchingUp(refusal)
	}
	return w.toWorktree(refusal)
}

func primaryDiscardProbes() probes {
	return fromAWorktree("cd ../primary; git reset --hard", "cd ../worktree; git reset --hard")
}
