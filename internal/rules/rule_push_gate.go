package rules

import (
	"errors"
	"fmt"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/effects"
	"ccx/internal/analysis/flow"
	"ccx/internal/sys/text"
)

// judgePush is the push rule at the gate, which holds even where git runs no hook.
func judgePush(a Action) *Verdict {
	if len(a.Destinations) == 0 {
		return nil
	}
	isURL := a.cloneGit().Config("remote."+string(a.Remote)+".url") == ""
	isProtected := protectedOn(a.cloneGit(), a.policy(), string(a.Remote), isURL)
	for _, d := range a.Destinations {
		if !d.Ref.Exact() {
			a.unsureOfDestination(d)
		} else if isProtected(string(d.Ref)) && a.changesRemote(d) {
			v := refusePush(string(d.Ref), d.Deletes(), true, a.Host.Env, a.pushOwnBranch())
			switch w := a.way(); {
			case d.Deletes():
			case a.Remote == ".": // the clone itself, where nobody would review a branch
				v.Next, v.Commands = w.finish(), nil
			case w.AgentsMayLand():
				v.Details = []string{w.finish()}
			}
			return v
		}
	}
	return nil
}

// unsureOfDestination is for a ref whose name is not all known. One with a date or a number in it is no protected ref.
func (a Action) unsureOfDestination(d effects.Destination) {
	if name := d.Ref.TrimPrefix(branchPrefix); !name.Known() && !d.Ref.HasPrefix("refs/tags/") || name == argv.Some {
		a.unsure(errors.New("which ref the push changes is only known when the command runs"))
	}
}

// changesRemote reports whether a push tries to change a ref that the remote already has.
// A branch that is level with its counterpart does not, and neither does one that is behind and only comes along with others.
func (a Action) changesRemote(d effects.Destination) bool {
	switch {
	case d.Exists == flow.False:
		return false
	case d.Deletes():
		return true
	case d.Exists == flow.Maybe && !d.Forced && d.Ref.HasPrefix("refs/tags/"): // git itself refuses to move a tag
		return false
	case d.Exists == flow.Maybe:
		a.unsure(fmt.Errorf("the clone does not know whether the remote has the protected ref %s yet", d.Ref))
		return false
	case d.Moved == flow.True || d.Source != d.Ref:
		return true
	}
	commit, old := a.git().Commit(string(d.Source)), a.cloneGit().Commit(d.Old)
	sendsNothing := commit != "" && (commit == old || d.Matched && !d.Forced && a.cloneGit().IsAncestor(commit, d.Old))
	if sendsNothing && d.Moved == flow.Maybe {
		a.unsure(fmt.Errorf("whether the push changes the protected ref %s is only known when the command runs", d.Ref))
	}
	return !sendsNothing
}

// pushOwnBranch is the command that pushes the effect's checkout to a branch that is not protected, and is nobody else's.
func (a Action) pushOwnBranch() text.Command {
	branch := a.Checkout.Branch()
	isShared := !a.Checkout.Linked() || a.Checkout != a.here() && a.roster().Sits(a.Checkout)
	if branch == "" || isShared || a.policy().Protects(branchPrefix+branch, nil) {
		branch = fmt.Sprintf("review-%.7s", a.git().Commit("HEAD"))
	}
	return a.gitHere("push", a.Remote.Shown(), "HEAD:"+branchPrefix+branch)
}
