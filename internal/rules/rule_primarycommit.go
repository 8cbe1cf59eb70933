package rules

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
)

// PrimaryCommit keeps agents from writing the history of the primary's branch.
const PrimaryCommit ID = "primary-commit"

func primaryCommit(a Action) *Verdict {
	if !a.InPrimary {
		return nil
	}
	refusal, w := a.refusalInPrimary("change the history of the branch in"), a.way()
	if a.Verb.In("merge rebase") {
		refusal.Why += " (A fast-forward to its own upstream, such as git pull --ff-only, passes.)"
	}
	switch {
	case a.Verb == "commit" && a.git().Operation(a.Clone.CommonDir) == "" && w.HasWork():
		return w.withWork(refusal)
	case a.OwnUpstream:
		refusal.Why += " This pull may merge, rebase or stash, and could leave the primary in the middle of a conflict."
		refusal.Next = "Pull only if that is a fast-forward. If git then says that it is not, tell the user:"
		pull := a.gitHere("pull", "--ff-only", "--no-rebase", "--no-autostash")
		refusal.Commands = []text.Command{append(pull, argv.Strings(a.Operands)...)}
		return refusal
	case a.Verb.In("merge rebase") && a.namesUpstream():
		return a.toCatchingUp(refusal)
	case a.Verb.In("merge cherry-pick") || a.bringsInWork(w):
		return a.toLanding(w, refusal)
	}
	return w.toWorktree(refusal)
}

// namesUpstream reports whether a git command's only operand is the upstream of the checked-out branch.
func (a Action) namesUpstream() bool {
	if len(a.Operands) != 1 || !a.Operands[0].Exact() {
		return false
	}
	fullName := func(revision string) string {
		name, _ := a.git().Output("rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", revision)
		return name
	}
	upstream := fullName("@{upstream}")
	return strings.HasPrefix(upstream, "refs/remotes/") && fullName(string(a.Operands[0])) == upstream
}

// toCatchingUp ends a refusal with the way to bring the primary up to its upstream that can lose nothing.
func (a Action) toCatchingUp(refusal *Verdict) *Verdict {
	refusal.Next = "Catch up only if that is a fast-forward. If git then says that it is not, tell the user:"
	refusal.Commands = []text.Command{a.gitHere("merge", "--ff-only", "--no-autostash", string(a.Operands[0]))}
	return refusal
}

// namedWorktree returns the worktree whose branch a git command names.
func (a Action) namedWorktree(w way) (repo.Checkout, bool) {
	linked := w.Linked()
	i := slices.IndexFunc(linked, func(c repo.Checkout) bool {
		branch := argv.Word(c.Branch())
		return branch != "" && (slices.Contains(a.Operands, branch) || slices.Contains(a.Operands, "refs/heads/"+branch))
	})
	if i < 0 {
		return repo.Checkout{}, false
	}
	return linked[i], true
}

// bringsInWork reports whether a git command would move the primary's branch to a worktree's.
func (a Action) bringsInWork(w way) bool {
	_, named := a.namedWorktree(w)
	return named && a.Verb.In("pull rebase reset update-ref")
}

// toLanding ends the refusal of a merge with the way by which work does reach the trunk.
func (a Action) toLanding(w way, refusal *Verdict) *Verdict {
	from, found := a.namedWorktree(w)
	if !found {
		from, found = w.own()
	}
	if !found {
		return w.toWorktree(refusal)
	}
	land := w.Command(a.Event.Cwd, "land", from.Root)
	if slices.Contains(a.Options, "--squash") {
		land = w.Command(a.Event.Cwd, "land", from.Root, "--squash")
	}
	if w.AgentsMayLand() {
		refusal.Next = "Land the worktree instead. This rebases it, runs the project's check and fast-forwards the trunk:"
		refusal.Commands = []text.Command{land}
		return refusal
	}
	refusal.Next = "In this repository only a person puts work on the trunk, with " + land.String() + ". Tell the user."
	if remote := w.Remote(); remote != "" {
		refusal.Next += " Push your branch for review:"
		refusal.Commands = []text.Command{{"git", "-C", from.Root, "push", "-u", remote, "HEAD"}}
	}
	return refusal
}

func primaryCommitProbes() probes {
	return fromAWorktree("git -C ../primary commit -m work", "git -C ../worktree commit -m work")
}
