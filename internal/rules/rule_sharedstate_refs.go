package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccx/internal/agent/sessions"
	"ccx/internal/analysis/effects"
	"ccx/internal/analysis/flow"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/sys/text"
)

const branchPrefix = "refs/heads/"

// cloneGit asks about the refs and config of the effect's clone.
func (a Action) cloneGit() git.Runner {
	return git.In(a.Clone.CommonDir, a.Host.Env).Using("--git-dir=.")
}

func (a Action) deletesNeededRef() *Verdict {
	if !a.Ref.Exact() {
		a.unsure(errors.New("which ref is deleted is only known when the command runs"))
		return nil
	}
	ref := string(a.Ref)
	if checkout, peers := a.peersOn(func(c repo.Checkout) bool { return branchPrefix+c.Branch() == ref }); len(peers) > 0 {
		return a.refuseDeletingPeersBranch(ref, checkout, peers[0])
	}
	return a.strandsCommits(ref, a.cloneGit().Commit(ref), a.deletedRefs(ref))
}

func (a Action) pushesOverNeededRef() *Verdict {
	for _, d := range a.Destinations {
		if verdict := a.pushesOver(d); verdict != nil {
			return verdict
		}
	}
	return nil
}

func (a Action) pushesOver(d effects.Destination) *Verdict {
	if !d.Deletes() && (!d.Forced || d.Exists == flow.False) {
		return nil
	}
	if !d.Ref.Exact() {
		a.unsure(errors.New("which ref the push overwrites is only known when the command runs"))
		return nil
	}
	ref, name := string(d.Ref), fmt.Sprintf("%s on %s", d.Ref, a.Remote.Shown())
	checkout, peers := a.peersOn(func(c repo.Checkout) bool { return a.isPushedTo(c, ref) })
	switch {
	case d.Deletes() && len(peers) > 0:
		return a.refuseDeletingPeersBranch(name, checkout, peers[0])
	case d.Deletes() && d.Tracking != "":
		return a.strandsCommits(name, a.cloneGit().Commit(d.Tracking), a.deletedRefs(d.Tracking))
	case len(peers) == 0 || d.Moved != flow.True && d.Old != "" && a.cloneGit().IsAncestor(d.Old, a.git().Commit(string(d.Source))):
		return nil
	}
	return &Verdict{
		Why: fmt.Sprintf("%s would overwrite %s by force. That is the branch of %s, which is in use by %s.",
			a.By, name, checkout.Root, peers[0]),
		Next:     "To add commits to that branch, rebase onto it and push without force. Otherwise push to a branch of your own:",
		Commands: []text.Command{a.pushOwnBranch()},
	}
}

// isPushedTo reports whether a remote's ref belongs to a checkout's branch: it has the same name, or it is the upstream and nobody else's.
func (a Action) isPushedTo(c repo.Checkout, ref string) bool {
	g := a.cloneGit()
	return branchPrefix+c.Branch() == ref ||
		strings.HasPrefix(ref, branchPrefix) && g.Config("branch."+c.Branch()+".merge") == ref && !g.Resolves(ref)
}

// peersOn finds a checkout on a branch that passes a test and has other sessions in it. The session's own checkout does not count.
func (a Action) peersOn(test func(repo.Checkout) bool) (repo.Checkout, []sessions.Session) {
	for _, c := range a.Clone.Sorted() {
		isOwn := c.GitDir == a.here().GitDir || c.GitDir == a.Checkout.GitDir && !a.roster().Sits(c)
		if peers := a.roster().In(c); len(peers) > 0 && !isOwn && c.Branch() != "" && test(c) {
			return c, peers
		}
	}
	return repo.Checkout{}, nil
}

func (a Action) refuseDeletingPeersBranch(name string, checkout repo.Checkout, peer sessions.Session) *Verdict {
	return &Verdict{
		Why:      fmt.Sprintf("%s would delete %s. That is the branch of %s, which is in use by %s.", a.By, name, checkout.Root, peer),
		Next:     "Leave it until that session has ended. This shows who is where:",
		Commands: []text.Command{a.ownClone().Command(a.Event.Cwd, "list")},
	}
}

// deletedRefs lists a ref, and the others that the call has deleted by then.
func (a Action) deletedRefs(ref string) []string {
	refs := []string{ref}
	for _, e := range a.earlierInClone(effects.DeleteRef) {
		refs = append(refs, string(e.Ref))
	}
	for _, e := range append(a.earlierInClone(effects.Push), a.Effect) {
		for _, d := range e.Destinations {
			if d.Deletes() {
				refs = append(refs, d.Tracking)
			}
		}
	}
	return refs
}

// strandsCommits refuses to delete some refs if nothing else has a commit's work.
func (a Action) strandsCommits(name, commit string, deleted []string) *Verdict {
	if commit == "" {
		return nil
	}
	stranded, err := a.ownClone().Strands(commit, slices.Clip(deleted), a.Checkout)
	if a.unsure(err); !stranded {
		return nil
	}
	if a.RefsMoved {
		a.unsure(errors.New("whether another ref has the deleted commits by then is only known when the command runs"))
		return nil
	}
	return &Verdict{
		Why: fmt.Sprintf("%s would delete %s, the only ref to the commit %.12s, whose work is not merged.", a.By, name, commit),
		Next: "If it was merged on the remote, run git fetch first. If the work is not wanted, keep it under a hidden ref, " +
			"and then repeat your command:",
		Commands: []text.Command{a.keepCommit(strings.TrimPrefix(deleted[0], "refs/"), commit)},
	}
}

// keepCommit is the command that gives a commit a ref which no list of branches or tags shows.
func (a Action) keepCommit(name, commit string) text.Command {
	args := []string{"update-ref", fmt.Sprintf("refs/archive/%s-%.7s", name, commit), commit}
	if a.here().CommonDir == a.Clone.CommonDir {
		return append(text.Command{"git"}, args...)
	}
	return append(text.Command{"git", "-C", a.Clone.Name()}, args...)
}
