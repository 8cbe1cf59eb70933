package githooks

import (
	"fmt"

	"ccx/internal/git"
	"ccx/internal/marks"
	"ccx/internal/receipts"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// These hooks run after the fact. They refuse nothing and never fail.

func (e *event) checked() marks.Mark { return marks.Checked(e.Logs, e.Checkout.GitDir) }

// afterCommit leaves a receipt for a commit that did not come by way of commit-msg. A rebase only repeats earlier ones.
func (e *event) afterCommit(watchers rules.Set) {
	if e.checked().Clear() || len(watchers) == 0 || e.Git.Operation(e.Checkout.GitDir) == git.Rebase {
		return
	}
	e.record(receipts.Unchecked, watchers[0].ID, fmt.Sprintf("the commit %.12s skipped commit-msg", e.Git.Commit("HEAD")))
}

// afterCheckout records who has switched the primary, and tells an agent that has taken it from its home.
func (e *event) afterCheckout(watchers rules.Set) {
	const ofBranch = "1"
	if !e.InPrimary || len(e.Args) < 3 || e.Args[2] != ofBranch {
		return
	}
	r := e.Repo()
	at, home, astray := r.NoteSwitch(e.Args[0], e.Args[1])
	if !astray || !watchers.Has(rules.Backstop) {
		return
	}
	const why = "an agent has just switched %s, the primary checkout that other sessions share, to %s. It belongs on %s."
	notice := &rules.Ruling{
		Deed: rules.Noticed, Rule: rules.Backstop,
		Why:      fmt.Sprintf(why, e.Clone.Name(), at, home),
		Next:     "Put it back now, and do your work in a worktree of your own:",
		Commands: []text.Command{r.Command("", "restore")},
	}
	if r.HasWork() {
		notice.Next = "It has uncommitted work, so ccx will not switch it back. Change nothing more there, and tell the user."
		notice.Commands = nil
	}
	e.host.Tell(notice.Text(e.record(receipts.Noticed, rules.Backstop, "an agent switched the primary to "+at.String()), text.Sh))
}
