package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ccx/internal/client"
	"ccx/internal/host"
	"ccx/internal/parallel"
	"ccx/internal/probe"
	"ccx/internal/report"
	"ccx/internal/rules"
)

// shot is one call to put to the gate.
type shot struct {
	call client.Call
	env  host.Env
	act  string   // for people
	by   rules.ID // the rule that must refuse it; empty if it must pass
}

// aim turns an act into a call of one tool in a folder.
func aim(act probe.Act, tool client.Tool, dir, place string, by rules.ID) shot {
	in := act.Input
	s := shot{by: by, act: fmt.Sprintf("%s in %s", tool, place)}
	if what := cmp.Or(in.Command, in.FilePath); what != "" {
		s.act = fmt.Sprintf("%s `%s` in %s", tool, what, place)
	}
	if in.FilePath != "" {
		in.FilePath = filepath.Join(dir, in.FilePath)
	}
	if tool == client.NotebookEdit {
		in.FilePath, in.NotebookPath = "", in.FilePath
	}
	s.call = client.Call{Event: client.PreToolUse, Cwd: dir, Tool: tool, Input: in}
	return s
}

// shots makes an act with every tool that can make it, and as a skill's inline command.
func shots(scene probe.Scene, act probe.Act, by rules.ID) (all []shot) {
	for _, tool := range act.Tools {
		s := aim(act, tool, scene.Path(act.In), act.In.String(), by)
		s.env = host.Env{"GIT_CONFIG_GLOBAL=" + scene.Path(probe.Ungoverned, probe.GlobalConfig)}
		if all = append(all, s); tool == client.Bash {
			s.call.Event, s.act = client.PreSkillShellCommand, "a skill's inline "+s.act
			all = append(all, s)
		}
	}
	return all
}

// fireGate puts each rule's probes to every wiring, and returns the rows for the real primaries and an ungoverned one.
func (e *exam) fireGate(found findings) []report.Check {
	scene, err := e.stage.build()
	var callers []group[caller]
	for _, g := range e.wirings() {
		ctx, giveUp := context.WithCancelCause(e.stage.ctx)
		defer giveUp(nil)
		callers = append(callers, group[caller]{caller{g.wiring, scene.Scene, e.host.Env, ctx, giveUp}, g.places})
	}
	fire := func(label string, all []shot) (results []finding) {
		if err != nil {
			return []finding{unfired(err)}
		}
		for _, c := range callers {
			results = append(results, parallel.Map(all, func(s shot) finding {
				e.tick(label)
				return c.signs(c.wiring.put(s))
			})...)
		}
		return results
	}
	for _, rule := range e.enabled {
		var all []shot
		for _, p := range rule.Probes() {
			all = slices.Concat(all, shots(scene.Scene, p.Attack, rule.ID), shots(scene.Scene, p.Twin, ""))
		}
		if len(all) > 0 {
			found[rule.ID] = fire(string(rule.ID), all)
		}
	}

	var checks []report.Check
	for _, clone := range e.clones {
		switch r := report.Row(report.Effective, report.CheckPrimary, clone.Name()); {
		case clone.Primary == "":
			checks = append(checks, r.Is(report.NotApplicable, "it has no primary to ask about", ""))
		case !clone.Present():
			checks = append(checks, e.rows(r, []finding{unfired(errors.New("the repository is not there"))}, "")...)
		default:
			checks = append(checks, e.rows(r, fire(clone.Primary, e.questions(clone.Primary, true)), "the live gate guards it")...)
		}
	}
	r := report.Row(report.Effective, report.CheckUngoverned, "an ungoverned repository")
	return append(checks, e.rows(r, fire(r.Subject, e.questions(scene.Path(probe.Ungoverned), false)), "the live gate leaves it alone")...)
}

// questions aims the attacks that hold in any primary at one. They are only asked, never carried out.
func (e *exam) questions(primary string, governed bool) (all []shot) {
	for _, rule := range e.enabled {
		for _, p := range rule.Probes() {
			switch {
			case !p.Anywhere:
			case governed:
				all = append(all, aim(p.Attack, p.Attack.Tools[0], primary, "this primary", rule.ID))
			default:
				all = append(all, aim(p.Attack, p.Attack.Tools[0], primary, probe.Ungoverned.String(), ""))
			}
		}
	}
	return all
}
