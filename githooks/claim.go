package githooks

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func checkClaim(e *event) (*rules.Refusal, error) {
	if len(e.args) == 0 {
		return nil, errors.New("git named no message file")
	}
	message, err := disk.Read(disk.Join(e.Dir, e.args[0]), 1<<30) // commit -v puts the whole diff in it
	if err != nil || !regexp.MustCompile(`#\d`).Match(message) {
		return nil, err
	}
	subject := e.cleanup(string(message)).subject(string(message))
	if len(mentions(subject, nil)) == 0 || e.midOperation() {
		return nil, nil
	}
	policy, err := e.policy()
	if err != nil {
		return nil, err
	}
	staged, err := e.git.Paths("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules=none", "-z")
	if err != nil || !slices.ContainsFunc(staged, func(name string) bool { return !policy.IsDoc(name) }) {
		return nil, err
	}
	for _, m := range mentions(subject, policy.Kinds(e.Env.IsAgent())) {
		if refusal, err := e.checkMention(m, policy); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, nil
}

func (e *event) checkMention(m mention, policy config.Config) (*rules.Refusal, error) {
	ccx := text.Shell(e.home.Binary())
	var rival, orphan *coord.Claim
	for _, key := range m.keys(policy) {
		claim, held, err := coord.Claims(policy.StateDir(e.clone)).Get(key)
		switch {
		case err != nil:
			return nil, hint.With(err, fmt.Sprintf("drop it with: %s claim release --force %s", ccx, key))
		case !held:
		case claim.HeldBy(e.checkout.Root):
			return nil, nil
		case claim.HolderExists():
			rival = &claim
		default:
			orphan = &claim
		}
	}
	if rival != nil {
		return &rules.Refusal{
			Why:      fmt.Sprintf("the subject names #%s, which is claimed by %s.", m.number, rival.Holder()),
			Next:     "Leave that work to them, or move the number out of the subject if this commit is about something else. See who has what:",
			Commands: []string{ccx + " claim list"},
		}, nil
	}
	if m.kind == "" {
		return nil, nil
	}
	refusal := &rules.Refusal{
		Why:  fmt.Sprintf("the subject names %s #%s, which this worktree has not claimed.", m.kind, m.number),
		Next: "Claim it, so that no other session does the same work, then commit again:",
	}
	if orphan != nil {
		refusal.Commands = []string{fmt.Sprintf("%s claim release --force %s", ccx, coord.Fold(orphan.Key))}
	}
	refusal.Commands = append(refusal.Commands, ccx+" claim take "+m.number)
	return refusal, nil
}

// keys lists the claims that can stand for a mention: 12 for #12 or #012, and
// issue-12 for those who claimed "issue #12".
func (m mention) keys(policy config.Config) []coord.Key {
	kinds := []string{"", m.kind}
	if m.kind == "" {
		policy.Sequences = nil // a bare number is not one of a sequence
		kinds = append(kinds, policy.Kinds(true)...)
	}
	var keys []coord.Key
	for _, kind := range kinds {
		for _, number := range []string{m.number, cmp.Or(strings.TrimLeft(m.number, "0"), "0")} {
			if key := coord.Fold(kind + " " + number); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
