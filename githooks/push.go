package githooks

import (
	"fmt"
	"slices"
	"strings"

	"ccx/internal/effects"
	"ccx/internal/receipts"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func checkPush(e *event) (*rules.Refusal, error) {
	updates, err := e.updates()
	updates = slices.DeleteFunc(updates, func(u update) bool { return isNull(u.oldID) }) // creating a ref passes
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	remote := e.args[0]
	policy, err := e.policy()
	if err == nil {
		defaults := e.defaultBranches(remote)
		updates = slices.DeleteFunc(updates, func(u update) bool { return !policy.Protects(u.ref, defaults) })
	}
	switch {
	case len(updates) == 0:
		return nil, nil
	case e.Env.Get(effects.DirectPush) == "1" && !e.Env.IsAgent():
		e.record(receipts.Escaped, rules.Push, "")
		fmt.Fprintf(e.Stderr, "ccx: WARNING [push]: %s=1 lets this direct push to %s through.\n",
			effects.DirectPush, text.Line(updates[0].ref))
		return nil, nil
	case err != nil:
		return nil, err
	}
	return e.refusePush(remote, updates[0]), nil
}

func (e *event) refusePush(remote string, u update) *rules.Refusal {
	way := fmt.Sprintf("If you mean it, put %s=1 before the same command.", effects.DirectPush)
	if e.Env.IsAgent() {
		way = "Only a person may do that."
	}
	if u.deletes() {
		return &rules.Refusal{Why: fmt.Sprintf("the push would delete %s, which is protected.", u.ref), Next: way}
	}
	return &rules.Refusal{
		Why:      fmt.Sprintf("the push would update %s, which is protected.", u.ref),
		Next:     way + " Otherwise push the same commits as a branch, for review:",
		Commands: []text.Command{{"git", "push", remote, fmt.Sprintf("%.12s:refs/heads/review-%.7[1]s", u.newID)}},
	}
}

// defaultBranches returns what the clone knows of a remote's default branch.
// For a push to a URL, it returns that of every remote.
func (e *event) defaultBranches(remote string) []string {
	if len(e.args) > 1 && remote == e.args[1] {
		remote = "*"
	}
	out, _ := e.git.Output("for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/"+remote+"/HEAD")
	var branches []string
	for line := range strings.Lines(out) {
		if head, target, _ := strings.Cut(strings.TrimSpace(line), " "); target != "" {
			branches = append(branches, strings.TrimPrefix(target, strings.TrimSuffix(head, "HEAD")))
		}
	}
	return branches
}
