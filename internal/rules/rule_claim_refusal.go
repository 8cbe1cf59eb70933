package rules

import (
	"fmt"
	"slices"

	"ccx/internal/git"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// missingClaim is a #N that a subject names, and that its author does not hold.
type missingClaim struct {
	mention
	key    team.Key    // that the author should take
	rival  *team.Claim // held by another worktree that exists
	orphan *team.Claim // held by one that is gone
	author string      // the root of the checkout that needs it
	commit string      // at pre-push
}

func (m missingClaim) String() string {
	why := fmt.Sprintf("the subject names %s #%s, which this worktree has not claimed.", m.kind, m.number)
	if m.rival != nil {
		why = fmt.Sprintf("the subject names #%s, which is claimed by %s.", m.number, m.rival.Holder())
	}
	if m.commit != "" {
		return fmt.Sprintf("the commit %.12s skipped commit-msg, and %s", m.commit, why)
	}
	return why
}

// refuseFor names every claim that is missing, so that one round of commands is enough.
func (g GitRun) refuseFor(all []missingClaim) *Verdict {
	var missing []missingClaim
	for _, m := range all {
		if !slices.ContainsFunc(missing, func(seen missingClaim) bool { return seen.key == m.key && seen.author == m.author }) {
			missing = append(missing, m)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	refusal, them := &Verdict{Why: missing[0].String()}, "it"
	if len(missing) > 1 {
		refusal.Why, them = fmt.Sprintf("the %s needs %d claims that it lacks.", g.retry(), len(missing)), "them"
		for _, m := range missing {
			refusal.Details = append(refusal.Details, m.String())
		}
	}
	for _, m := range missing {
		refusal.Commands = append(refusal.Commands, g.commandsToTake(m)...)
	}
	if len(refusal.Commands) > 0 {
		refusal.Next = fmt.Sprintf("Claim %s, so that no other session does the same work, then %s again:", them, g.retry())
	}
	if slices.ContainsFunc(missing, func(m missingClaim) bool { return m.rival != nil }) {
		next := "See who has what:"
		if len(refusal.Commands) > 0 {
			next = "These take the claims that are free, and show who has what:"
		}
		refusal.Next = "Leave that work to them, or move the number out of the subject if this commit is about something else. " + next
		refusal.Commands = append(refusal.Commands, text.Command{g.Home.Binary(), "claim", "list"})
	}
	return refusal
}

func (g GitRun) commandsToTake(m missingClaim) (commands []text.Command) {
	if m.rival != nil {
		return nil
	}
	claim := func(args ...string) text.Command {
		if m.author != g.Checkout.Root {
			args = append(args, "--repo", m.author)
		}
		return append(text.Command{g.Home.Binary(), "claim"}, args...)
	}
	if m.orphan != nil {
		commands = append(commands, claim("release", "--force", string(team.Fold(m.orphan.Key))))
	}
	return append(commands, claim("take", string(m.key)))
}

// retry is the git command that was refused.
func (g GitRun) retry() string {
	if g.Hook == git.PrePush {
		return "push"
	}
	return "commit"
}
