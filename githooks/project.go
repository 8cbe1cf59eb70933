package githooks

import (
	"io"
	"slices"

	"ccx/internal/projecthook"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
	"ccx/internal/sys/text"
)

// runProjectHooks runs the project's own hooks, and returns a verdict for each that fails or has a caveat.
// They may be slow, so they do not run if the verdicts of ccx's rules are sure to stop git.
func runProjectHooks(g rules.GitRun, earlier []rules.Verdict) (verdicts []rules.Verdict, err error) {
	hooks := g.HooksToRun()
	if len(hooks) == 0 {
		return nil, nil
	}
	if slices.ContainsFunc(earlier, rules.Verdict.Refuses) {
		if _, allowed := exceptions.AllowanceFor(g.Home, g.Digest(), g.Host.Now()); !allowed {
			return nil, nil
		}
	}
	event := projecthook.Event{Host: g.Host, Checkout: g.Checkout, Copies: g.Home, Hook: g.Hook, Args: g.Args, Input: g.Input}
	event.Host.Env = g.Host.Env.Without(sharedVariable)
	results, err := event.Run(hooks)
	for _, result := range results {
		if result.Status == projecthook.Failed {
			verdicts = append(verdicts, g.JudgeFailure(result.Failure))
		}
		if result.Caveat != "" {
			verdicts = append(verdicts, g.JudgeCaveat(result.Hook, result.Caveat))
		}
	}
	return verdicts, err
}

// applyFailures acts on those verdicts, shows each hook's output below its name, and reports whether git may go on.
func (r run) applyFailures(verdicts []rules.Verdict) bool {
	refused := false
	for _, verdict := range verdicts {
		said, _ := r.Apply(verdict)
		refused = refused || said.Refuses()
		r.Host.Show(said.Headline())
		_, _ = io.WriteString(r.Host.Stderr, said.Output)
		if said.Next != "" {
			r.Host.Show(text.Prose(said.Next))
		}
	}
	if refused {
		r.Host.Tell("Correct that, and run the same git command again. " + rules.HowToAllow(r.refusal, r.caller.IsAgent))
	}
	return !refused
}

// useEarlyAllowance uses up one that has let this commit past pre-commit, now that nothing can send it back there.
func useEarlyAllowance(g rules.GitRun) {
	if len(g.ProjectHooks(g.Clone)) == 0 || len(exceptions.Allowances(g.Home, g.Host.Now())) == 0 {
		return
	}
	g.Args = nil // there was no message yet
	if allowance, found := exceptions.AllowanceFor(g.Home, g.Digest(), g.Host.Now()); found {
		allowance.Use(g.Home)
	}
}
