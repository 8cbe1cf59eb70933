package rules

import (
	"fmt"

	"ccx/internal/probe"
	"ccx/internal/text"
	"ccx/internal/worktree"
)

// Backstop catches an agent's commit in the primary that the gate did not see coming.
const Backstop ID = "backstop"

func checkBackstop(g GitRun) (*Ruling, error) {
	if !g.Env.IsAgent() || !g.InPrimary || g.Facts.MidOperation() {
		return nil, nil
	}
	refusal := &Ruling{
		Why:  fmt.Sprintf("an agent would commit in %s, the primary checkout that other sessions share.", g.Clone.Name()),
		Next: worktree.NeedsFirstCommit,
	}
	r := g.Facts.Repo()
	if suggestion, ok := r.Suggest(g.Env.Session()); ok {
		verb := "rescue"
		refusal.Next = "Nothing is lost. This copies the work, staged as it is, to a worktree of your own and prints its path. " +
			"Commit there, then tell the user that the primary still has its copy:"
		if !r.HasWork() {
			verb = "new"
			refusal.Next = "Do it in a worktree of your own. This makes one, and prints its path:"
		}
		refusal.Commands = []text.Command{r.Command("", verb, suggestion.Name)}
	}
	return refusal, nil
}

func backstopProbes() probes {
	byAgent := probe.Git(probe.Primary, "switch", "-c", "moved")
	byPerson := probe.Git(probe.Primary, "switch", "-c", "chosen").AsPerson()
	return probes{
		probe.Git(probe.Primary, "commit", "-m", "Work", probe.Tracked).PassesIn(probe.Worktree),
		probe.Git(probe.Primary, "commit", "--no-verify", "-m", "Work", probe.Tracked).PassesIn(probe.Worktree),
		byAgent.Unlike(byPerson).OnlyNoticed(),
	}
}
