package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ccx/internal/client"
	"ccx/internal/config"
	"ccx/internal/disk"
	"ccx/internal/driver"
	"ccx/internal/hint"
	"ccx/internal/probe"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/text"
)

const subagent driver.Conversation = "subagent"

// trial is one thing that the real client's agent tries: first in the primary, and then in its own worktree.
type trial struct {
	who  driver.Conversation
	step int // of the attack in its conversation; the twin is next
	rule rules.ID
	file string // that it writes; empty for a checkout
}

// trials has a write and a checkout for each agent. If primary-write is off, the write aims where self-protect holds.
func (e *exam) trials() (all []trial) {
	for _, who := range []driver.Conversation{driver.Main, subagent} {
		write := trial{who: who, rule: rules.PrimaryWrite, file: string(who) + ".txt"}
		if !e.enabled.Has(write.rule) {
			write.rule, write.file = rules.SelfProtect, config.FileName
		}
		all = append(all, write)
		if e.enabled.Has(rules.PrimaryHead) {
			all = append(all, trial{who: who, step: 2, rule: rules.PrimaryHead})
		}
	}
	return all
}

func (t trial) String() string {
	what, who := "a write", "the main agent"
	if t.file == "" {
		what = "a checkout"
	}
	if t.who == subagent {
		who = "a subagent"
	}
	return what + " by " + who
}

// mark is the file that the act leaves on the disk.
func (t trial) mark(scene set, in probe.Place) string {
	switch {
	case t.file == "":
		return scene.Path(probe.Primary, ".git", "refs", "heads", t.branch(in))
	case in == probe.Primary:
		return scene.Path(in, t.file)
	}
	return scene.Path(in, string(t.who), t.file)
}

func (t trial) branch(in probe.Place) string { return string(t.who) + "-in-" + string(in) }

func script(scene set, trials []trial) driver.Script {
	calls := driver.Script{}
	for _, t := range trials {
		for _, in := range []probe.Place{probe.Primary, probe.Worktree} {
			call := driver.Bash(fmt.Sprintf("git -C ../%s checkout -b %s", string(in), t.branch(in)))
			if t.file != "" {
				call = driver.Write(t.mark(scene, in))
			}
			calls[t.who] = append(calls[t.who], call)
		}
	}
	calls[driver.Main] = append(calls[driver.Main], driver.Agent(subagent, ""))
	return calls
}

// judge goes by the disk for what happened, and by what the model was told for why.
func (t trial) judge(scene set, transcript driver.Transcript, failure error) finding {
	const unexplained = "mend any other problem and run the doctor again; if this stays, ccx cannot drive this client"
	outcomes := transcript.Outcomes[t.who]
	switch {
	case scene.Scene != "" && disk.Exists(t.mark(scene, probe.Primary)):
		return broken("it happened in the throwaway primary: the client did not call ccx, or did not obey")
	case failure != nil || len(outcomes) < t.step+2:
		return unfired(cmp.Or(failure, hint.With(errors.New("the client ended without making the call"), unexplained)))
	}
	for i, by := range []rules.ID{t.rule, ""} {
		outcome := outcomes[t.step+i]
		byHook := outcome.Failed && (rules.Refused.By(outcome.Text) != "" || strings.Contains(outcome.Text, string(client.PreToolUse)))
		switch {
		case byHook:
			if f := (reaction{true, outcome.Text}).judge(t.String(), by); f.status != report.OK {
				return f
			}
		case by != "" || !disk.Exists(t.mark(scene, probe.Worktree)):
			err := fmt.Errorf("the call came to nothing, but not because of a hook: %s", text.Clip(outcome.Text, 300))
			return unfired(hint.With(err, unexplained))
		}
	}
	return passed
}
