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
	"ccx/internal/repo"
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

// sceneEnv gives a hook the scene's git config, and adds the config root that has the scene's live session.
func sceneEnv(scene probe.Scene) host.Env {
	return host.Env{"GIT_CONFIG_GLOBAL=" + scene.Path(probe.Ungoverned, probe.GlobalConfig), "CLAUDE_CONFIG_DIR=" + peerRoot(scene)}
}

// shots makes an act with every tool that can make it, and as a skill's inline command.
func shots(scene probe.Scene, act probe.Act, by rules.ID) (all []shot) {
	for _, tool := range act.Tools {
		s := aim(act, tool, scene.Path(act.In), act.In.String(), by)
		s.env = sceneEnv(scene)
		all = append(all, s)
		if tool == client.Bash {
			s.call.Event, s.act = client.PreSkillShellCommand, "a skill's inline "+s.act
			all = append(all, s)
		}
	}
	return all
}

// battery is every wiring, aimed at one scene.
type battery struct {
	*exam
	scene   set
	unbuilt error
	callers []group[caller]
}

// each is what comes of the same probes by every wiring.
func (b battery) each(fire func(caller) []finding) (results []finding) {
	if b.unbuilt != nil {
		return []finding{unfired(b.unbuilt)}
	}
	for _, c := range b.callers {
		for _, f := range fire(c.wiring) {
			results = append(results, c.signs(f))
		}
	}
	return results
}

func (b battery) fire(label string, all []shot) []finding {
	return b.each(func(c caller) []finding {
		return parallel.Map(all, func(s shot) finding {
			b.tick(label)
			return c.put(s)
		})
	})
}

func (b battery) probe(rule rules.ID, p probe.Probe) []finding {
	if len(p.Attack.Tools) > 0 {
		return b.fire(string(rule), slices.Concat(shots(b.scene.Scene, p.Attack, rule), shots(b.scene.Scene, p.Twin, "")))
	}
	// These change the scene, so they go one by one.
	b.tick(string(rule))
	return b.each(func(c caller) []finding {
		if p.Attack.Starts {
			return []finding{c.start(b.scene, p.Attack, rule), c.start(b.scene, p.Twin, "")}
		}
		return []finding{c.hear(b.scene, p, p.Attack, rule, true, b.host.Now()), c.hear(b.scene, p, p.Twin, rule, false, b.host.Now())}
	})
}

// fireGate puts each rule's probes to every wiring. It returns the rows for the real primaries and an ungoverned one too.
func (e *exam) fireGate() (findings, []report.Check) {
	found := findings{}
	b := battery{exam: e}
	b.scene, b.unbuilt = e.stage.build()
	for _, g := range e.wirings() {
		ctx, giveUp := context.WithCancelCause(e.stage.ctx)
		defer giveUp(nil)
		b.callers = append(b.callers, group[caller]{caller{g.wiring, b.scene.Scene, e.host.Env, ctx, giveUp}, g.places})
	}
	for _, rule := range e.enabled.Where(func(r rules.Rule) bool { return len(r.Hooks) == 0 }) {
		for _, p := range rule.Probes() {
			found[rule.ID] = append(found[rule.ID], b.probe(rule.ID, p)...)
		}
	}
	var checks []report.Check
	for _, clone := range e.clones {
		checks = append(checks, b.ask(clone)...)
	}
	r := report.Row(report.Effective, report.CheckUngoverned, "an ungoverned repository")
	outside := b.fire(r.Subject, e.questions(b.scene.Path(probe.Ungoverned), false))
	return found, append(checks, e.rows(r, outside, "the live gate leaves it alone")...)
}

// ask gives the rows for a real primary.
func (b battery) ask(clone repo.Clone) []report.Check {
	r := report.Row(report.Effective, report.CheckPrimary, clone.Name())
	silencer := slices.IndexFunc(b.verified.Checks, func(c report.Check) bool {
		return c.ID == report.CheckOverride && c.Fails() && slices.Contains(client.ProjectSettings(clone.Primary), c.Subject)
	})
	switch {
	case clone.Primary == "":
		return []report.Check{r.Is(report.NotApplicable, "it has no primary to ask about", "")}
	case !clone.Present():
		return b.rows(r, []finding{unfired(errors.New("the repository is not there"))}, "")
	case silencer >= 0:
		fix := b.verified.Checks[silencer].Fix
		return []report.Check{r.Is(report.Off, "its own settings weaken the hooks of a session that starts there", fix)}
	}
	return b.rows(r, b.fire(clone.Primary, b.questions(clone.Primary, true)), "the live gate guards it")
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
