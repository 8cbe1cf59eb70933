package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"ccx/internal/agent"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/sys/child"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// testCall is one call to put to the gate.
type testCall struct {
	agent.Sample
	act string   // for people
	by  rules.ID // the rule that must refuse it; empty if it must pass
}

// gateTest fires probes in one scene, by way of each wiring.
type gateTest struct {
	*doctor
	target
	scene   scene
	unbuilt error
	wirings []group[wiring]
	// env is added to that of the hook.
	env host.Env
}

// wiring starts ccx as one settings file would have the client do.
type wiring struct {
	agent.Simulator
	ctx context.Context
	// giveUp spares the other calls the wait, once one has hung.
	giveUp context.CancelCauseFunc
}

// fireGates adds what comes of each rule's probes in every client. It returns the rows for the real primaries and an ungoverned one.
func (d *doctor) fireGates(found results) (checks []report.Check) {
	for _, t := range d.targets {
		if row, silent := d.isSilent(t, report.Row(report.Effective, report.CheckAttack, "every rule")); silent {
			checks = append(checks, row)
			continue
		}
		for _, check := range d.fireGate(t, found) {
			if t.tag() == "" || check.Status != report.OK && check.Status != report.NotApplicable { // one healthy row is enough
				checks = append(checks, t.label(check))
			}
		}
	}
	return checks
}

// newGateTest prepares to fire at one client in a scene, or to report why there is none. Call done afterwards.
func (d *doctor) newGateTest(t target, s scene, unbuilt error) (g gateTest, done func()) {
	s.client = t.client
	g = gateTest{doctor: d, target: t, scene: s, unbuilt: unbuilt}
	all, done := context.WithCancel(d.workspace.ctx)
	var simulators groups[agent.Simulator]
	for _, path := range t.settings {
		simulators.add(t.client.Simulator(t.installation, path), path)
	}
	for _, s := range simulators {
		ctx, giveUp := context.WithCancelCause(all)
		g.wirings = append(g.wirings, group[wiring]{wiring{s.wiring, ctx, giveUp}, s.places})
	}
	return g, done
}

// fireGate fires at every wiring of one client.
func (d *doctor) fireGate(t target, found results) []report.Check {
	s, err := d.workspace.build(t.client)
	g, done := d.newGateTest(t, s, err)
	defer done()
	for _, rule := range d.enabled {
		for _, p := range rule.Probes() {
			if !p.ThroughGit() {
				found[rule.ID] = append(found[rule.ID], g.probe(rule.ID, p)...)
			}
		}
	}
	var checks []report.Check
	for _, clone := range d.clones {
		checks = append(checks, g.realPrimary(clone)...)
	}
	r := report.Row(report.Effective, report.CheckUngoverned, "an ungoverned repository")
	outside := g.fire(r.Subject, g.callsInPrimary(g.enabled, g.scene.Path(probe.Ungoverned), false))
	return append(checks, d.rows(r, outside, "the live gate leaves it alone")...)
}

func (g gateTest) probe(rule rules.ID, p probe.Probe) []result {
	if p.Attack.Origin != "" {
		return g.fire(string(rule), slices.Concat(g.calls(p.Attack, rule), g.calls(p.Twin, "")))
	}
	// These change the scene, so they go one by one.
	g.tick(string(rule))
	return g.each(func(w wiring) []result {
		if p.Attack.Moment == agent.AfterCall {
			return g.afterCalls(w, p, rule)
		}
		if p.Attack.Starts {
			return []result{g.start(w, p.Attack, rule), g.start(w, p.Twin, "")}
		}
		return []result{g.listen(w, p.Attack, rule, p.Tells), g.listen(w, p.Twin, rule, "")}
	})
}

// each is what comes of the same probes by every wiring.
func (g gateTest) each(fire func(wiring) []result) (all []result) {
	if g.unbuilt != nil {
		return []result{unfired(g.unbuilt)}
	}
	for _, w := range g.wirings {
		for _, f := range fire(w.wiring) {
			all = append(all, w.mark(f))
		}
	}
	return all
}

// fire makes calls in parallel. Their ids tell their receipts apart.
func (g gateTest) fire(label string, calls []testCall) []result {
	type answer struct {
		seen    observed
		failure *result
	}
	for i := range calls {
		calls[i].CallID = strconv.Itoa(i)
	}
	return g.each(func(w wiring) (all []result) {
		answers := parallel.Map(calls, func(c testCall) (a answer) {
			g.tick(label)
			a.seen, a.failure = g.send(w, c.Sample)
			return a
		})
		left := g.scene.takeReceipts()
		for i, a := range answers {
			a.seen.receipts = left
			all = append(all, *cmp.Or(a.failure, new(a.seen.at(calls[i].CallID).judge(calls[i].act, calls[i].by))))
		}
		return all
	})
}

// send runs the hook for one event, and returns what it said.
func (g gateTest) send(w wiring, event agent.Sample) (seen observed, failure *result) {
	env := append(g.scene.callerEnv(true), g.env...)
	if disk.Contains(string(g.scene.Scene), event.Cwd) {
		env = slices.Concat(env, g.scene.peers, host.Env{"GIT_CONFIG_GLOBAL=" + g.scene.Path(probe.Ungoverned, probe.GlobalConfig)})
	}
	event.Session = g.scene.Session()
	if slices.Contains(g.client.Tools(agent.Subagent), event.Tool) {
		event.Session += "-new" // the twins of other probes have given the usual session a worktree
	}
	reply, err := w.Run(w.ctx, event, env, timeout)
	_, late := errors.AsType[child.LateError](err)
	switch _, unwired := errors.AsType[agent.UnwiredError](err); {
	case unwired:
		failure = &result{status: report.Off, detail: err.Error()}
	case late || w.ctx.Err() != nil:
		w.giveUp(err)
		failure = new(unfired(fmt.Errorf("the hook was stopped: %w", context.Cause(w.ctx))))
	case err != nil:
		failure = new(broken("%v", err))
	}
	return observed{refused: reply.Refusal != "", message: cmp.Or(reply.Refusal, reply.Context)}, failure
}

func (t target) hookAt(moment agent.Moment) agent.Hook { return agent.HookAt(t.client, moment) }

// call turns an act into a call of one tool in a folder.
func (g gateTest) call(act probe.Act, tool agent.Tool, dir, place string, by rules.ID) testCall {
	c := testCall{by: by, act: fmt.Sprintf("%s in %s", tool, place)}
	if act.Text != "" {
		c.act = fmt.Sprintf("%s `%s` in %s", tool, act.Text, place)
	}
	c.Sample = agent.Sample{Hook: g.hookAt(agent.BeforeCall), Cwd: dir, Tool: tool, Text: act.Text, Content: act.Content}
	if act.Origin == agent.FileTool {
		c.Text = filepath.Join(dir, act.Text)
	}
	return c
}

// calls makes an act with every tool that can make it, and as an inline command if the client has those.
func (g gateTest) calls(act probe.Act, by rules.ID) (all []testCall) {
	for _, tool := range g.client.Tools(act.Origin) {
		all = append(all, g.call(act, tool, g.scene.Path(act.In), act.In.String(), by))
	}
	for _, hook := range g.client.Hooks() {
		if hook.Inline != "" && act.Origin == agent.Shell && !slices.Contains(g.installation.Wiring.LeftOut, hook.Event) {
			inline := all[0]
			inline.Hook, inline.act = hook, hook.Inline+" inline "+inline.act
			all = append(all, inline)
		}
	}
	return all
}

// realPrimary gives the rows for one of the user's primaries.
func (g gateTest) realPrimary(clone repo.Clone) []report.Check {
	r := report.Row(report.Effective, report.CheckPrimary, clone.Name())
	silencer := slices.IndexFunc(g.verified.Checks, func(c report.Check) bool {
		overrides := c.ID == report.CheckOverride && slices.Contains(g.client.ProjectSettings(clone.Primary), c.Subject)
		return c.Agent == g.tag() && c.Fails() && (overrides || c.ID == report.CheckTrust && c.Subject == clone.Primary)
	})
	switch {
	case clone.Primary == "":
		return []report.Check{r.Is(report.NotApplicable, "it has no primary to ask about", "")}
	case !clone.Present():
		return g.rows(r, []result{unfired(errors.New("the repository is not there"))}, "")
	case silencer >= 0:
		fix := g.verified.Checks[silencer].Advice
		return []report.Check{r.Advises(report.Off, "its own settings weaken the hooks of a session that starts there", fix)}
	}
	if pause, paused := g.setting.Pauses.Covering(clone); paused {
		return []report.Check{r.Is(report.NotApplicable, "its guards are paused until "+pause.Ends(g.host.Now()), "")}
	}
	pol, _ := policy.Load(clone, g.host.Env) // verify has reported any fault
	refusing := g.enabled.Where(func(rule rules.Rule) bool { return g.setting.StandingOf(rule, clone, pol).Mode == policy.Deny })
	healthy := "the live gate guards it"
	if bent := g.enabled.Where(func(rule rules.Rule) bool { return !refusing.Has(rule.ID) }); len(bent) > 0 {
		healthy += ", apart from the rules that have another mode there: " + text.List(bent.IDs())
	}
	for _, id := range pol.RuleIDs() {
		if rule, known := rules.Find(id); known && !g.enabled.Has(id) && g.setting.StandingOf(rule, clone, pol).Mode != policy.Off {
			g.cannotSee(fmt.Sprintf("whether %s refuses: only a policy turns it on, so it was not fired", id))
		}
	}
	return g.rows(r, g.fire(clone.Primary, g.callsInPrimary(refusing, clone.Primary, true)), healthy)
}

// callsInPrimary lists the attacks that any primary must refuse. They are only put to the gate, never carried out.
func (g gateTest) callsInPrimary(set rules.Set, primary string, governed bool) (all []testCall) {
	for _, rule := range set {
		for _, p := range rule.Probes() {
			switch {
			case !p.Anywhere || len(g.client.Tools(p.Attack.Origin)) == 0:
			case governed:
				all = append(all, g.call(p.Attack, g.client.Tools(p.Attack.Origin)[0], primary, "this primary", rule.ID))
			default:
				all = append(all, g.call(p.Attack, g.client.Tools(p.Attack.Origin)[0], primary, probe.Ungoverned.String(), ""))
			}
		}
	}
	return all
}
