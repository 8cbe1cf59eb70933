package rules

import (
	"fmt"

	"ccx/internal/agent/sessions"
	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/team/collision"
)

// Action is one effect of a call, with what a rule needs to know of its place.
type Action struct {
	effects.Effect
	*judging

	Clone     repo.Clone // zero unless the effect is in a governed repository
	InPrimary bool

	rule    Rule
	earlier []effects.Effect // of the same call
}

// cache keeps a call with many effects from asking the same thing for each. Its keys are paths.
type cache struct {
	policies    memo[policy.Policy]
	policyFiles memo[[]string]
	worktrees   memo[[]string]
	remembered  memo[[]string]
	ignored     memo[map[string]bool]
	unignored   memo[[]string]
	unsaved     memo[int]
	searches    memo[*collision.Search]
	rivals      memo[collision.Finding]
}

type memo[T any] map[string]T

func (m *memo[T]) get(key string, find func() T) T {
	if *m == nil {
		*m = memo[T]{}
	}
	if _, known := (*m)[key]; !known {
		(*m)[key] = find()
	}
	return (*m)[key]
}

func (a Action) governed() bool { return a.Clone.CommonDir != "" }

// unsure lets the effect pass as unchecked, if there is a cause.
func (a Action) unsure(cause error) {
	if cause != nil && a.standing().Mode != policy.Off {
		a.cannotCheck(a.rule.ID, a.Shown(), cause)
	}
}

func (a Action) git() git.Runner { return git.In(a.Checkout.Root, a.Host.Env) }

func (a Action) policy() policy.Policy {
	return a.policies.get(a.Clone.CommonDir, func() policy.Policy {
		pol, _ := policy.Load(a.Clone, a.Host.Env) // a broken one leaves the defaults in force
		return pol
	})
}

// changes lists the uncommitted files of a checkout, among some paths or anywhere.
func (a Action) changes(root string, paths ...string) []git.Change {
	files, err := git.In(root, a.Host.Env).Unfiltered().Status(paths...)
	a.unsure(err)
	return files
}

func (a Action) worktreesOf(clone repo.Clone) []string {
	return a.worktrees.get(clone.CommonDir, clone.Worktrees)
}

// allFound returns the sessions that were found in a worktree. If there are none but one could be anywhere, the effect is unchecked.
func (a Action) allFound(found []sessions.Session) []sessions.Session {
	if unplaced := a.roster().Unplaced(); len(found) == 0 && len(unplaced) > 0 {
		a.unsure(fmt.Errorf("the worktree may be in use by %s", unplaced[0]))
	}
	return found
}

var fileVerbs = map[effects.Kind]string{effects.Write: "change", effects.Move: "move", effects.Remove: "delete"}
