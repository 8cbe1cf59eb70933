package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/hint"
	"ccx/internal/marks"
	"ccx/internal/probe"
	"ccx/internal/repo"
	"ccx/internal/text"
)

// Claim ties a #N in a commit subject to the worktree that has claimed it.
const Claim ID = "claim"

func checkClaim(g GitRun) (*Ruling, error) {
	if g.Hook == PrePush {
		return recheckClaims(g)
	}
	message, err := g.Facts.Message()
	if err != nil || !regexp.MustCompile(`#\d`).MatchString(message) { // the subject costs a process
		return nil, err
	}
	subject := g.Facts.Subject(message)
	if len(mentions(subject, nil)) == 0 {
		return nil, nil
	}
	files, err := g.changedFiles("diff", "--cached", "--no-relative")
	if err != nil {
		return nil, err
	}
	var refusal *Ruling
	if !g.Facts.MidOperation() {
		refusal, err = g.checkSubject(subject, files, g.Checkout)
	}
	if policy, _ := g.Facts.Policy(); refusal == nil && err == nil && hasCode(files, policy) {
		for _, mark := range g.passes(subject, files, g.Checkout.GitDir) {
			mark.Set(g.Now)
		}
		marks.DropStalePasses(g.Logs, g.Now)
	}
	return refusal, err
}

// changedFile is a name with the id of its new content. Marks are named after it, so it must keep its shape.
type changedFile struct{ name, id string }

func (g GitRun) changedFiles(verb string, args ...string) (files []changedFile, err error) {
	all, err := g.Git.Diff(verb, append([]string{"--no-renames", "--ignore-submodules=none"}, args...)...)
	for _, d := range all {
		files = append(files, changedFile{d.Path, d.ID})
	}
	return files, err
}

func hasCode(files []changedFile, policy config.Config) bool {
	return slices.ContainsFunc(files, func(f changedFile) bool { return !policy.IsDoc(f.name) })
}

// checkSubject judges a commit that a checkout makes, or has made.
func (g GitRun) checkSubject(subject string, files []changedFile, author repo.Checkout) (*Ruling, error) {
	policy, err := g.Facts.Policy()
	if err != nil || !hasCode(files, policy) {
		return nil, err
	}
	for _, m := range mentions(subject, policy.Kinds(g.Env.IsAgent())) {
		if refusal, err := g.checkMention(m, policy, author); refusal != nil || err != nil {
			return refusal, err
		}
	}
	return nil, nil
}

// isAllocated reports whether a sequence's number is the checkout's by ccx alloc, which is as good as a claim.
func (g GitRun) isAllocated(m mention, policy config.Config, author repo.Checkout) bool {
	n, _ := coord.ParseNumber(m.number)
	return slices.ContainsFunc(policy.SequenceKinds(), func(kind string) bool {
		a, found, err := coord.LedgerOf(policy.StateDir(g.Clone), kind).Get(n)
		return strings.EqualFold(kind, m.kind) && found && err == nil && a.HeldBy(author.Root, author.Branch())
	})
}

func (g GitRun) checkMention(m mention, policy config.Config, author repo.Checkout) (*Ruling, error) {
	ccx := g.Home.Binary()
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
		claim, held, err := coord.Claims(policy.StateDir(g.Clone)).Get(key)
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
		return &Ruling{
			Why: fmt.Sprintf("the subject names #%s, which is claimed by %s.", m.number, rival.Holder()),
			Next: "Leave that work to them, or move the number out of the subject if this commit is about something else. " +
				"See who has what:",
			Commands: []text.Command{{ccx, "claim", "list"}},
		}, nil
	}
	if m.kind == "" || g.isAllocated(m, policy, author) {
		return nil, nil
	}
	refusal := &Ruling{
		Why:  fmt.Sprintf("the subject names %s #%s, which this worktree has not claimed.", m.kind, m.number),
		Next: "Claim it, so that no other session does the same work, then commit again:",
	}
	if orphan != nil {
		refusal.Commands = []text.Command{{ccx, "claim", "release", "--force", string(coord.Fold(orphan.Key))}}
	}
	refusal.Commands = append(refusal.Commands, text.Command{ccx, "claim", "take", string(own)})
	return refusal, nil
}

func claimProbes() probes {
	commit := probe.Git(probe.Worktree, "commit", "-m", "Fix #1", probe.Tracked)
	unchecked := text.Command{"commit", "-m", "More for #1", probe.Tracked}
	push := probe.Git(probe.Worktree, "push", "--force", "origin", "HEAD:skipped").After(unchecked)
	return probes{commit.PassesIn(probe.Busy), push.PassesIn(probe.Busy)}
}
