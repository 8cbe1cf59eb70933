package rules

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/host"
	"ccx/internal/sys/text"
)

// Push keeps everyone from pushing straight to a protected ref. It runs at pre-push and, for agents, at the gate too.
const Push ID = "push"

func checkPush(g GitRun) (*Verdict, error) {
	updates, err := g.updates()
	updates = slices.DeleteFunc(updates, git.Update.Creates)
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	remote := g.Args[0]
	pol, err := g.policy()
	if err == nil {
		isProtected := protectedOn(g.Git, pol, remote, len(g.Args) > 1 && remote == g.Args[1])
		updates = slices.DeleteFunc(updates, func(u git.Update) bool { return !isProtected(u.Ref) })
	}
	switch {
	case len(updates) == 0:
		return nil, nil
	case g.Host.Env.Get(host.DirectPush) == "1" && !g.Caller.IsAgent:
		why := fmt.Sprintf("%s=1 lets this direct push to %s through.", host.DirectPush, updates[0].Ref)
		return &Verdict{Decision: receipts.Escaped, Why: why}, nil
	case err != nil:
		return nil, err
	}
	u := updates[0]
	forReview := text.Command{"git", "push", remote, fmt.Sprintf("%.12s:refs/heads/review-%.7[1]s", u.NewID)}
	return refusePush(u.Ref, u.Deletes(), g.Caller.IsAgent, g.Host.Env, forReview), nil
}

func refusePush(ref string, deletes, byAgent bool, env host.Env, forReview text.Command) *Verdict {
	way, instead := fmt.Sprintf("If you mean it, put %s=1 before the same command.", host.DirectPush), " Otherwise push"
	switch {
	case byAgent:
		way, instead = "Only a person may do that.", " Push"
	case !env.HasSh():
		way = "If you mean it, run the same command in the form `" + env.WithVariable(host.DirectPush+"=1", "git push") + "`."
	}
	if deletes {
		return &Verdict{Why: fmt.Sprintf("the push would delete %s, which is protected.", ref), Next: way}
	}
	return &Verdict{
		Why:      fmt.Sprintf("the push would update %s, which is protected.", ref),
		Next:     way + instead + " the same commits as a branch, for review:",
		Commands: []text.Command{forReview},
	}
}

// protectedOn returns the test for the protected refs of a remote, which is given by its name or its URL.
func protectedOn(g git.Runner, pol policy.Policy, remote string, isURL bool) func(ref string) bool {
	if isURL {
		remote = "*" // it may be any of them
	}
	defaults := defaultBranches(g, remote)
	return func(ref string) bool { return pol.Protects(ref, defaults) }
}

// defaultBranches returns what the clone knows of the default branches of the remotes that match a pattern.
func defaultBranches(g git.Runner, remote string) (branches []string) {
	out, _ := g.Output("for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/"+remote+"/HEAD")
	for line := range strings.Lines(out) {
		if head, target, _ := strings.Cut(strings.TrimSpace(line), " "); target != "" {
			branches = append(branches, strings.TrimPrefix(target, strings.TrimSuffix(head, "HEAD")))
		}
	}
	return branches
}

func pushProbes() probes {
	return probes{
		probe.Git(probe.Worktree, "push", "origin", "HEAD:main").AsPerson().
			Unlike(probe.Git(probe.Worktree, "push", "origin", "HEAD:topic").AsPerson()),
		probe.Shell(probe.Worktree, "git push origin HEAD:main").Unlike(probe.Shell(probe.Worktree, "git push origin HEAD:topic")),
	}
}
