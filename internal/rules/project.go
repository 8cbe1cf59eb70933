package rules

import (
	"cmp"
	"errors"
	"fmt"

	"ccx/internal/analysis/effects"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/store/approved"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
)

// OfProject makes a rule of each of a project's own hooks. So they are wired, given modes, paused and allowed as the table's rules are.
func OfProject(hooks approved.Hooks) (set Set) {
	for _, hook := range hooks {
		rule := Rule{ID: hook.Name, Default: On, ofProject: true}
		if hook.On == policy.Command {
			rule.Refuses, rule.origins, rule.on = "an agent's "+text.Line(hook.Match), shells, kinds{effects.Match}
			rule.judge = func(a Action) *Verdict { return guardedCommand(a, hook) }
		} else {
			rule.Hooks, rule.does = []git.Hook{hook.On}, "runs "+text.Clip(text.Line(cmp.Or(hook.Script, hook.Run)), 100)
		}
		set = append(set, rule.described())
	}
	return set
}

// ProjectHooks lists the approved hooks of a clone.
func (s Setting) ProjectHooks(clone repo.Clone) approved.Hooks {
	return s.Guards.ProjectHooks[clone.CommonDir]
}

// ModeOf is the mode of one of them.
func (s Setting) ModeOf(hook approved.Hook, clone repo.Clone, pol policy.Policy) policy.Mode {
	return s.StandingOf(OfProject(approved.Hooks{hook})[0], clone, pol).Mode
}

func guardedCommand(a Action, hook approved.Hook) *Verdict {
	if a.Unsure {
		a.unsure(errors.New("whether it runs " + a.By + " is only known when the command runs"))
		return nil
	}
	return &Verdict{
		Why:  fmt.Sprintf("this project does not let agents run %s.", a.By),
		Next: cmp.Or(hook.Say, "If it is needed, ask the user to run it."),
	}
}

// guardOf is the rule for an effect that one of a project's command guards has matched.
func (j *judging) guardOf(e effects.Effect) Set {
	clone, _ := j.Guards.Repositories.Governing(e.Checkout)
	return OfProject(j.ProjectHooks(clone).Where(func(h approved.Hook) bool { return h.Name == e.Guard }))
}

// HooksToRun lists the project's hooks for this run of git that are not turned off.
func (g GitRun) HooksToRun() approved.Hooks {
	return g.ProjectHooks(g.Clone).On(g.Hook).Where(func(h approved.Hook) bool { return g.standingOfHook(h).Mode != policy.Off })
}

func (g GitRun) standingOfHook(hook approved.Hook) Standing {
	pol, _ := g.policy() // a broken one leaves the defaults in force
	return g.StandingOf(OfProject(approved.Hooks{hook})[0], g.Clone, pol)
}

// Failure is how one of a project's hooks has failed.
type Failure struct {
	Hook   approved.Hook
	Cause  string // to follow "the hook"
	Output string
	// Undecided says that the hook did not get as far as an answer.
	Undecided bool
}

// JudgeFailure is the verdict on a hook of the project's that has failed.
func (g GitRun) JudgeFailure(f Failure) Verdict {
	v := &Verdict{
		Rule: f.Hook.Name, Decision: receipts.Denied, Output: f.Output, Undecided: f.Undecided,
		Why: fmt.Sprintf("the project's %s hook %s.", g.Hook, f.Cause), Next: f.Hook.Say,
	}
	if g.Hook.CanRefuse() {
		v = g.standingOfHook(f.Hook).apply(v, false)
	} else {
		v.Decision = receipts.Warned
	}
	v.Reason = cmp.Or(v.Reason, "the hook "+f.Cause)
	return *v
}

// JudgeCaveat is the verdict on a hook that has not done all that its user may expect. The caveat follows "the hook".
func (g GitRun) JudgeCaveat(hook approved.Hook, caveat string) Verdict {
	why := fmt.Sprintf("the project's %s hook %s.", g.Hook, caveat)
	return Verdict{Rule: hook.Name, Decision: receipts.Warned, Why: why, Reason: "the hook " + caveat}
}

// withProbedHook gives the doctor's throwaway clone one hook of a real clone, and nothing else that could refuse its examples.
func (s *Setting) withProbedHook(scene repo.Clone, name ID, commonDir string) {
	hook, found := s.Guards.ProjectHooks[commonDir].Named(name)
	if !found {
		return
	}
	s.Guards.ProjectHooks[scene.CommonDir] = approved.Hooks{hook}
	if s.Guards.OffIn == nil {
		s.Guards.OffIn = map[string][]ID{}
	}
	s.Guards.OffIn[scene.CommonDir] = Table.IDs()
}
