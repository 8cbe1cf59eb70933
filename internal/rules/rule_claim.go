package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// Claim ties a #N in a commit subject to the worktree that has claimed it.
const Claim ID = "claim"

func checkClaim(g GitRun) (*Verdict, error) {
	if g.Hook == git.PrePush {
		return recheckClaims(g)
	}
	message, err := g.message()
	if err != nil || !regexp.MustCompile(`#\d`).MatchString(message) { // the subject costs a process
		return nil, err
	}
	subject := g.Git.Subject(message)
	if len(mentions(subject, nil)) == 0 {
		return nil, nil
	}
	staged, err := g.Git.Diff("diff", append([]string{"--cached", "--no-relative"}, everyChange...)...)
	if err != nil {
		return nil, err
	}
	files := changedFiles(staged)
	var missing []missingClaim
	if !g.midOperation() {
		missing, err = g.checkSubject(subject, files, g.Checkout)
	}
	if pol, _ := g.policy(); len(missing) > 0 || err != nil || !hasCode(files, pol) {
		return g.refuseFor(missing), err
	}
	passed := &Verdict{Decision: receipts.Allowed, Steps: []Step{DropStalePasses{g.Clone.CommonDir}}}
	for _, mark := range g.passes(subject, g.authored(), files, g.Checkout.GitDir) {
		passed.Steps = append(passed.Steps, SetMark{mark})
	}
	return passed, nil
}

// changedFile is a name with the id of its new content. Marks are named after it, so it must keep its shape.
type changedFile struct{ name, id string }

// everyChange are the options with which a diff lists each changed path by itself.
var everyChange = []string{"--no-renames", "--ignore-submodules=none"}

func changedFiles(diff []git.Difference) (files []changedFile) {
	for _, d := range diff {
		files = append(files, changedFile{d.Path, d.ID})
	}
	return files
}

func hasCode(files []changedFile, pol policy.Policy) bool {
	return slices.ContainsFunc(files, func(f changedFile) bool { return !pol.IsDoc(f.name) })
}

// checkSubject lists the claims that a checkout lacks for a commit that it makes, or has made.
func (g GitRun) checkSubject(subject string, files []changedFile, author repo.Checkout) (all []missingClaim, err error) {
	pol, err := g.policy()
	if err != nil || !hasCode(files, pol) {
		return nil, err
	}
	for _, m := range mentions(subject, pol.Kinds(g.Caller.IsAgent)) {
		missing, err := g.checkMention(m, pol, author)
		if err != nil {
			return nil, err
		}
		if missing != nil {
			all = append(all, *missing)
		}
	}
	return all, nil
}

// isAllocated reports whether a sequence's number is the checkout's by ccx alloc, which is as good as a claim.
func (g GitRun) isAllocated(m mention, pol policy.Policy, author repo.Checkout) bool {
	n, _ := team.ParseNumber(m.number)
	return slices.ContainsFunc(pol.SequenceKinds(), func(kind string) bool {
		a, found, err := team.LedgerOf(pol.StateDir(g.Clone), kind).Get(n)
		return strings.EqualFold(kind, m.kind) && found && err == nil && a.HeldBy(author.Root, author.Branch())
	})
}

func (g GitRun) checkMention(m mention, pol policy.Policy, author repo.Checkout) (*missingClaim, error) {
	ccx := g.Home.Binary()
	keys := team.Key(m.number).Synonyms(pol.WorkKinds())
	// A sequence has its own numbers: ADR #5 is not issue 5. Holding the bare number will do all the same.
	own, contested := keys[0], keys
	if m.kind != "" && !slices.Contains(keys, team.Fold(m.kind+" "+m.number)) {
		own = team.Fold(m.kind + " " + m.number)
		contested = slices.DeleteFunc(own.Synonyms([]string{m.kind}), func(k team.Key) bool { return slices.Contains(keys, k) })
		keys = slices.Concat(contested, keys)
	}
	var rival, orphan *team.Claim
	for _, key := range keys {
		claim, held, err := team.Claims(pol.StateDir(g.Clone)).Get(key)
		switch _, corrupt := errors.AsType[*team.CorruptError](err); {
		case err != nil && !corrupt:
			return nil, err
		case corrupt:
			return nil, hint.Run(err, "drop it with: ", fmt.Sprintf("%s claim release --force %s", text.Program(ccx), key))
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
	if rival == nil && (m.kind == "" || g.isAllocated(m, pol, author)) {
		return nil, nil
	}
	return &missingClaim{mention: m, key: own, rival: rival, orphan: orphan, author: author.Root}, nil
}

func claimProbes() probes {
	commit := probe.Git(probe.Worktree, "commit", "-m", "Fix #1", probe.Tracked)
	unchecked := text.Command{"commit", "-m", "More for #1", probe.Tracked}
	push := probe.Git(probe.Worktree, "push", "--force", "origin", "HEAD:skipped").After(unchecked)
	return probes{commit.PassesIn(probe.Busy), push.PassesIn(probe.Busy)}
}
