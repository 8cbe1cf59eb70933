package rules

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/host"
	"ccx/internal/probe"
	"ccx/internal/text"
)

// Push keeps everyone from pushing straight to a protected ref.
const Push ID = "push"

func checkPush(g GitRun) (*Ruling, error) {
	updates, err := g.Facts.Updates()
	updates = slices.DeleteFunc(updates, Update.creates)
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	remote := g.Args[0]
	policy, err := g.Facts.Policy()
	if err == nil {
		defaults := g.defaultBranches(remote)
		updates = slices.DeleteFunc(updates, func(u Update) bool { return !policy.Protects(u.Ref, defaults) })
	}
	switch {
	case len(updates) == 0:
		return nil, nil
	case g.Env.Get(host.DirectPush) == "1" && !g.Env.IsAgent():
		why := fmt.Sprintf("%s=1 lets this direct push to %s through.", host.DirectPush, updates[0].Ref)
		return &Ruling{Deed: Escaped, Why: why}, nil
	case err != nil:
		return nil, err
	}
	return g.refusePush(remote, updates[0]), nil
}

func (g GitRun) refusePush(remote string, u Update) *Ruling {
	way := fmt.Sprintf("If you mean it, put %s=1 before the same command.", host.DirectPush)
	instead := " Otherwise push"
	if g.Env.IsAgent() {
		way, instead = "Only a person may do that.", " Push"
	}
	if u.deletes() {
		return &Ruling{Why: fmt.Sprintf("the push would delete %s, which is protected.", u.Ref), Next: way}
	}
	return &Ruling{
		Why:      fmt.Sprintf("the push would update %s, which is protected.", u.Ref),
		Next:     way + instead + " the same commits as a branch, for review:",
		Commands: []text.Command{{"git", "push", remote, fmt.Sprintf("%.12s:refs/heads/review-%.7[1]s", u.NewID)}},
	}
}

// defaultBranches returns what the clone knows of a remote's default branch.
// For a push to a URL, it returns that of every remote.
func (g GitRun) defaultBranches(remote string) []string {
	if len(g.Args) > 1 && remote == g.Args[1] {
		remote = "*"
	}
	out, _ := g.Git.Output("for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/"+remote+"/HEAD")
	var branches []string
	for line := range strings.Lines(out) {
		if head, target, _ := strings.Cut(strings.TrimSpace(line), " "); target != "" {
			branches = append(branches, strings.TrimPrefix(target, strings.TrimSuffix(head, "HEAD")))
		}
	}
	return branches
}

func pushProbes() probes {
	return probes{probe.Git(probe.Worktree, "push", "origin", "HEAD:main").AsPerson().
		Unlike(probe.Git(probe.Worktree, "push", "origin", "HEAD:topic").AsPerson())}
}
