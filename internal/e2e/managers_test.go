//go:build interop

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/text"
)

// Each manager is set up so that its commit-msg and pre-push run $WORK/theirs, which logs and fails on request.
var managers = map[string]string{
	"a script": `for h in commit-msg pre-push; do printf '#!/bin/sh\nexec "$WORK/theirs" "${0##*/}"\n' >$HOOKS/$h; chmod +x $HOOKS/$h; done`,
	"lefthook": `printf 'commit-msg:\n  scripts:\n    run:\n      runner: sh\npre-push:\n  scripts:\n    run:\n      runner: sh\n' >lefthook.yml
		for h in commit-msg pre-push; do mkdir -p .lefthook/$h; echo "\"\$WORK/theirs\" $h" >.lefthook/$h/run; chmod +x .lefthook/$h/run; done; track; lefthook install`,
	"pre-commit": `{ echo 'repos: [{repo: local, hooks: ['; for h in commit-msg pre-push; do
		echo "{id: $h, name: $h, entry: $WORK/theirs $h, language: system, always_run: true, stages: [$h]},"; done; echo ']}]'; } >.pre-commit-config.yaml
		track; pre-commit install -t commit-msg -t pre-push`,
	"husky": `mkdir .husky; for h in commit-msg pre-push; do echo "\"\$WORK/theirs\" $h" >.husky/$h; done; track; husky; (cd ../wt; husky)`,
	"a global hooks path": `mkdir ~/hooks; for h in commit-msg pre-push; do printf '#!/bin/sh\nexec "$WORK/theirs" "${0##*/}"\n' >~/hooks/$h; done
		chmod +x ~/hooks/*; git config --global core.hooksPath '~/hooks'`,
}

const managersPrelude = `track() { git add -A; git commit -qm setup --no-verify; git -C ../wt merge -q main; }; cd proj
`

func managed(t *testing.T, currentGit bool) testenv.Sandbox {
	t.Helper()
	s := newSandbox(t).WithManagers(t, currentGit)
	s.Sh(t, testenv.Project+`printf '#!/bin/sh\necho $1 >>"$WORK/log"\ntest "$FAIL" != $1\n' >theirs; chmod +x theirs`)
	return s
}

// bothRun holds that each hook of the other tool runs once, and that it and ccx can each stop git.
func bothRun(t *testing.T, s testenv.Sandbox) {
	t.Helper()
	s.Sh(t, `rm -f log; ccx doctor; test ! -e log`)
	const change = `rm -f log; cd wt; echo $$ >>file; git add file; `
	if got := s.Sh(t, change+`{ git commit -qm change; git push -q origin task; } >&2; cat ../log`); got != "commit-msg\npre-push" {
		t.Errorf("the other tool's hooks logged %q", got)
	}
	for script, want := range map[string]string{
		change + `FAIL=commit-msg git commit -m change`:                                      "",
		change + `git commit -qm change; FAIL=pre-push git push origin task`:                 "",
		change + `git commit -qm change; git push origin task:main`:                          "[push]",
		`CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=s git -C proj commit --allow-empty -m by-agent`: "[backstop]",
	} {
		if r := s.Try(script); r.Exit == 0 || want != "" && strings.Count(r.Stdout+r.Stderr, want) != 1 {
			t.Errorf("%s\n%s", script, r)
		}
	}
}

// addLines does what install says to, on a git that has no config-based hooks.
func addLines(t *testing.T, s testenv.Sandbox) {
	t.Helper()
	for _, check := range verify(t, s).Checks {
		if file := regexp.MustCompile(`at the top of (\S+), below|make (\S+) an executable`).FindStringSubmatch(check.Fix); file != nil {
			s.With("FILE="+file[1]+file[2], "LINE="+check.Line).Sh(t, `test -e "$FILE" || echo '#!/bin/sh' >"$FILE"; chmod +x "$FILE"
				{ grep '^#!' "$FILE" || :; echo "$LINE"; grep -v '^#!' "$FILE" || :; } >new; cat new >"$FILE"`)
		}
	}
}

func TestManagersRunBesideCcx(t *testing.T) {
	t.Parallel()
	for name := range managers {
		for _, c := range []struct{ currentGit, ccxFirst bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
			t.Run(fmt.Sprintf("%s/current git %t/ccx first %t", name, c.currentGit, c.ccxFirst), func(t *testing.T) {
				t.Parallel()
				runBeside(t, name, c.currentGit, c.ccxFirst)
			})
		}
	}
}

func runBeside(t *testing.T, name string, currentGit, ccxFirst bool) {
	t.Helper()
	s := managed(t, currentGit)
	if ccxFirst {
		s.Sh(t, "ccx install --repo proj")
	}
	s.Sh(t, managersPrelude+managers[name])
	if r := s.Try("ccx verify"); ccxFirst && (r.Exit == 0) != (name == "pre-commit") || ccxFirst && !strings.Contains(name, " ") && !strings.Contains(r.Stdout, name) {
		t.Errorf("verify does not name the manager: %s", r)
	}
	byHand := !currentGit && (name == "husky" || name == "a global hooks path")
	if unchanged := s.Watch(t); !ccxFirst {
		s.Sh(t, "ccx install --repo proj || :; ccx uninstall --purge")
		unchanged()
	}
	if r := s.Try("ccx install --repo proj"); (r.Exit == 1) != byHand {
		t.Fatal(r)
	}
	addLines(t, s)
	bothRun(t, s)
	if r := verify(t, s.With("HUSKY=0")); (r.Exit == 1) != (name == "husky" && byHand) {
		t.Errorf("with HUSKY=0:\n%s", r.Text(text.Screen{}))
	}

	// The manager installs itself again, as lefthook does unasked.
	if reinstall := map[string]string{"lefthook": "lefthook install", "pre-commit": "pre-commit install -t commit-msg -t pre-push", "husky": "husky"}[name]; reinstall != "" {
		s.Sh(t, "cd proj; "+reinstall+"; ccx install; "+reinstall+"; ccx install")
		bothRun(t, s)
	}
	if got := s.Sh(t, `{ ccx uninstall; rm -f log; git -C wt commit -qm last --allow-empty; git -C wt push -qf origin task:main; } >&2
					! grep -rl ccx proj/.git/hooks proj/.git/config; ! ls -d proj/.git/ccx-*; cat log`); got != "commit-msg\npre-push" {
		t.Errorf("after uninstall, the other tool's hooks logged %q", got)
	}
}

func TestManagersKeepPreCommitsLegacyHook(t *testing.T) {
	t.Parallel()
	s := managed(t, false)
	s.Sh(t, managersPrelude+`printf '#!/bin/sh\necho "legacy $# $(grep -c .)" >"$WORK/legacy"\n' >$HOOKS/pre-push; chmod +x $HOOKS/pre-push; `+managers["pre-commit"])
	unchanged := s.Watch(t)
	s.Sh(t, "ccx install --repo proj; ccx uninstall --purge")
	unchanged()
	s.Sh(t, "ccx install --repo proj")
	bothRun(t, s)
	s.Sh(t, `git -C wt push origin task:a task:b; grep 'legacy 2 2' legacy
		(cd proj; pre-commit uninstall -t commit-msg -t pre-push); ccx verify; git -C wt push origin task:c; grep 'legacy 2 1' legacy
		ccx uninstall; grep legacy $HOOKS/pre-push`)
}

func TestManagersNeverStopLFSUploads(t *testing.T) {
	t.Parallel()
	const adopt = `(cd wt; git lfs install --skip-repo; git lfs install || :; git lfs track '*.bin'); `
	for name, setup := range map[string]string{
		"LFS first":                  adopt + "ccx install --repo proj",
		"ccx first":                  "ccx install --repo proj; " + adopt,
		"LFS by force":               "ccx install --repo proj; " + adopt + "git -C wt lfs update --force; ! ccx verify >said; grep git-lfs said; ccx install",
		"beside a script":            `printf '#!/bin/sh\n' >$HOOKS/pre-push; chmod +x $HOOKS/pre-push; PATH=/usr/bin:$PATH ccx install --repo proj; ` + adopt,
		"then pre-commit":            "ccx install --repo proj; " + adopt + "(cd wt; echo 'repos: []' >.pre-commit-config.yaml; pre-commit install -t pre-push)",
		"guards off":                 "ccx install --repo proj; rm $H/guards.json; " + adopt,
		"binary gone, with a script": `printf '#!/bin/sh\n# git lfs pre-push\n' >$HOOKS/pre-push; chmod +x $HOOKS/pre-push; PATH=/usr/bin:$PATH ccx install --repo proj; rm $H/bin/ccx; ` + adopt,
		"binary gone":                "ccx install --repo proj; rm $H/bin/ccx; " + adopt,
		"push rule turned off":       "ccx install --repo proj; " + adopt + "echo x >wt/x.bin; git -C wt add x.bin; ccx install --disable push",
	} {
		for _, currentGit := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/", currentGit), func(t *testing.T) {
				t.Parallel()
				s := managed(t, currentGit)
				s.Sh(t, setup)
				const commit, uploaded = `echo $n >wt/$n.bin; git -C wt add -A; git -C wt commit -qm $n; `, `git -C wt push -q origin task
					test -n "$(find origin.git/lfs -name $(echo $n | sha256sum | cut -c1-64))"; `
				s.Sh(t, "n=1; "+commit+uploaded)
				if !strings.HasSuffix(name, "a script") {
					s.Sh(t, "n=2; "+commit+"ccx uninstall; "+uploaded)
				}
			})
		}
	}
}

func TestManagersFindAnLFSStoreElsewhere(t *testing.T) {
	t.Parallel()
	managed(t, false).Sh(t, `ccx install --repo proj; cd proj; git config lfs.storage "$WORK/store"; git lfs install --skip-repo; git lfs track '*.bin'
		echo 1 >1.bin; git add -A; git commit -qm 1; git push origin HEAD:new; test -n "$(find ../origin.git/lfs/objects -type f)"`)
}

// TestManagersUndoSurvivesLFSPrune has two large files that are in no folder: one only staged, and one only in a detached commit.
func TestManagersUndoSurvivesLFSPrune(t *testing.T) {
	t.Parallel()
	managed(t, false).Sh(t, `git lfs install --skip-repo; cd wt; git lfs track '*.bin'; git switch -qd; export GIT_COMMITTER_DATE='2020-01-01 12:00'
		for version in first second; do echo $version >art.bin; git add -A; git commit -qm $version; done
		echo staged >art.bin; git add art.bin; echo unstaged >art.bin; cd ../proj
		ccx worktree remove wt --force; git lfs prune; git gc -q --prune=now
		test -z "$(find .git/lfs/objects -name $(echo first | sha256sum | cut -c1-64))"
		ccx undo; cd ../wt; grep unstaged art.bin; git restore art.bin; grep -x staged art.bin; git restore -s HEAD~ art.bin; grep first art.bin`)
}

func TestManagersConfigHooks(t *testing.T) {
	t.Parallel()
	s := managed(t, true)
	s.Sh(t, managersPrelude+managers["husky"]+`; ccx install; git worktree add -q ../fresh; ccx verify | grep 'git older than 2.54 would skip'
		cd ../fresh; git commit -q --allow-empty -m x; ! HUSKY=0 git push origin HEAD:main`)
	for _, off := range []string{
		"git config hook.ccx-pre-push.enabled false", "git config --global hook.ccx-pre-push.enabled 00", "git config hook.pre-push.enabled false",
		"git config --add hook.ccx-pre-push.event ''", "git config hook.ccx-pre-push.command true", "git config --remove-section hook.ccx-pre-push",
		"git config extensions.worktreeConfig true; git config --worktree hook.ccx-pre-push.command true",
		"git config extensions.worktreeConfig true; git config --worktree hook.ccx-pre-push.event ''",
	} {
		s.Sh(t, "cd fresh; "+off+"; git push --dry-run origin HEAD:main")
		for _, check := range verify(t, s).Checks {
			if check.Fails() {
				s.Sh(t, check.Fix)
			}
		}
		if r := s.Try("ccx verify; ! git -C fresh push --dry-run origin HEAD:main"); r.Exit != 0 {
			t.Errorf("after %s and verify's fix: %s", off, r)
		}
	}
	if r := s.Try(`PATH=/usr/bin:$PATH ccx verify`); r.Exit != 1 || !strings.Contains(r.Stdout, "older than 2.54") {
		t.Errorf("with the older git: %s", r)
	}
	r := s.Try("rm $H/bin/ccx; git -C fresh push --dry-run origin HEAD:main")
	s.Sh(t, "cd fresh; "+strings.Join(testenv.Advice(r.Stderr), "; ")+"; ! git config hook.ccx-pre-push.event")
}

func TestManagersAnyClone(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"reftable":                       `git clone -q --ref-format=reftable origin.git c`,
		"relative worktrees":             `git clone -q origin.git c; git -C c config worktree.useRelativePaths true`,
		"hooksPath empty":                `git clone -q origin.git c; git -C c config core.hooksPath ''`,
		"hooksPath /dev/null":            `git clone -q origin.git c; git -C c config core.hooksPath /dev/null`,
		"hooksPath with ~":               `git clone -q origin.git c; git -C c config core.hooksPath '~/none'`,
		"hooks tracked":                  `git clone -q origin.git c; rm -r c/.git/hooks; mkdir c/hooks; ln -s ../hooks c/.git/hooks`,
		"config without a last line end": `git clone -q origin.git c; printf '[core]\n\thooksPath = x' >>c/.git/config`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			guardsClone(t, managed(t, true), script)
		})
	}
	for name, script := range clones {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			guardsClone(t, managed(t, true), script+`; git config --global core.hooksPath /dev/null`)
		})
	}
}

func TestAProjectsHooksRunBesideOtherManagers(t *testing.T) {
	t.Parallel()
	const theirs = `"$WORK/theirs" pre-commit`
	for name, setup := range map[string]string{
		"husky":    `mkdir .husky; echo '` + theirs + `' >.husky/pre-commit; track; husky; (cd ../wt; husky)`,
		"lefthook": `printf 'pre-commit:\n  commands:\n    a:\n      run: sh -c %s\n' \''` + theirs + `'\' >lefthook.yml; track; lefthook install`,
		"pre-commit": `echo "repos: [{repo: local, hooks: [{id: a, name: a, entry: $WORK/theirs pre-commit, language: system}]}]" >.pre-commit-config.yaml
			track; pre-commit install`,
	} {
		for _, currentGit := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/current git %t", name, currentGit), func(t *testing.T) {
				t.Parallel()
				s := managed(t, currentGit)
				declare(t, s, hooks{"no-bad": {On: "pre-commit", Run: "! grep BAD {files}", Refuses: []string{"BAD"}, Passes: []string{"good"}}})
				s.Sh(t, managersPrelude+setup+`
					ccx install --approve --add-lines || :; test -z "$(git status --short)" || track; ccx doctor; cd ../wt
					echo good >a; git add a; rm -f ../log; git commit -qm good; test "$(cat ../log)" = pre-commit
					echo fine >a; FAIL=pre-commit git commit -qam theirs && exit 1
					echo BAD >a; git commit -qam ours 2>&1 | grep -F '[no-bad]'; test "$(git log -1 --format=%s)" = good`)
				if currentGit || name != "husky" { // there, verify says that husky must be set up first
					s.Sh(t, `git -C proj worktree add -q ../fresh; cd fresh; echo BAD >a; git add a; git commit -qm ours 2>&1 | grep -F '[no-bad]'`)
				}
			})
		}
	}
}
