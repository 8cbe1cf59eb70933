package githooks

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/disk"
	"ccx/internal/hint"
	"ccx/internal/marks"
	"ccx/internal/repo"
	"ccx/internal/rules"
	"ccx/internal/text"
)

func checkClaim(e *event) (*rules.Refusal, error) {
	if e.hook == rules.PrePush {
		return recheckClaims(e)
	}
	if len(e.args) == 0 {
		return nil, errors.New("git named no message file")
	}
	message, err := disk.Read(disk.Join(e.Dir, e.args[0]), 1<<30) // commit -v puts the whole diff in it
	if err != nil || !regexp.MustCompile(`#\d`).Match(message) {
		return nil, err
	}
	subject := e.cleanup(string(message)).subject(string(message))
	if len(mentions(subject, nil)) == 0 {
		return nil, nil
	}
	files, err := e.changedFiles("diff", "--cached", "--no-relative")
	if err != nil {
		return nil, err
	}
	var refusal *rules.Refusal
	if !e.midOperation() {
		refusal, err = e.checkSubject(subject, files, e.checkout)
	}
	if policy, _ := e.policy(); refusal == nil && err == nil && hasCode(files, policy) {
		for _, mark := range e.passes(subject, files, e.checkout.GitDir) {
			mark.Set(e.Now())
		}
		marks.DropStalePasses(e.logs, e.Now())
	}
	return refusal, err
}

// changedFile is a name with the id of its new content.
type changedFile struct{ name, id string }

// changedFiles runs one of git's diff commands.
func (e *event) changedFiles(verb string, args ...string) (files []changedFile, err error) {
	fields, err := e.git.Paths(append([]string{verb, "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}, args...)...)
	for pair := range slices.Chunk(fields[:len(fields)&^1], 2) {
		files = append(files, changedFile{pair[1], strings.Fields(pair[0])[3]})
	}
	return files, err
}

func hasCode(files []changedFile, policy config.Config) bool {
	return slices.ContainsFunc(files, func(f changedFile) bool { return !policy.IsDoc(f.name) })
}

// checkSubject judges a commit that a checkout makes, or has made.
func (e *event) checkSubject(subject string, files []changedFile, author repo.Checkout) (*rules.Refusal, error) {
	policy, err := e.policy()
	if err != nil || !hasCode(files, policy) {
		return nil, err
	}
	for _, m := range mentions(subject, policy.Kinds(e.Env.IsAgent())) {
		if refusal, err := e.checkMention(m, policy, author); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, nil
}

// isAllocated reports whether a sequence's number is the checkout's by ccx alloc, which is as good as a claim.
func (e *event) isAllocated(m mention, policy config.Config, author repo.Checkout) bool {
	n, _ := coord.ParseNumber(m.number)
	return slices.ContainsFunc(policy.SequenceKinds(), func(kind string) bool {
		a, found, err := coord.LedgerOf(policy.StateDir(e.clone), kind).Get(n)
		return strings.EqualFold(kind, m.kind) && found && err == nil && a.HeldBy(author.Root, author.Branch())
	})
}

func (e *event) checkMention(m mention, policy config.Config, author repo.Checkout) (*rules.Refusal, error) {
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
		case claim.HeldBy(author.Root):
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
	if m.kind == "" || e.isAllocated(m, policy, author) {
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
