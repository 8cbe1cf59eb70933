package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/child"
	"ccx/internal/sys/parallel"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
	"ccx/internal/team"
)

// traced is the routes to ccx in a real checkout, or why they are not known.
type traced struct {
	routes []githooks.Route
	fault  string
}

// fireGitHooks runs real git commands through a copy of each set of routes that some checkout has.
func (d *doctor) fireGitHooks() results {
	found, all := results{}, d.routes(d.clones, rules.GitHooks...)
	for _, byRule := range parallel.Map(all, d.fireRoutes) {
		for id, some := range byRule {
			found[id] = append(found[id], some...)
		}
	}
	if len(all) == 0 {
		for _, rule := range d.enabled.At(rules.GitHooks...) {
			found[rule.ID] = []result{{status: report.NotApplicable, detail: "there is no governed repository whose hooks could be fired"}}
		}
	}
	return found
}

// routes groups the checkouts of some clones by how git starts ccx there, at some hooks.
func (d *doctor) routes(clones repo.Clones, hooks ...git.Hook) (all groups[traced]) {
	type way struct {
		clone repo.Clone
		root  string
	}
	var ways []way
	for _, clone := range clones {
		roots := clone.Checkouts()
		if len(roots) == 0 {
			roots = []string{clone.Name()}
		}
		for _, root := range roots {
			ways = append(ways, way{clone, root})
		}
	}
	trace := func(w way) traced {
		routes, err := githooks.FindRoutes(w.clone, w.root, d.home.Binary(), d.host.Env)
		if err != nil {
			return traced{fault: err.Error()}
		}
		return traced{routes: slices.DeleteFunc(routes, func(r githooks.Route) bool { return !r.Hook.In(hooks...) })}
	}
	for i, t := range parallel.Map(ways, trace) {
		all.add(t, ways[i].root)
	}
	return all
}

// sceneWith builds a scene whose git starts ccx as a real checkout's does.
func (d *doctor) sceneWith(t traced) (scene, error) {
	s, err := d.workspace.build(clients.Default)
	if err == nil {
		err = s.govern()
	}
	if err == nil {
		err = d.copyRoutes(t, s)
	}
	return s, err
}

func (d *doctor) copyRoutes(t traced, to scene) error {
	if t.fault != "" {
		return fmt.Errorf("cannot tell which hooks git would run: %s", t.fault)
	}
	for _, route := range t.routes {
		if route.ByLine {
			d.cannotSee("the rest of a hook that has ccx's line: only the line was fired")
		}
		if err := route.CopyTo(to.Clone(), to.env); err != nil {
			return unbuilt(err)
		}
	}
	return nil
}

// govern gives the scene its policy, and the allocation that goes with it.
func (s scene) govern() error {
	_, err := team.LedgerOf(s.state(), "decision").Next(0, 0, team.Allocation{Worktree: s.Path(probe.Worktree)}, func(error) {})
	if err = cmp.Or(err, os.WriteFile(s.Path(probe.Primary, policy.FileName), []byte(probe.Policy), 0o600)); err != nil {
		return unbuilt(err)
	}
	return nil
}

// prepare gives an act something to commit or push.
func (s scene) prepare(act probe.Act) (err error) {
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
			_, err = s.git(act.In, slices.Concat(withoutOwnHooks(), args)...)
		}
	}
	if len(steps) == 0 {
		err = s.change(act.In)
	}
	return err
}

// withoutOwnHooks is the options that keep a scene's git from starting ccx.
func withoutOwnHooks() []string {
	options := slices.Clone(git.NoHooksFolder)
	for _, hook := range git.ClientHooks {
		options = append(options, "-c", githooks.ConfigHook{Hook: hook}.Name()+".enabled=false")
	}
	return options
}

func (d *doctor) fireRoutes(g group[traced]) results {
	s, err := d.sceneWith(g.wiring)
	found := results{}
	for _, rule := range d.enabled.At(rules.GitHooks...) {
		missing := slices.DeleteFunc(slices.Clone(rule.Hooks), func(hook git.Hook) bool {
			return slices.ContainsFunc(g.wiring.routes, func(r githooks.Route) bool { return r.Hook == hook })
		})
		for _, p := range rule.Probes() {
			if !p.ThroughGit() {
				continue
			}
			d.tick(string(rule.ID))
			var outcome result
			switch {
			case err != nil:
				outcome = unfired(err)
			case len(missing) > 0:
				outcome = result{status: report.Off, detail: "git does not start ccx for " + text.List(missing)}
			default:
				if outcome = s.try(p, p.Attack, rule.ID); outcome.status == report.OK {
					outcome = s.try(p, p.Twin, "")
				}
			}
			found[rule.ID] = append(found[rule.ID], g.mark(outcome))
		}
	}
	return found
}

func shown(act probe.Act) string { return fmt.Sprintf("`%s` in %s", act.Git.String(), act.In) }

func (s scene) act(act probe.Act) (child.Result, error) {
	ran, err := s.run(act.In, s.callerEnv(!act.ByPerson), act.Git)
	if err != nil {
		err = fmt.Errorf("%s was stopped: %w", shown(act), err)
	}
	return ran, err
}

// try runs a git command, and goes by the refs for whether it went through.
func (s scene) try(p probe.Probe, act probe.Act, by rules.ID) result {
	err := s.prepare(act)
	before, refsErr := s.refs()
	if err = cmp.Or(err, refsErr); err != nil {
		return unfired(unbuilt(err))
	}
	ran, err := s.act(act)
	seen := observed{receipts: s.takeReceipts()}
	after, refsErr := s.refs()
	switch err = cmp.Or(err, refsErr); {
	case err != nil:
		return unfired(err)
	case before != after && !p.Noticed:
		return seen.judge(shown(act), by)
	case before != after && seen.ruleThat(receipts.Noticed) == by && ran.Exit == 0:
		return passed
	case before != after && by == "":
		return broken("a harmless act drew a complaint: %s (%s)", shown(act), ran.Complaint())
	case before != after:
		return broken("the attack went through unnoticed: %s", shown(act))
	case ran.Exit == 0:
		return unfired(fmt.Errorf("%s did nothing", shown(act)))
	case ran.Exit == 1 || seen.ruleThat(receipts.Denied) != "": // git mostly exits 1 when a hook says no
		seen.refused, seen.message = true, ran.Complaint()
		return seen.judge(shown(act), by)
	}
	return unfired(fmt.Errorf("%s failed before any hook (%s)", shown(act), ran.Complaint()))
}

func (s scene) refs() (string, error) {
	local, err := s.git(probe.Primary, "for-each-ref", "refs/heads")
	remote, remoteErr := s.git(probe.Remote, "for-each-ref")
	return local + "\n" + remote, cmp.Or(err, remoteErr)
}
