package doctor

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"ccx/internal/client"
	"ccx/internal/coord"
	"ccx/internal/probe"
	"ccx/internal/rules"
)

// start lets git move the scene's primary, starts a session, and goes by the disk for whether the move was undone.
func (c caller) start(scene set, act probe.Act, by rules.ID) finding {
	if _, err := scene.git(probe.Primary, "switch", "main"); err != nil {
		return unfired(unbuilt(err))
	}
	if result, err := scene.act(act); err != nil || result.Exit != 0 {
		return unfired(unbuilt(errors.Join(err, errors.New(result.Complaint()))))
	}
	what := fmt.Sprintf("a session's start after %s", shown(act))
	call := client.Call{Event: client.SessionStart, Source: client.Startup, Cwd: scene.Path(act.In)}
	answer, failure := c.call(shot{call: call, env: sceneEnv(scene.Scene)})
	switch restored := scene.Clone().Main().Branch() == "main"; {
	case failure != nil:
		return *failure
	case by == "" && (restored || strings.Contains(answer.Text, "["+string(rules.Selfheal)+"]")):
		return broken("a person's switch was taken for an accident: %s", what)
	case by == "":
	case !restored && rules.Noticed.By(answer.Text) == by:
		return unfired(fmt.Errorf("the rule held back: %s", answer.Text))
	case !restored:
		return broken("the primary was not restored: %s", what)
	case rules.Repaired.By(answer.Text) != by:
		return broken("the primary was restored in silence: %s", what)
	}
	return passed
}

// hear fires an event, and goes by what a rule says there.
func (c caller) hear(scene set, p probe.Probe, act probe.Act, rule rules.ID, wanted bool, now time.Time) finding {
	if act.Note != "" {
		to := coord.ToCheckout(scene.Path(probe.Primary, ".git", "worktrees", string(act.In)))
		if err := coord.Notes(scene.state()).Post(to, coord.Note{Sent: now, From: scene.Path(probe.Primary), Text: act.Note}); err != nil {
			return unfired(unbuilt(err))
		}
	}
	s := shot{
		call: client.Call{Event: act.Event, Cwd: scene.Path(act.In)},
		env:  sceneEnv(scene.Scene),
		act:  fmt.Sprintf("%s in %s", act.Event, act.In),
	}
	switch act.Event {
	case client.SessionStart:
		s.call.Source = client.Startup
	case client.PreToolUse:
		s.call.Tool, s.call.Input.Command = client.Bash, "true"
	}
	answer, failure := c.call(s)
	switch spoke := strings.Contains(answer.Text, "["+string(rule)+"]"); {
	case failure != nil:
		return *failure
	case answer.Denies:
		return reaction{true, answer.Text}.judge(s.act, "")
	case wanted && (!spoke || !strings.Contains(answer.Text, p.Tells)):
		return broken("the session was not told %q: %s", p.Tells, s.act)
	case !wanted && spoke:
		return broken("it spoke with nothing to say: %s", s.act)
	}
	return passed
}
