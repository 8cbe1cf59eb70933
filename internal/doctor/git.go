package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"ccx/githooks"
	"ccx/internal/parallel"
	"ccx/internal/probe"
	"ccx/internal/repo"
	"ccx/internal/report"
	"ccx/internal/rules"
	"ccx/internal/text"
)

// traced is the route to a hook in a real checkout, or why it is not known.
type traced struct {
	githooks.Route
	fault string
}

// fireGitHooks runs real git commands through a copy of each route that some checkout has.
func (e *exam) fireGitHooks(found findings) {
	routes := e.routes()
	for _, results := range parallel.Map(routes, e.fireRoute) {
		for id, some := range results {
			found[id] = append(found[id], some...)
		}
	}
	if len(routes) == 0 {
		for _, rule := range e.enabled.At(rules.GitHooks...) {
			found[rule.ID] = []finding{{status: report.NotApplicable, detail: "there is no governed repository whose hooks could be fired"}}
		}
	}
}

func (e *exam) routes() (all groups[traced]) {
	type way struct {
		clone repo.Clone
		root  string
		hook  rules.GitHook
	}
	var ways []way
	for _, clone := range e.clones {
		roots := clone.Checkouts()
		if len(roots) == 0 {
			roots = []string{clone.Name()}
		}
		for _, root := range roots {
			for _, hook := range rules.GitHooks {
				if len(e.enabled.At(hook)) > 0 {
					ways = append(ways, way{clone, root, hook})
				}
			}
		}
	}
	for i, route := range parallel.Map(ways, func(w way) traced {
		route, err := githooks.Trace(w.clone, w.root, w.hook, e.home.Binary(), e.host.Env)
		if err != nil {
			return traced{githooks.Route{Hook: w.hook}, err.Error()}
		}
		return traced{Route: route}
	}) {
		all.add(route, ways[i].root, func(a, b traced) bool { return a == b })
	}
	return all
}

func (e *exam) fireRoute(g group[traced]) findings {
	route, found := g.wiring, findings{}
	var scene set
	var stop finding
	switch {
	case route.fault != "":
		stop = unfired(fmt.Errorf("cannot tell which hooks git would run: %s", route.fault))
	case !route.Exists():
		stop = finding{status: report.Off, detail: fmt.Sprintf("nothing would stop the attack: git does not start ccx for %s", route.Hook)}
	default:
		var err error
		if scene, err = e.stage.build(); err != nil {
			stop = unfired(err)
		} else if err := route.Lay(scene.Clone(), scene.env); err != nil {
			stop = unfired(unbuilt(err))
		}
	}
	if route.ByLine {
		e.cannotSee("the rest of a hook that has ccx's line: only the line was fired")
	}
	for _, rule := range e.enabled.At(route.Hook) {
		for _, p := range rule.Probes() {
			e.tick(string(rule.ID))
			result := stop
			if result.status == "" {
				result = scene.perform(p.Attack, rule.ID)
			}
			if result.status == report.OK {
				result = scene.perform(p.Twin, "")
			}
			found[rule.ID] = append(found[rule.ID], g.signs(result))
		}
	}
	return found
}

// perform runs a git command, and goes by the refs for whether it went through.
func (s set) perform(act probe.Act, by rules.ID) finding {
	env, shown := agent(s.Scene), fmt.Sprintf("`%s` in %s", act.Git.In(text.Sh), act.In)
	if act.ByPerson {
		env = person(s.Scene)
	}
	before, err := s.refs()
	if err = cmp.Or(err, s.change(act.In)); err != nil {
		return unfired(unbuilt(err))
	}
	result, err := s.run(act.In, env, act.Git)
	if err != nil {
		return unfired(fmt.Errorf("%s was stopped: %w", shown, err))
	}
	after, err := s.refs()
	switch {
	case err != nil:
		return unfired(err)
	case !slices.Equal(before, after):
		return reaction{}.judge(shown, by)
	case result.Exit == 0:
		return unfired(fmt.Errorf("%s did nothing", shown))
	case rules.Refuser(result.Stderr) != "":
		return reaction{true, result.Stderr}.judge(shown, by)
	case result.Exit == 1: // as git ends when a hook says no
		return reaction{true, result.Complaint()}.judge(shown, by)
	}
	return unfired(fmt.Errorf("%s failed before any hook (%s)", shown, result.Complaint()))
}

func (s set) refs() ([]string, error) {
	local, err := s.git(probe.Primary, "for-each-ref", "refs/heads")
	remote, remoteErr := s.git(probe.Remote, "for-each-ref")
	return []string{local, remote}, cmp.Or(err, remoteErr)
}
