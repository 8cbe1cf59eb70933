package rules

import (
	"fmt"
	"slices"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/store/exceptions"
	"ccx/internal/store/receipts"
)

// Judge puts the run before the rules of its hook, and returns their verdicts in order. A check that cannot decide refuses.
func (g GitRun) Judge() (verdicts []Verdict) {
	pol, _ := g.policy() // a broken one leaves the defaults in force
	for _, rule := range Table.Needing(g.Hook) {
		standing := g.StandingOf(rule, g.Clone, pol)
		if standing.Mode == policy.Off && standing.Source != ByPolicy {
			continue
		}
		verdict, err := rule.Check(g)
		if verdict != nil && verdict.Caveat != "" && standing.Mode != policy.Off {
			verdicts = append(verdicts, Verdict{Rule: rule.ID, Decision: receipts.Allowed, Caveat: verdict.Caveat})
		}
		if err != nil {
			verdict = rule.sign(&Verdict{Why: fmt.Sprintf("the check could not run: %v.", err), Failure: err})
		}
		if verdict = standing.apply(verdict, false); verdict != nil && !g.settled(rule, *verdict) {
			verdict.Caveat = ""
			verdicts = append(verdicts, *verdict)
		}
	}
	return verdicts
}

// settled reports whether an objection has been dealt with already, by the gate or by an earlier hook of the same commit.
func (g GitRun) settled(rule Rule, v Verdict) bool {
	if rule.ID == Backstop && g.Hook != git.PostCheckout &&
		g.Clearances().Have(exceptions.Pass{Ends: git.PostCommit, GitDir: g.Checkout.GitDir}) {
		return true
	}
	if rule.ID == Push && g.Clearances().Have(exceptions.Pass{Ends: git.PrePush, GitDir: g.Checkout.GitDir}) {
		return true
	}
	return v.Standing != (Standing{}) && g.repeats(rule)
}

// repeats reports whether a rule has been asked about this commit at prepare-commit-msg too.
func (g GitRun) repeats(rule Rule) bool {
	return g.Hook == git.CommitMsg && g.Caller.IsAgent && slices.Contains(rule.Hooks, git.PrepareCommitMsg)
}

// Allowing turns the refusals among verdicts into escapes, if an allowance covers them all.
func (g GitRun) Allowing(verdicts []Verdict, allowance exceptions.Allowance) (allowed []Verdict, covered bool) {
	for _, v := range verdicts {
		if v.Refuses() {
			if v.Final() || !slices.Contains(allowance.Rules(), v.Rule) {
				return nil, false
			}
			if rule, _ := Find(v.Rule); g.repeats(rule) {
				continue
			}
			v = *allowedOnce.apply(&v, false)
		}
		allowed = append(allowed, v)
	}
	return allowed, true
}

// Clearances is what the gate has let through for the agent that runs git.
func (g GitRun) Clearances() exceptions.Clearances {
	if !g.Caller.IsAgent || g.IsProbe() {
		return nil
	}
	return exceptions.ClearancesOf(g.Home, g.Caller.Session, g.Host.Now())
}

// Digest identifies the git command by who runs it, where, and what it would commit or push.
func (g GitRun) Digest() exceptions.Digest {
	who := g.Caller.Session
	if !g.Caller.IsAgent {
		who = ""
	}
	if !g.Hook.SeesStaged() && !g.Hook.GetsMessage() {
		return exceptions.DigestOf(append([]string{who, g.Checkout.GitDir, string(g.Hook), g.Input}, g.Args...)...)
	}
	// What cannot be read is missing from the digest at the next attempt too.
	message, _ := g.message()
	staged, _ := g.Git.Output("diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--no-relative")
	return exceptions.DigestOf(who, g.Checkout.GitDir, "commit", g.Git.Commit("HEAD"), g.Git.Subject(message), staged)
}
