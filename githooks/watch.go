package githooks

import (
	"fmt"
	"slices"

	"ccx/internal/git"
	"ccx/internal/marks"
	"ccx/internal/receipts"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// These hooks run after the fact. They refuse nothing and never fail.

func (e *event) checked() marks.Mark { return marks.Checked(e.logs, e.checkout.GitDir) }

// afterCommit leaves a receipt for a commit that did not come by way of commit-msg. A rebase only repeats earlier ones.
func (e *event) afterCommit(watchers rules.Set) {
	if e.checked().Clear() || len(watchers) == 0 || e.git.Operation(e.checkout.GitDir) == git.Rebase {
		return
	}
	e.record(receipts.Unchecked, watchers[0].ID, fmt.Sprintf("the commit %.12s skipped commit-msg", e.git.Commit("HEAD")))
}

// afterCheckout records who has switched the primary, and tells an agent that has taken it from its home.
func (e *event) afterCheckout(watchers rules.Set) {
	const ofBranch = "1"
	if !e.inPrimary || len(e.args) < 3 || e.args[2] != ofBranch {
		return
	}
	r := e.repo()
	at, home, astray := r.NoteSwitch(e.args[0], e.args[1])
	if !astray || !slices.Contains(watchers.IDs(), rules.Backstop) {
		return
	}
	notice := &rules.Refusal{
		Deed: rules.Noticed, Rule: rules.Backstop,
		Why:      fmt.Sprintf("an agent has just switched %s, the primary checkout that other sessions share, to %s. It belongs on %s.", e.clone.Name(), at, home),
		Next:     "Put it back now, and do your work in a worktree of your own:",
		Commands: []text.Command{r.Command("", "restore")},
	}
	if r.HasWork() {
		notice.Next, notice.Commands = "It has uncommitted work, so ccx will not switch it back. Change nothing more there, and tell the user.", nil
	}
	fmt.Fprintln(e.Stderr, notice.Text(e.record(receipts.Noticed, rules.Backstop, "an agent switched the primary to "+at.String()), text.Sh))
}
