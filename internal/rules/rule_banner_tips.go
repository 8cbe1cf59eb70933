package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/git/repo"
	"ccx/internal/store/marks"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/text"
	"ccx/internal/worktree"
)

// tips tells a session, once each, what it should know about the checkouts that it is in or that its call uses.
func (s Session) tips() (verdicts []Verdict) {
	for _, checkout := range s.checkoutsInUse() {
		clone, governed := s.Guards.Repositories.Governing(checkout)
		if !governed || s.Event.Session == "" || !disk.IsDir(checkout.Root) { // the call may be about to make it
			continue
		}
		launches := slices.ContainsFunc(s.Effects, func(e effects.Effect) bool {
			return e.Kind == effects.Launch && e.Checkout == checkout
		})
		switch {
		case checkout.Linked():
			verdicts = append(verdicts, s.once("entered", clone, checkout, s.onEntering)...)
		case launches && s.Event.Moment == agent.BeforeCall:
			verdicts = append(verdicts, s.once("ran in", clone, checkout, s.onRunningInPrimary)...)
		}
	}
	return verdicts
}

// once gives a tip unless this agent has had it for this checkout.
func (s Session) once(topic string, clone repo.Clone, c repo.Checkout, tip func(worktree.Repo, repo.Checkout) *Verdict) []Verdict {
	told := marks.Seen(s.Logs, s.Event.Session, fmt.Sprint(topic, c.GitDir, c.Made().UnixNano(), s.Event.Subagent, "."))
	if !told.Time().IsZero() {
		return nil
	}
	verdict := tip(s.loadRepo(clone), c)
	if verdict == nil {
		return nil
	}
	verdict.Target, verdict.Steps = c.Root, append([]Step{WinMark{told}}, verdict.Steps...)
	return []Verdict{*verdict}
}

// onEntering is for a worktree, however it was made. A client makes its own without running the project's set-up.
func (s Session) onEntering(r worktree.Repo, c repo.Checkout) *Verdict {
	needsSetup, relocated := r.NeedsSetup(c), s.Event.Moment == agent.AfterCall && s.Event.Call.Origin == agent.Relocation
	if !needsSetup && !relocated {
		return nil
	}
	tip := &Verdict{Decision: receipts.Noticed, Routine: true}
	tip.Why, tip.Next = "you are now in the worktree "+c.Root+".", "Do your work here."
	if relocated {
		tip.Details = slices.DeleteFunc([]string{r.LocalCommits(c).String(), s.way(r).finish()}, func(s string) bool { return s == "" })
		tip.Steps = []Step{ExcludeNest{r, c.Root}}
	}
	if needsSetup {
		tip.Reason = "the worktree is not set up"
		tip.Why = "the worktree " + c.Root + " has not been set up, so builds and tests may fail there."
		tip.Next, tip.Commands = "Run this once, before you use it:", []text.Command{r.Command(s.Event.Cwd, "setup", c.Root)}
	}
	return tip
}

// onRunningInPrimary keeps a session from testing the primary in the belief that it has the session's changes.
func (s Session) onRunningInPrimary(r worktree.Repo, primary repo.Checkout) *Verdict {
	w := s.way(r)
	own, found := w.own()
	knowsBoth := own != s.here() && (slices.Contains(s.checkoutsInUse(), own) || s.namesPath(own.Root))
	if !found || knowsBoth || !r.DiffersFromPrimary(own) {
		return nil
	}
	return w.back(&Verdict{
		Decision: receipts.Noticed, Reason: "a program ran in the primary, without the session's changes",
		Why:  fmt.Sprintf("this runs a program in the primary, %s, which does not have your changes.", primary.Root),
		Next: "The call goes ahead. To build or test your own work, run it in your worktree.",
	}, own)
}

// namesPath reports whether the call's script has a path in it, in full or from the session's folder, as make -C PATH does.
func (s Session) namesPath(path string) bool {
	script := filepath.ToSlash(s.Event.Call.Script.Text)
	relative, err := filepath.Rel(s.Event.Cwd, path)
	return strings.Contains(script, filepath.ToSlash(path)) || err == nil && strings.Contains(script, filepath.ToSlash(relative))
}
