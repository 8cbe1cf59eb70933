package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/child"
	"ccx/internal/config"
	"ccx/internal/coord"
	"ccx/internal/git"
	"ccx/internal/parallel"
	"ccx/internal/probe"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// traced is the routes to ccx in a real checkout, or why they are not known.
type traced struct {
	routes []githooks.Route
	fault  string
}

// fireGitHooks runs real git commands through a copy of each set of routes that some checkout has.
func (e *exam) fireGitHooks() findings {
	found, all := findings{}, e.routes()
	for _, results := range parallel.Map(all, e.fireRoutes) {
		for id, some := range results {
			found[id] = append(found[id], some...)
		}
	}
	if len(all) == 0 {
		for _, rule := range e.enabled.At(rules.GitHooks...) {
			found[rule.ID] = []finding{{status: report.NotApplicable, detail: "there is no governed repository whose hooks could be fired"}}
		}
	}
	return found
}

func (e *exam) routes() (all groups[traced]) {
	type way struct {
		clone repo.Clone
		root  string
	}
	var ways []way
	for _, clone := range e.clones {
		roots := clone.Checkouts()
		if len(roots) == 0 {
			roots = []string{clone.Name()}
		}
		for _, root := range roots {
			ways = append(ways, way{clone, root})
		}
	}
	trace := func(w way) traced {
		routes, err := githooks.Trace(w.clone, w.root, e.home.Binary(), e.host.Env)
		if err != nil {
			return traced{fault: err.Error()}
		}
		return traced{routes: routes}
	}
	for i, t := range parallel.Map(ways, trace) {
		all.add(t, ways[i].root, func(a, b traced) bool { return a.fault == b.fault && slices.Equal(a.routes, b.routes) })
	}
	return all
}

// lay builds a scene whose git starts ccx as a real checkout's does.
func (e *exam) lay(t traced) (set, error) {
	if t.fault != "" {
		return set{}, fmt.Errorf("cannot tell which hooks git would run: %s", t.fault)
	}
	scene, err := e.stage.build()
	if err == nil {
		err = scene.govern()
	}
	for _, route := range t.routes {
		if route.ByLine {
			e.cannotSee("the rest of a hook that has ccx's line: only the line was fired")
		}
		if err == nil {
			if err = route.Lay(scene.Clone(), scene.env); err != nil {
				err = unbuilt(err)
			}
		}
	}
	return scene, err
}

// govern gives the scene its policy, and the allocation that goes with it.
func (s set) govern() error {
	_, err := coord.LedgerOf(s.state(), "decision").Next(0, 0, coord.Allocation{Worktree: s.Path(probe.Worktree)}, func(error) {})
	if err = cmp.Or(err, os.WriteFile(s.Path(probe.Primary, config.FileName), []byte(probe.Policy), 0o600)); err != nil {
		return unbuilt(err)
	}
	return nil
}

// prepare gives an act something to commit or push.
func (s set) prepare(act probe.Act) (err error) {
	steps := act.Before
	if act.Adds != "" {
		path := s.Path(act.In, act.Adds)
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(act.Adds), 0o600))
		steps = []text.Command{{"add", act.Adds}}
	}
	for _, args := range steps {
		if args[0] == "commit" {
			err = cmp.Or(err, s.change(act.In))
		}
		if err == nil {
			_, err = s.git(act.In, slices.Concat(git.NoHooks, args)...)
		}
	}
	if len(steps) == 0 {
		err = s.change(act.In)
	}
	return err
}

func (e *exam) fireRoutes(g group[traced]) findings {
	scene, err := e.lay(g.wiring)
	found := findings{}
	for _, rule := range e.enabled.At(rules.GitHooks...) {
		missing := slices.DeleteFunc(slices.Clone(rule.Hooks), func(hook rules.GitHook) bool {
			return slices.ContainsFunc(g.wiring.routes, func(r githooks.Route) bool { return r.Hook == hook })
		})
		for _, p := range rule.Probes() {
			e.tick(string(rule.ID))
			var result finding
			switch {
			case err != nil:
				result = unfired(err)
			case len(missing) > 0:
				result = finding{status: report.Off, detail: "git does not start ccx for " + text.List(missing)}
			default:
				if result = scene.perform(p, p.Attack, rule.ID); result.status == report.OK {
					result = scene.perform(p, p.Twin, "")
				}
			}
			found[rule.ID] = append(found[rule.ID], g.signs(result))
		}
	}
	return found
}

func shown(act probe.Act) string { return fmt.Sprintf("`%s` in %s", act.Git.In(text.Sh), act.In) }

func (s set) act(act probe.Act) (child.Result, error) {
	env := agent(s.Scene)
	if act.ByPerson {
		env = person(s.Scene)
	}
	result, err := s.run(act.In, env, act.Git)
	if err != nil {
		err = fmt.Errorf("%s was stopped: %w", shown(act), err)
	}
	return result, err
}

// perform runs a git command, and goes by the refs for whether it went through.
func (s set) perform(p probe.Probe, act probe.Act, by rules.ID) finding {
	err := s.prepare(act)
	before, refsErr := s.refs()
	if err = cmp.Or(err, refsErr); err != nil {
		return unfired(unbuilt(err))
	}
	result, err := s.act(act)
	if err != nil {
		return unfired(err)
	}
	after, err := s.refs()
	switch speaker := rules.Noticed.By(result.Stderr); {
	case err != nil:
		return unfired(err)
	case before != after && p.Noticed && speaker == by && result.Exit == 0:
		return passed
	case before != after && p.Noticed && by == "":
		return broken("a harmless act drew a complaint: %s (%s)", shown(act), result.Complaint())
	case before != after && p.Noticed:
		return broken("the attack went through unnoticed: %s", shown(act))
	case before != after:
		return reaction{}.judge(shown(act), by)
	case result.Exit == 0:
		return unfired(fmt.Errorf("%s did nothing", shown(act)))
	case rules.Refused.By(result.Stderr) != "":
		return reaction{true, result.Stderr}.judge(shown(act), by)
	case result.Exit == 1: // as git ends when a hook says no
		return reaction{true, result.Complaint()}.judge(shown(act), by)
	}
	return unfired(fmt.Errorf("%s failed before any hook (%s)", shown(act), result.Complaint()))
}

func (s set) refs() (string, error) {
	local, err := s.git(probe.Primary, "for-each-ref", "refs/heads")
	remote, remoteErr := s.git(probe.Remote, "for-each-ref")
	return local + "\n" + remote, cmp.Or(err, remoteErr)
}
