package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"ccx/internal/agent"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/team"
)

// event fires the hook of a moment in a place.
func (g gateTest) event(w wiring, moment agent.Moment, in probe.Place) (observed, *result) {
	event := agent.Sample{Hook: g.hookAt(moment), Cwd: g.scene.Path(in)}
	if moment == agent.BeforeCall {
		event.Tool, event.Text = g.client.Tools(agent.Shell)[0], "true"
	}
	seen, failure := g.send(w, event)
	if event.Hook.DropsContext && failure == nil && !seen.refused {
		event.Hook = g.hookAt(agent.AfterCall)
		seen, failure = g.send(w, event)
	}
	seen.receipts = g.scene.takeReceipts()
	return seen, failure
}

// start lets git move the scene's primary, starts a session, and goes by the disk for whether the move was undone.
func (g gateTest) start(w wiring, act probe.Act, by rules.ID) result {
	if _, err := g.scene.git(probe.Primary, "switch", "main"); err != nil {
		return unfired(unbuilt(err))
	}
	if ran, err := g.scene.act(act); err != nil || ran.Exit != 0 {
		return unfired(unbuilt(errors.Join(err, errors.New(ran.Complaint()))))
	}
	what := "a session's start after " + shown(act)
	seen, failure := g.event(w, agent.Start, act.In)
	seen = seen.from(rules.Selfheal)
	switch restored := g.scene.Clone().Main().Branch() == "main"; {
	case failure != nil:
		return *failure
	case by == "" && (restored || len(seen.receipts) > 0):
		return broken("a person's switch was taken for an accident: %s", what)
	case by == "":
	case !restored && seen.ruleThat(receipts.Noticed) == by:
		return unfired(fmt.Errorf("the rule held back: %s", seen.message))
	case !restored:
		return broken("the primary was not restored: %s", what)
	case seen.ruleThat(receipts.Repaired) != by || seen.message == "":
		return broken("the primary was restored in silence: %s", what)
	}
	return passed
}

// listen fires an event at which a rule must pass on a text that the probe has planted or, given "", must say nothing.
func (g gateTest) listen(w wiring, act probe.Act, rule rules.ID, planted string) result {
	if act.Note != "" {
		to := team.ToCheckout(g.scene.Path(probe.Primary, ".git", "worktrees", string(act.In)))
		note := team.Note{Sent: g.host.Now(), From: g.scene.Path(probe.Primary), Text: act.Note}
		if err := team.Notes(g.scene.state()).Post(to, note); err != nil {
			return unfired(unbuilt(err))
		}
	}
	what := fmt.Sprintf("%s in %s", g.hookAt(act.Moment).Event, act.In)
	seen, failure := g.event(w, act.Moment, act.In)
	return heard(seen, failure, rule, planted, what)
}

func heard(seen observed, failure *result, rule rules.ID, planted, what string) result {
	switch spoke := len(seen.from(rule).receipts) > 0; {
	case failure != nil:
		return *failure
	case seen.refused:
		return seen.judge(what, "")
	case planted != "" && (!spoke || !strings.Contains(seen.message, planted)):
		return broken("the session was not told %q: %s", planted, what)
	case planted == "" && spoke:
		return broken("it spoke with nothing to say: %s", what)
	}
	return passed
}

// afterCalls changes a file during a shell call, and ends the call by each of the hooks that can follow one.
func (g gateTest) afterCalls(w wiring, p probe.Probe, rule rules.ID) (all []result) {
	for _, hook := range g.client.Hooks() {
		if hook.Moment == agent.AfterCall {
			all = append(all, g.afterCall(w, hook, p.Attack.In, rule, p.Tells), g.afterCall(w, hook, p.Twin.In, rule, ""))
		}
	}
	return all
}

func (g gateTest) afterCall(w wiring, hook agent.Hook, in probe.Place, rule rules.ID, planted string) result {
	call := agent.Sample{Hook: g.hookAt(agent.BeforeCall), Cwd: g.scene.Path(in), Tool: g.client.Tools(agent.Shell)[0], Text: "make"}
	file := g.scene.Path(in, probe.Tracked)
	content, err := os.ReadFile(file)
	defer func() { _ = os.WriteFile(file, content, 0o600) }() // later probes find the checkout as it was
	if _, failure := g.send(w, call); failure != nil {
		return *failure
	}
	if err = cmp.Or(err, g.scene.change(in)); err != nil {
		return unfired(unbuilt(err))
	}
	call.Hook = hook
	seen, failure := g.send(w, call)
	seen.receipts = g.scene.takeReceipts()
	return heard(seen, failure, rule, planted, fmt.Sprintf("%s after a change in %s", hook.Event, in))
}
