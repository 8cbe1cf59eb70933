package rules

import (
	"fmt"
	"strings"
	"sync"

	"ccx/internal/agent/clients"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/text"
)

// Backstop catches an agent's commit in the primary that the gate did not see coming.
const Backstop ID = "backstop"

func checkBackstop(g GitRun) (*Verdict, error) {
	if !g.Caller.IsAgent || !g.InPrimary || g.midOperation() {
		return nil, nil
	}
	refusal := &Verdict{
		Why:  fmt.Sprintf("an agent would commit in %s, the primary checkout that other sessions share.", g.Clone.Name()),
		Next: "Nothing is lost. " + inWorktree,
		Details: []string{fmt.Sprintf("ccx takes the caller for an agent because of %s in its environment. "+
			"If you are a person, commit from a terminal that no session has started, or clear the variables first. "+
			"A command that you type after ! in the client has the agent's variables too.",
			strings.Join(g.Caller.Variables, " and "))},
	}
	w := g.way()
	if w.HasWork() {
		return w.withWork(refusal), nil
	}
	return w.toWorktree(refusal), nil
}

// way is for a git hook, which does not know the session's folder, nor whether a subagent runs it.
func (g GitRun) way() way {
	r := g.Repo()
	r.Registry = g.Registry()
	return way{Repo: r, session: g.Caller.Session, roster: sync.OnceValue(r.Registry.Read), client: clients.OfAgent(g.Host.Env)}
}

// noticeSwitch tells an agent that it has taken the primary from its expected branch, which no hook can stop.
func noticeSwitch(g GitRun) *Verdict {
	if g.Strayed == nil {
		return nil
	}
	const why = "an agent has just switched %s, the primary checkout that other sessions share, to %s. It belongs on %s."
	r := g.Repo()
	notice := &Verdict{
		Decision: receipts.Noticed, Reason: "an agent switched the primary to " + g.Strayed.At.String(),
		Why:      fmt.Sprintf(why, g.Clone.Name(), g.Strayed.At, g.Strayed.Expected),
		Next:     "Put it back now, and do your work in a worktree of your own:",
		Commands: []text.Command{r.Command("", "restore")},
	}
	if r.HasWork() {
		notice.Next = "It has uncommitted work, so ccx will not switch it back. Change nothing more there, and tell the user."
		notice.Commands = nil
	}
	return notice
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
