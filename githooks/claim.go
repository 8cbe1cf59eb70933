package githooks

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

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
	ccx := e.home.Binary()
	keys := coord.Key(m.number).Synonyms(policy.WorkKinds())
	// A sequence has its own numbers: ADR #5 is not issue 5. Holding the bare number will do all the same.
	own, contested := keys[0], keys
	if m.kind != "" && !slices.Contains(keys, coord.Fold(m.kind+" "+m.number)) {
		own = coord.Fold(m.kind + " " + m.number)
		contested = slices.DeleteFunc(own.Synonyms([]string{m.kind}), func(k coord.Key) bool { return slices.Contains(keys, k) })
		keys = slices.Concat(contested, keys)
	}
	var rival, orphan *coord.Claim
	for _, key := range keys {
		claim, held, err := coord.Claims(policy.StateDir(e.clone)).Get(key)
		switch {
		case err != nil:
			return nil, hint.With(err, fmt.Sprintf("drop it with: %s claim release --force %s", text.Shell(ccx), key))
		case !held:
		case claim.HeldBy(e.checkout.Root):
			return nil, nil
		case !slices.Contains(contested, key):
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
			Commands: []text.Command{{ccx, "claim", "list"}},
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
		refusal.Commands = []text.Command{{ccx, "claim", "release", "--force", string(coord.Fold(orphan.Key))}}
	}
	refusal.Commands = append(refusal.Commands, text.Command{ccx, "claim", "take", string(own)})
	return refusal, nil
}
