package doctor

import (
	"errors"
	"fmt"

	"ccx/internal/client"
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
	answer, failure := c.call(shot{
		call: client.Call{Event: client.SessionStart, Source: client.Startup, Cwd: scene.Path(act.In)}, env: sceneEnv(scene.Scene), act: what, by: by,
	})
	switch restored := scene.Clone().Main().Branch() == "main"; {
	case failure != nil:
		return *failure
	case by == "" && (restored || answer.Text != ""):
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
