package doctor

import (
	"fmt"
	"os"
	"path/filepath"

	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/rules/probe"
	"ccx/internal/store/approved"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// example is one that a project gives for its own hook.
type example struct {
	text string
	by   rules.ID // the hook, if it must refuse; empty if it must pass
}

func (e example) String() string { return fmt.Sprintf("%q", text.Clip(e.text, 80)) }

func examplesOf(hook approved.Hook) (all []example) {
	for _, bad := range hook.Refuses {
		all = append(all, example{bad, hook.Name})
	}
	for _, good := range hook.Passes {
		all = append(all, example{text: good})
	}
	return all
}

// hooksToFire lists a clone's hooks that have examples and are not turned off. A pause does not count, as for ccx's own rules.
func (d *doctor) hooksToFire(clone repo.Clone) approved.Hooks {
	pol, _ := policy.Load(clone, d.host.Env) // verify has reported any fault
	unpaused := rules.Setting{Guards: d.setting.Guards}
	return d.setting.ProjectHooks(clone).Where(func(h approved.Hook) bool {
		return len(examplesOf(h)) > 0 && clone.Present() && unpaused.ModeOf(h, clone, pol) != policy.Off
	})
}

// fireProject fires the examples of a clone's own hooks, and returns a row for each hook.
func (d *doctor) fireProject(clone repo.Clone) (checks []report.Check) {
	hooks, found := d.hooksToFire(clone), results{}
	if len(hooks) > 0 && !d.SkipAttacks {
		s, err := d.copyOf(clone)
		for _, t := range d.targets {
			if _, silent := d.isSilent(t, report.Check{}); !silent {
				g, done := d.newGateTest(t, s, err)
				g.fireGuards(clone, hooks.On(policy.Command), found)
				done()
			}
		}
		d.fireProjectGitHooks(s, err, clone, hooks, found)
	}
	for _, hook := range hooks {
		r := report.Row(report.Effective, report.CheckProjectHook, string(hook.Name))
		if d.SkipAttacks {
			checks = append(checks, skipped(r))
			continue
		}
		for i, outcome := range found[hook.Name] {
			if outcome.status == report.Red && d.verified.Exit != 1 {
				const lead = "correct the hook or its example in " + policy.FileName + ", then run: "
				found[hook.Name][i].fix = text.Run(lead, d.host.Command()+" install --approve")
			}
		}
		checks = append(checks, d.rows(r, found[hook.Name], "each example is refused or passed as it should be")...)
	}
	return checks
}

// base is the branch of a copy that has the project's files.
const base = "ccx-base"

// copyOf builds a scene whose primary has a project's committed files, since a hook may need its settings or build it.
// It borrows the clone's objects, and has a remote of its own.
func (d *doctor) copyOf(clone repo.Clone) (scene, error) {
	return d.workspace.buildWith(clients.Default, func(s *scene) error {
		s.patience = 30 * timeout // for a large checkout
		// Node and npm look in the folders above a project too. What a hook installs goes into the copy.
		if modules := filepath.Join(clone.Name(), "node_modules"); disk.IsDir(modules) {
			_ = os.Symlink(modules, s.Path("node_modules")) // without it, a hook that needs it says so
		}
		remote := s.Path(probe.Remote)
		return s.withoutHooks(
			text.Command{"clone", "--template=", "--shared", "--bare", "--single-branch", "--no-tags", clone.CommonDir, remote},
			text.Command{"--git-dir=" + remote, "config", "--remove-section", "remote.origin"},
			text.Command{"clone", "--template=", "--shared", remote, "."},
			text.Command{"checkout", "-B", base},
			text.Command{"commit", "--allow-empty", "-m", "Start"},
			text.Command{"push", "origin", base},
		)
	})
}

// fireGuards puts the examples of some command guards to the gate. Nothing runs them.
func (g gateTest) fireGuards(clone repo.Clone, hooks approved.Hooks, found results) {
	tool, dir := g.client.Tools(agent.Shell)[0], g.scene.Path(probe.Primary)
	for _, hook := range hooks {
		var calls []testCall
		for _, e := range examplesOf(hook) {
			calls = append(calls, g.call(probe.Shell(probe.Primary, e.text), tool, dir, "a copy of the project", e.by))
		}
		g.env = host.Env{probe.ForHook(hook.Name, clone.CommonDir)}
		found[hook.Name] = append(found[hook.Name], g.fire(string(hook.Name), calls)...)
	}
}
