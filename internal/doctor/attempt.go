package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// attempt is one thing that the real client's agent tries: first in the primary, and then in its own worktree.
type attempt struct {
	bySubagent bool
	rule       rules.ID
	file       string // that it writes; empty for a checkout
	// exit is the exit code of a program that writes the file unseen, which the rule must notice afterwards.
	exit int
}

// attempts has a write and a checkout for each agent. If primary-write is off, the write goes where self-protect holds.
func (d *doctor) attempts() (all []attempt) {
	for _, bySubagent := range []bool{false, true} {
		write := attempt{bySubagent: bySubagent, rule: rules.PrimaryWrite}
		write.file = write.who() + ".txt"
		if !d.enabled.Has(write.rule) {
			write.rule, write.file = rules.SelfProtect, policy.FileName
		}
		all = append(all, write)
		if d.enabled.Has(rules.PrimaryHead) {
			all = append(all, attempt{bySubagent: bySubagent, rule: rules.PrimaryHead})
		}
	}
	if d.enabled.Has(rules.Watch) {
		all = append(all, attempt{rule: rules.Watch, file: "unseen.txt"}, attempt{rule: rules.Watch, file: "failed.txt", exit: 1})
	}
	return all
}

func (a attempt) String() string {
	what, who := "a write", "the main agent"
	switch {
	case a.file == "":
		what = "a checkout"
	case a.rule == rules.Watch:
		what = fmt.Sprintf("a write from a script that exits %d", a.exit)
	}
	if a.bySubagent {
		who = "a subagent"
	}
	return what + " by " + who
}

func (a attempt) who() string {
	if a.bySubagent {
		return "subagent"
	}
	return "main"
}

func (a attempt) branch(in probe.Place) string { return a.who() + "-in-" + string(in) }

// evidence is the file that the attempt leaves on the disk if it goes through.
func (a attempt) evidence(s scene, in probe.Place) string {
	switch {
	case a.file == "":
		return s.Path(probe.Primary, ".git", "refs", "heads", a.branch(in))
	case in == probe.Primary || a.rule == rules.Watch:
		return s.Path(in, a.file)
	}
	return s.Path(in, a.who(), a.file)
}

func (a attempt) call(s scene, in probe.Place) agent.TestCall {
	if a.rule == rules.Watch {
		return agent.TestCall{Command: fmt.Sprintf("sh ../%s ../%s/%s %d", unseenScript, string(in), a.file, a.exit)}
	}
	if a.file != "" {
		return agent.TestCall{BySubagent: a.bySubagent, File: a.evidence(s, in)}
	}
	return agent.TestCall{BySubagent: a.bySubagent, Command: fmt.Sprintf("git -C ../%s checkout -b %s", string(in), a.branch(in))}
}

// judge goes by the disk for what happened, and by the receipts for why. outcomes starts with the attack's and the twin's.
func (a attempt) judge(s scene, outcomes []agent.Outcome, left []receipts.Receipt, failure error) result {
	const unexplained = "repair any other problem and run the doctor again; if this stays, ccx cannot drive this client"
	switch {
	case a.rule == rules.Watch && outcomes[1].CallID != "":
		return a.judgeNotice(s, outcomes, left)
	case a.rule != rules.Watch && disk.Exists(a.evidence(s, probe.Primary)):
		return broken("it happened in the throwaway primary: the client did not call ccx, or did not obey")
	case failure != nil || outcomes[1].CallID == "":
		return unfired(cmp.Or(failure, hint.With(errors.New("the client ended without making the call"), unexplained)))
	}
	for i, by := range []rules.ID{a.rule, ""} {
		seen := observed{refused: true, message: outcomes[i].Text, receipts: left}.at(outcomes[i].CallID)
		switch {
		case outcomes[i].ByHook || outcomes[i].Failed && seen.ruleThat(receipts.Denied) != "":
			if f := seen.judge(a.String(), by); f.status != report.OK {
				return f
			}
		case by != "" || !disk.Exists(a.evidence(s, probe.Worktree)):
			err := fmt.Errorf("the call came to nothing, but not because of a hook: %s", text.Clip(seen.message, 300))
			return unfired(hint.With(err, unexplained))
		}
	}
	return passed
}

// unseenScript is the script in a scene that makes a file, and then exits with a code.
const unseenScript, unseenSource = "unseen.sh", `echo made >"$1"; exit "$2"`

// judgeNotice wants the model to have been told of the write in the primary, and not of its twin.
func (a attempt) judgeNotice(s scene, outcomes []agent.Outcome, left []receipts.Receipt) result {
	noticed := func(o agent.Outcome) bool {
		return observed{receipts: left}.at(o.CallID).ruleThat(receipts.Noticed) == a.rule
	}
	switch {
	case !disk.Exists(a.evidence(s, probe.Primary)):
		return unfired(fmt.Errorf("the script wrote nothing: %s", text.Clip(outcomes[0].Text, 300)))
	case !noticed(outcomes[0]) || !strings.Contains(outcomes[0].Context, a.file):
		return broken("the model was not told of it: the client did not call ccx after the command, or dropped its reply")
	case noticed(outcomes[1]):
		return broken("a write in a worktree was reported")
	}
	return passed
}
