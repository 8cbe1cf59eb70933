package install

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccx/internal/e2e/testenv"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/host"
	"ccx/manifests"
)

// scenario is a run to break, on a machine where a hook of the user's has the slot.
type scenario struct {
	setup  string // a script that runs once, before ccx is there
	before string // a script
	run    func(s testenv.Sandbox) job
	finish string // the command that takes over
	after  string // a script that checks what was asked for
}

func installing(wishes func(testenv.Sandbox) manifests.Wishes) func(testenv.Sandbox) job {
	return func(s testenv.Sandbox) job {
		return job{verb: manifests.VerbInstall, plan: Request{Wishes: wishes(s)}.plan}
	}
}

const sharedHooks = "cp -Rp proj/.git/hooks home/hooks; git config --global core.hooksPath '~/hooks'"

var scenarios = map[string]scenario{
	"add lines": {
		setup: sharedHooks, before: "ccx install --repo proj || test $? = 1",
		run:    installing(func(testenv.Sandbox) manifests.Wishes { return manifests.Wishes{AddLines: true} }),
		finish: "ccx install", after: "ccx verify; test $(grep -c ccx home/hooks/pre-push) = 1",
	},
	"remove lines": {
		setup: sharedHooks, before: "ccx install --repo proj --add-lines",
		run: func(s testenv.Sandbox) job {
			return job{verb: manifests.VerbUninstall, plan: Removal{Repo: s.Path("proj")}.planOne}
		},
		finish: "ccx install", after: "! grep -r ccx home/hooks",
	},
	"first install": {
		run: installing(func(s testenv.Sandbox) manifests.Wishes {
			return manifests.Wishes{Repos: []string{s.Path("proj")}, ConfigDirs: []string{s.Path("cfg/new")}, Disable: []rules.ID{rules.Dispatch}}
		}),
		finish: "ccx install", after: "ccx verify | grep 'dispatch: off by choice'; grep -q ccx cfg/new/settings.json; ! git -C wt push origin task:main",
	},
	"upgrade": {
		before: "ccx-older install --repo proj",
		run: installing(func(testenv.Sandbox) manifests.Wishes {
			return manifests.Wishes{Disable: []rules.ID{rules.Push}, FailClosed: new(true)}
		}),
		finish: "ccx install", after: "ccx verify | grep 'push: off by choice'; grep -q onFailure home/.claude/settings.json",
	},
	"uninstall": {
		before: "ccx install --repo proj",
		run: func(testenv.Sandbox) job {
			return job{verb: manifests.VerbUninstall, plan: Removal{Purge: true}.planAll}
		},
		finish: "ccx uninstall --purge", after: "test ! -e home/.local/share/ccx/bin/ccx",
	},
	"release": {
		before: "ccx install --repo proj",
		run: func(s testenv.Sandbox) job {
			return job{verb: manifests.VerbUninstall, plan: Removal{Repo: s.Path("proj")}.planOne}
		},
		finish: "ccx install", after: "ccx verify | grep 'governs no repository'",
	},
}

var errKilled = errors.New("killed")

// faults break a run at one step.
var faults = map[string]func(plan *Plan, at int, verb string) error{
	"killed": func(plan *Plan, at int, _ string) error {
		for _, step := range plan.Steps[:at] {
			if err := step.apply(); err != nil {
				return err
			}
		}
		if next := plan.Steps[at]; next.new.data != nil { // in the middle of its write
			_ = os.WriteFile(filepath.Join(filepath.Dir(next.Path), ".ccx-1.tmp"), []byte("half"), 0o600)
		}
		plan.Steps = nil
		return errKilled
	},
	"refused": func(plan *Plan, at int, verb string) error {
		plan.Steps[at] = Step{Op: makeDir, Path: os.DevNull + "/below-a-file", shared: true}
		if verb == "install" {
			return allOrNothing(plan)
		}
		return cmp.Or(asMuchAsPossible(plan), errKilled)
	},
}

// TestAFaultAtAnyStepLosesNothing breaks each run at each step. The user's hook must still run, verify must tell,
// the next run must finish the job, and an uninstall, at once or after that, must give back every byte.
func TestAFaultAtAnyStepLosesNothing(t *testing.T) {
	testenv.Slow(t)
	testenv.Needs(t, testenv.Go, testenv.Symlinks)
	bin := t.TempDir()
	if err := errors.Join(testenv.Build(filepath.Join(bin, "ccx"), "cmd/ccx", "2.0.0"), testenv.Build(filepath.Join(bin, "ccx-older"), "cmd/ccx", "1.0.0")); err != nil {
		t.Fatal(err)
	}
	for name, sc := range scenarios {
		for kind, fault := range faults {
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				s := testenv.New(t, bin)
				s.UseGit(t, testenv.OldGit) // chaining the user's hook is the route with the most steps
				s.Sh(t, testenv.Project+`mkdir -p home/.claude home/.local/share/ccx; echo '{"model": "a"}' >home/.claude/settings.json; git -C wt commit -q --allow-empty -m x
					cd proj/.git/hooks; echo 'echo mine' >lib; printf '#!/bin/sh\n. "${0%%/*}/lib"\n' >pre-push; chmod 750 pre-push`)
				s.Sh(t, sc.setup)
				h := host.Host{Version: "2.0.0", Executable: filepath.Join(bin, "ccx"), Dir: s.Root, Env: s.Env, Now: time.Now}
				unchanged := s.Watch(t)
				for at, steps := 0, 1; at < steps && !t.Failed(); at++ {
					s.Sh(t, sc.before)
					j, journaled := sc.run(s), false
					j.apply = func(plan *Plan) error {
						steps = len(plan.Steps)
						journaled = slices.ContainsFunc(plan.Steps[:at], func(s Step) bool { return s.kind == journal })
						t.Logf("at %s %s", plan.Steps[at].Op, plan.Steps[at].Path)
						journaled = journaled && plan.Steps[at].kind != journal
						return fault(plan, at, j.verb)
					}
					if _, err := j.run(h, home.Dir(s.Path("home/.local/share/ccx"))); err == nil {
						t.Fatal("the fault had no effect")
					}
					sc.check(t, s, journaled, at%2 == 0)
					s.Sh(t, "ccx uninstall --purge; mkdir -p home/.local/share/ccx")
					unchanged()
				}
			})
		}
	}
}

func (sc scenario) check(t *testing.T, s testenv.Sandbox, journaled, finish bool) {
	t.Helper()
	if out := s.Sh(t, "git -C wt push --dry-run origin task"); strings.Count(out, "mine") != 1 {
		t.Errorf("the user's hook did not run once: %s", out)
	}
	if r := s.Try("ccx verify"); journaled && (r.Exit != 1 || !strings.Contains(r.Stdout, "was interrupted")) {
		t.Errorf("verify does not tell: %s", r)
	}
	if sc.finish == "ccx install" && strings.HasPrefix(sc.before, "ccx-older") {
		if verdict, err := s.Call(s.Path("proj"), "Bash", map[string]string{"command": "git stash"}); err != nil || verdict.Refusal == "" {
			t.Errorf("neither the old guards nor the new are in force: %v, %s", err, verdict)
		}
	}
	if journaled && finish {
		s.Sh(t, sc.finish+"; "+sc.after)
	}
}
